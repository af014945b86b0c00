package configs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 64 << 10

// Load reads a file over the defaults. Every fault that it finds in the file
// is a Problem, and the error joins them, one to a line.
func Load(path string) (Config, error) {
	text, err := readText(path)
	if err != nil {
		return Config{}, err
	}
	config, d, err := decode(path, text)
	if err != nil {
		return Config{}, err
	}
	config.DataDir = resolveDir(config.DataDir, path)
	if isProfileFile(config.Phone.Profile) {
		config.Phone.Profile = resolveDir(config.Phone.Profile, path)
	}

	// Another version has other keys, so nothing else about it is worth saying.
	if config.Version != 0 && config.Version != Version {
		d.problems = config.versionProblems()
	} else if len(d.problems) == 0 {
		d.problems = config.problems()
	}
	if err := d.located(path).err(); err != nil {
		return Config{}, err
	}
	return config, nil
}

// decode lays a file over the defaults. The decoder holds the faults of its keys.
func decode(path, text string) (Config, *decoder, error) {
	root, err := parse(path, text)
	if err != nil {
		return Config{}, nil, err
	}
	config := Default()
	config.Version = 0
	d := &decoder{lines: map[string]int{}}
	d.section("", root, reflect.ValueOf(&config).Elem())
	return config, d, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("config: %w; name a readable YAML file, such as a copy of configs/reference.yaml", err)
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8) || slices.Contains(text, 0):
		return "", Problem{File: path, Fault: "is not UTF-8 text", Remedy: "save it as UTF-8"}
	case err != nil:
		return "", fmt.Errorf("config: %w; name a readable YAML file", err)
	case len(text) > maxFileBytes:
		return "", Problem{File: path, Fault: fmt.Sprintf("is larger than %d KiB", maxFileBytes>>10), Remedy: "check that this is the config file"}
	}
	// The parser miscounts lines after a comment that ends in CRLF.
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}

// oddSpace matches blanks that look like spaces, where YAML needs real ones.
var oddSpace = regexp.MustCompile(`^ *([\t\x{a0}][\s\x{a0}]*\w|\w+: *\x{a0})`)

func parse(path, text string) (ast.Node, error) {
	for i, line := range strings.Split(text, "\n") {
		if oddSpace.MatchString(line) {
			return nil, Problem{File: path, Line: i + 1, Fault: "has a tab in its indent, or a no-break space", Remedy: "use plain spaces"}
		}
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
		return nil, Problem{File: path, Fault: "is empty", Remedy: fmt.Sprintf("begin it with \"version: %d\"", Version)}
	case 1:
		return docs[0].Body, nil
	default:
		return nil, Problem{File: path, Line: lineOf(docs[1].Body), Fault: "starts a second YAML document", Remedy: "remove the --- above it"}
	}
}

// resolveDir makes a directory independent of where the command is run, since
// a journal that is not found again can't stop a second touch.
func resolveDir(dir, configPath string) string {
	switch {
	case dir == "":
		return defaultDataDir()
	case dir == "~" || strings.HasPrefix(dir, "~/"):
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		return filepath.Join(home, dir[1:])
	case filepath.IsAbs(dir):
		return dir
	default:
		return filepath.Join(filepath.Dir(configPath), dir)
	}
}
