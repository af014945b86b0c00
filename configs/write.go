package configs

import (
	_ "embed" // reference.yaml
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/robothand/robothand/space"
)

//go:embed reference.yaml
var referenceText string

const writtenHeader = `# A rig's config. After a change, run "robothand doctor".
# A key that is not here has its default; configs/reference.yaml lists them all.
`

// referenceLine splits a line into its indent, key, value and comment.
var referenceLine = regexp.MustCompile(`^( *)(\w+):( [^#]*?)?( # .*)?$`)

// Text is the config as a file, with the reference's comments. It has the keys
// that differ from the defaults, and those that a new rig's owner should check.
func (c Config) Text() string {
	var (
		text strings.Builder
		path []string
		// unwritten holds, for each level of the path, its lines if they are still to be written.
		unwritten []string
		above     string
	)
	_, body, _ := strings.Cut(referenceText, "\nversion:")
	for line := range strings.SplitSeq("version:"+body, "\n") {
		match := referenceLine.FindStringSubmatch(line)
		if match == nil {
			above += line + "\n"
			continue
		}
		indent, key, comment := match[1], match[2], match[4]
		depth := len(indent) / 2
		path, unwritten = append(path[:depth], key), append(unwritten[:depth], above+indent+key+":")
		above = ""
		value, isSection := c.written(path)
		if isSection {
			unwritten[depth] += comment + "\n"
		} else if usual, _ := Default().written(path); value != usual || c.worthChecking(strings.Join(path, ".")) {
			fmt.Fprintf(&text, "%s %s%s\n", strings.Join(unwritten, ""), value, comment)
			clear(unwritten)
		}
	}
	return writtenHeader + text.String()
}

func (c Config) worthChecking(path string) bool {
	prefixes := []string{
		"version", "rig.device", "machine.kind", "machine.homing", "machine.travel_mm", "machine." + c.Machine.Kind + ".",
		"stylus.kind", "stylus.sensor", "board.kind", "board.port", "camera.", "phone.profile", "broker.listen", "ledger.listen",
	}
	also := func(when bool, more ...string) {
		if when {
			prefixes = append(prefixes, more...)
		}
	}
	turns := c.Machine.Kind == Delta || c.Machine.Kind == SCARA
	also(turns, "machine.rotary.")
	also(!turns, "machine.speed_mm_s", "machine.accel_mm_s2", "machine.steps_per_mm")
	also(c.Board.Kind == Native, "machine.home_low", "machine.reverse")
	also(c.Board.Kind == GRBL, "board.write_settings")
	also(c.Stylus.Kind == Servo && c.Board.Kind == Native, "stylus.servo_")
	also(c.Stylus.Kind == ZStylus && c.Machine.Kind != Delta, "machine.z.")
	also(c.Stylus.Kind == ZStylus || c.Machine.Kind == Delta, "stylus.glass_mm")
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

// written is the value at a path, as YAML.
func (c Config) written(path []string) (value string, isSection bool) {
	field := reflect.ValueOf(c)
	for _, key := range path {
		field = field.Field(slices.Index(keysOf(field.Type()), key))
	}
	pair := func(a, b float64) string { return "[" + decimal(a) + ", " + decimal(b) + "]" }
	switch v := field.Interface().(type) {
	case string:
		return quoted(v), false
	case float64:
		return decimal(v), false
	case Pair:
		return pair(v[0], v[1]), false
	case space.ArmMM:
		return pair(v.X, v.Y), false
	case *space.ArmMM:
		if v == nil {
			return "null", false
		}
		return pair(v.X, v.Y), false
	default:
		return fmt.Sprint(v), field.Kind() == reflect.Struct
	}
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

var bareWord = regexp.MustCompile(`^[a-z/][\w/.-]*$`)

// quoted keeps any text one value. Go's escapes are all YAML's too.
func quoted(text string) string {
	if bareWord.MatchString(text) && text != "null" {
		return text
	}
	return strconv.Quote(text)
}
