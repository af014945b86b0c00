package configs

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/robothand/robothand/bounded"
)

// oddSpace matches blanks that look like spaces, where YAML needs real ones.
var oddSpace = regexp.MustCompile(`^ *([\t\x{a0}][\s\x{a0}]*\w|\w+: *\x{a0})`)

func parse(path, text string) (ast.Node, error) {
	for i, line := range strings.Split(text, "\n") {
		if oddSpace.MatchString(line) {
			return nil, Problem{File: path, Line: i + 1, Fault: "has a tab in its indent, or a no-break space", Remedy: "use plain spaces"}
		}
	}
	if err := bounded.CheckYAML(text); err != nil {
		return nil, Problem{File: path, Fault: "is refused: " + err.Error(), Remedy: "check that this is the right file"}
	}
	file, err := parser.ParseBytes([]byte(text), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		problem := Problem{File: path, Fault: "is not valid YAML", Remedy: "check the indentation, colons, quotes and brackets here"}
		// The parser's full message quotes the file, which may hold a password.
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			problem.Line = syntax.GetToken().Position.Line
			problem.Fault += " (" + syntax.GetMessage() + ")"
		}
		return nil, problem
	}
	docs := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return nil, Problem{File: path, Fault: "is empty", Remedy: "check that it was saved"}
	case 1:
		return docs[0].Body, nil
	default:
		return nil, Problem{File: path, Line: lineOf(docs[1].Body), Fault: "starts a second YAML document", Remedy: "remove the --- above it"}
	}
}

// parseAsTyped also refuses what the library's decoder would read as something else than was typed.
func parseAsTyped(path, text string) (ast.Node, error) {
	root, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	misread := &misreadings{file: path}
	ast.Walk(misread, root)
	return root, misread.found.err()
}

// unmarshal is the library's strict decoder.
func unmarshal(path string, root ast.Node, into any) error {
	if err := yaml.NodeToValue(root, into, yaml.Strict()); err != nil {
		// Without the lines around it, which may hold a password.
		return Problem{File: path, Fault: yaml.FormatError(err, false, false), Remedy: "check this key and its value"}
	}
	return nil
}

// misreadings is an ast.Visitor. It quotes no value, which may be a PIN.
type misreadings struct {
	file  string
	found problems
}

var leadingZero = regexp.MustCompile(`^[-+]?0[^.]`)

func (m *misreadings) Visit(node ast.Node) ast.Visitor {
	add := func(at ast.Node, fault, remedy string) {
		m.found = append(m.found, Problem{File: m.file, Line: lineOf(at), Fault: fault, Remedy: remedy})
	}
	switch n := node.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		if leadingZero.MatchString(n.GetToken().Value) {
			add(n, "has a number that begins with 0, which YAML reads in another base", "drop the zero, or put text in quotes")
		}
	case *ast.MappingNode:
		for i, entry := range n.Values {
			key := entry.Key.GetToken().Value
			if slices.ContainsFunc(n.Values[:i], func(e *ast.MappingValueNode) bool { return e.Key.GetToken().Value == key }) {
				add(entry.Key, "has a duplicate key", "keep one of the two, or begin a new item with -")
			}
		}
	case *ast.TagNode:
		add(n, "has a value that begins with !, whose first word YAML drops", "put it in quotes")
	case *ast.AnchorNode:
		if _, isScalar := n.Value.(ast.ScalarNode); isScalar {
			add(n, "has a value that begins with &, whose first word YAML drops", "put it in quotes")
		}
	}
	return m
}

// numbersAsText keeps a label such as 1.10 as it was typed. The decoder still parses one for a field that is a number.
type numbersAsText struct{}

func (v numbersAsText) Visit(node ast.Node) ast.Visitor {
	rewrite := func(value *ast.Node) {
		switch (*value).Type() {
		case ast.IntegerType, ast.FloatType, ast.InfinityType, ast.NanType:
			*value = ast.String((*value).GetToken())
		}
	}
	switch n := node.(type) {
	case *ast.MappingValueNode:
		rewrite(&n.Value)
	case *ast.SequenceNode:
		for i := range n.Values {
			rewrite(&n.Values[i])
		}
	}
	return v
}
