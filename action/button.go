package action

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Button is what a key action presses: a key's name, or an Android key code in decimal.
type Button string

const mostKeyCode = 400

// keyCodes gives the Android code of each key that has a name.
var keyCodes = map[Button]int{
	"enter": 66, "delete": 67, "tab": 61, "escape": 111, "space": 62, "up": 19, "down": 20, "left": 21, "right": 22,
	"page_up": 92, "page_down": 93, "move_home": 122, "move_end": 123, "menu": 82, "search": 84, "volume_up": 24, "volume_down": 25,
}

// codeActions are the key codes that mean the same as an action.
var codeActions = map[int]Type{3: Home, 4: Back, 83: Notifications, 187: Recents, 224: Wake}

// codeRuns are the codes of characters: each run starts at its key.
var codeRuns = map[int]string{7: "0123456789*#", 29: "abcdefghijklmnopqrstuvwxyz,.", 68: "`-=[]\\;'/@", 81: "+"}

// ButtonNames lists the keys that have names.
func ButtonNames() (names []string) {
	for name := range keyCodes {
		names = append(names, string(name))
	}
	slices.Sort(names)
	return names
}

func (b Button) code() (int, bool) {
	code, err := strconv.Atoi(string(b))
	return code, err == nil
}

// Name is the key's name, or the character that it types, or else its code.
func (b Button) Name() string {
	code, coded := b.code()
	if !coded {
		return string(b)
	}
	for name, named := range keyCodes {
		if named == code {
			return string(name)
		}
	}
	for first, run := range codeRuns {
		if i := code - first; i >= 0 && i < len(run) {
			return run[i : i+1]
		}
	}
	return "code " + string(b)
}

// Action is the action that the key stands for, if it does.
func (b Button) Action() (Type, bool) {
	code, _ := b.code()
	t, ok := codeActions[code]
	return t, ok
}

func (b Button) validate() *Error {
	if code, coded := b.code(); coded && code >= 0 && code <= mostKeyCode || keyCodes[b] != 0 {
		return nil
	}
	return Errorf(ValidationFailed, "A key is an Android key code from 0 to %d, or one of: %s.", mostKeyCode, strings.Join(ButtonNames(), ", "))
}

// MarshalJSON writes a code as a number.
func (b Button) MarshalJSON() ([]byte, error) {
	if code, coded := b.code(); coded {
		return json.Marshal(code)
	}
	return json.Marshal(string(b))
}

// UnmarshalJSON takes a name or a number. It refuses "4", which could be the digit or the code of Back.
func (b *Button) UnmarshalJSON(data []byte) error {
	if _, coded := Button(data).code(); coded {
		*b = Button(data)
		return nil
	}
	err := json.Unmarshal(data, (*string)(b))
	if _, coded := b.code(); err != nil || coded {
		return Errorf(ValidationFailed, "A key is a name in quotes, or a key code as a whole number without them.")
	}
	return nil
}
