package configs

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/goccy/go-yaml/ast"

	"github.com/robothand/robothand/space"
)

// decoder fills a Config from YAML's syntax tree. The library's own decoder
// would read 0.5 as the whole number 0, 010 as 8, and a blank as zero.
type decoder struct {
	// lines holds the line of each key that the file sets.
	lines    map[string]int
	problems problems
}

func (d *decoder) fail(path string, at ast.Node, fault, remedy string) {
	d.problems = append(d.problems, Problem{Line: lineOf(at), Path: path, Fault: fault, Remedy: remedy})
}

// located gives each problem its file, and the line of its key or section.
func (d *decoder) located(file string) problems {
	for i := range d.problems {
		p := &d.problems[i]
		p.File = file
		section, _, _ := strings.Cut(p.Path, ".")
		for _, line := range []int{d.lines[p.Path], d.lines[section], 1} {
			if p.Line == 0 {
				p.Line = line
			}
		}
	}
	return d.problems
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func (d *decoder) section(prefix string, node ast.Node, into reflect.Value) {
	if node.Type() == ast.NullType {
		return
	}
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		d.fail(strings.TrimSuffix(prefix, "."), node, "is not a set of keys", "write one \"key: value\" to a line, with a space after the colon")
		return
	}
	keys := keysOf(into.Type())
	for _, entry := range mapping.Values {
		key := entry.Key.GetToken().Value
		path := prefix + key
		field := slices.Index(keys, key)
		switch {
		case field < 0:
			d.fail(path, entry.Key, "unknown key", suggest(key, keys))
		case d.lines[path] > 0:
			d.fail(path, entry.Key, fmt.Sprintf("is already set on line %d", d.lines[path]), "keep one of the two")
		default:
			d.lines[path] = lineOf(entry.Key)
			d.value(path, entry.Value, into.Field(field))
		}
	}
}

func (d *decoder) value(path string, node ast.Node, into reflect.Value) {
	switch target := into.Addr().Interface().(type) {
	case *space.ArmMM:
		d.pair(path, node, &target.X, &target.Y)
	case *Pair:
		d.pair(path, node, &target[0], &target[1])
	case **space.ArmMM:
		if node.Type() != ast.NullType {
			*target = new(space.ArmMM)
			d.pair(path, node, &(*target).X, &(*target).Y)
		}
	default:
		if into.Kind() == reflect.Struct {
			d.section(path+".", node, into)
		} else {
			d.scalar(path, node, into)
		}
	}
}

func (d *decoder) pair(path string, node ast.Node, first, second *float64) {
	list, ok := node.(*ast.SequenceNode)
	if !ok || len(list.Values) != 2 {
		d.problems.add(path, "is not a pair of numbers", "write two in brackets, with decimal points, not commas, such as [110.5, 70]")
		return
	}
	d.scalar(path, list.Values[0], reflect.ValueOf(first).Elem())
	d.scalar(path, list.Values[1], reflect.ValueOf(second).Elem())
}

func (d *decoder) scalar(path string, node ast.Node, into reflect.Value) {
	switch node.Type() {
	case ast.StringType, ast.IntegerType, ast.FloatType, ast.BoolType, ast.InfinityType, ast.NanType:
	case ast.NullType:
		if into.Kind() == reflect.String {
			into.SetString("")
		} else {
			d.problems.add(path, "has no value", "give it one, or remove the line to keep the default")
		}
		return
	default:
		d.problems.add(path, "is not a plain value", "write one value on this line, in quotes if it begins with a symbol")
		return
	}
	text := node.GetToken().Value
	switch into.Kind() {
	case reflect.String:
		into.SetString(text)
	case reflect.Bool:
		if text = strings.ToLower(text); text != "true" && text != "false" {
			d.problems.add(path, fmt.Sprintf("%q is neither true nor false", text), "write one of those two words")
		}
		into.SetBool(text == "true")
	default:
		d.number(path, text, into)
	}
}

var digitsWithComma = regexp.MustCompile(`^[-+]?[\d.]*,[\d,.]+$`)

func (d *decoder) number(path, text string, into reflect.Value) {
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case digitsWithComma.MatchString(text):
		d.problems.add(path, fmt.Sprintf("%q has a comma", text), "use a decimal point and no thousands separator, as in 0.5 or 5000")
	case err != nil || !(math.Abs(n) <= math.MaxInt32):
		d.problems.add(path, fmt.Sprintf("%q is not a usable number", text), "write digits alone; the unit is in the key's name")
	case into.CanFloat():
		into.SetFloat(n)
	case n != math.Trunc(n):
		d.problems.add(path, text+" is not a whole number", "round it")
	default:
		into.SetInt(int64(n))
	}
}

func keysOf(section reflect.Type) []string {
	var keys []string
	for field := range section.Fields() {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	return keys
}

// suggest names the key that was probably meant: one spelled alike, or the same
// one in another section.
func suggest(key string, known []string) string {
	lower := strings.ToLower(key)
	distance := func(to string) int {
		if strings.HasPrefix(to, lower+"_") {
			return 1 // only the unit is missing
		}
		return levenshtein.ComputeDistance(lower, to)
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	var homes []string
	for section := range reflect.TypeFor[Config]().Fields() {
		if section.Type.Kind() == reflect.Struct && slices.Contains(keysOf(section.Type), key) {
			homes = append(homes, section.Tag.Get("yaml"))
		}
	}
	if len(homes) > 0 {
		return "indent it under " + strings.Join(homes, " or ")
	}
	return "the keys here are " + strings.Join(known, ", ")
}
