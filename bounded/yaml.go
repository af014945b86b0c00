package bounded

import (
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The parser's time and memory grow with the square of both depth and length.
const (
	maxYAMLTokens   = 20_000
	maxYAMLDepth    = 32
	maxYAMLExpanded = 4 << 20
)

// CheckYAML refuses a text that is too long or too deep to parse quickly, or whose
// aliases multiply it. It quotes nothing, and leaves faults of syntax to the caller's parser.
func CheckYAML(text string) error {
	tokens := lexer.Tokenize(text)
	if len(tokens) > maxYAMLTokens {
		return fmt.Errorf("it has more than the limit of %d keys, values and punctuation marks", maxYAMLTokens)
	}
	if deepest(tokens) > maxYAMLDepth {
		return fmt.Errorf("it is nested deeper than the limit of %d levels", maxYAMLDepth)
	}
	e := expansion{anchors: map[string]int{}}
	if file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()); err == nil {
		for _, document := range file.Docs {
			ast.Walk(&e, document.Body)
		}
	}
	if e.size > maxYAMLExpanded {
		return fmt.Errorf("with its aliases written out, %w", TooLargeError(maxYAMLExpanded))
	}
	return nil
}

// deepest counts open brackets, and the indents of the keys and dashes above them.
func deepest(tokens token.Tokens) (most int) {
	var (
		brackets int
		indents  []int
	)
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.MappingValueType, token.SequenceEntryType, token.MappingKeyType:
			if brackets > 0 {
				break
			}
			if t.Type == token.MappingValueType && t.Prev != nil {
				t = t.Prev
			}
			for len(indents) > 0 && indents[len(indents)-1] >= t.Position.Column {
				indents = indents[:len(indents)-1]
			}
			indents = append(indents, t.Position.Column)
		}
		most = max(most, brackets+len(indents))
	}
	return most
}

// expansion measures a document as if each alias were a copy of its anchor.
type expansion struct {
	size    int
	anchors map[string]int
}

func (e *expansion) Visit(node ast.Node) ast.Visitor {
	if node == nil || e.size > maxYAMLExpanded {
		return nil
	}
	switch n := node.(type) {
	case *ast.AnchorNode:
		before := e.size
		ast.Walk(e, n.Value)
		e.anchors[n.Name.GetToken().Value] = e.size - before
		return nil
	case *ast.AliasNode:
		e.size += e.anchors[n.Value.GetToken().Value]
		return nil
	case ast.ScalarNode:
		e.size += len(n.GetToken().Value)
	}
	e.size++
	return e
}
