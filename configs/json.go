package configs

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// AsJSON gives a text of JSON as it is, and one of YAML as JSON. name is for errors.
func AsJSON(name, text string) ([]byte, error) {
	notJSON, isBroken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !isBroken {
		return []byte(text), nil
	}
	value, err := yamlValue(name, text)
	if err == nil {
		return json.Marshal(value)
	}
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("[{/", rune(start[0])) {
		line := 1 + strings.Count(text[:notJSON.Offset], "\n")
		err = errors.Join(Problem{File: name, Line: line, Fault: "is neither JSON nor YAML", Remedy: "JSON needs straight quotes and closed brackets, and has no // comments"}, err)
	}
	return nil, err
}

// yamlValue refuses a blank. It would read as a field that was left out, and so press Enter with nothing typed.
func yamlValue(name, text string) (value any, err error) {
	root, err := parseAsTyped(name, text)
	if err != nil {
		return nil, err
	}
	if blanks := ast.Filter(ast.NullType, root); len(blanks) > 0 {
		return nil, Problem{File: name, Line: lineOf(blanks[0]), Fault: "has no value", Remedy: "give one or remove the key, and put text in quotes if it begins with # or is null"}
	}
	err = unmarshal(name, root, &value)
	return value, err
}
