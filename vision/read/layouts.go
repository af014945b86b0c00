package read

import "github.com/robothand/robothand/action"

// layout is the order of the keys on one page of a keyboard. It holds no
// positions: those come from the picture.
type layout struct {
	page action.KeyboardPage
	name string
	rows [3]string
	// wideLastRow is the spacing of the third row's keys over the first's, where they differ.
	wideLastRow float64
}

const digitRow = "1234567890"

var letterLayouts = []layout{
	{page: action.LettersPage, name: "qwerty", rows: [3]string{"qwertyuiop", "asdfghjkl", "zxcvbnm"}},
	{page: action.LettersPage, name: "qwertz", rows: [3]string{"qwertzuiop", "asdfghjkl", "yxcvbnm"}},
	{page: action.LettersPage, name: "azerty", rows: [3]string{"azertyuiop", "qsdfghjklm", "wxcvbn"}},
}

var symbolLayouts = []layout{
	// Gboard
	{page: action.SymbolsPage, rows: [3]string{digitRow, `@#$_&-+()/`, `*"':;!?`}},
	{page: action.MoreSymbolsPage, rows: [3]string{"~`|•√π÷×¶∆", `£¢€¥^°={}\`, `%©®™✓[]`}},
	// Android's open-source keyboard and those made from it
	{page: action.SymbolsPage, rows: [3]string{digitRow, `@#$%&-+()`, `*"':;!?`}},
	{page: action.MoreSymbolsPage, rows: [3]string{"~`|•√π÷×¶∆", `£¢€¥^°={}`, `\©®™℅[]`}},
	// iOS
	{page: action.SymbolsPage, rows: [3]string{digitRow, `-/:;()$&@"`, `.,?!'`}, wideLastRow: 1.4},
	{page: action.MoreSymbolsPage, rows: [3]string{`[]{}#%^*+=`, `_\|~<>€£¥•`, `.,?!'`}, wideLastRow: 1.4},
}

// unsettled are the symbols whose places hold others, of the same size, in some versions of a keyboard.
const unsettled = "¶✓℅"

// besideLastRow names the key at the left of the third row, on each page.
var besideLastRow = map[action.KeyboardPage]string{
	action.LettersPage:     action.ShiftKey,
	action.SymbolsPage:     string(action.MoreSymbolsPage),
	action.MoreSymbolsPage: string(action.SymbolsPage),
}
