package action

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestKeyRules(t *testing.T) {
	for key, valid := range map[string]bool{
		"a": true, `pay #1 & "more"/x?`: true, strings.Repeat("k", 128): true, "my-agent:1": true,
		"": false, strings.Repeat("k", 129): false, "agent:1": false, "café": false, "a\nb": false, "a\x7f": false, " a": false,
	} {
		if err := CheckKey(key); (err == nil) != valid {
			t.Errorf("%q: %v", key, err)
		}
	}
}

func TestEveryStepKeyCanBeSplitAndLookedUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.OneOf(rapid.StringMatching(`[!-~]{1,128}`), rapid.StringMatching(`[/0-9]{128}`)).Draw(t, "key")
		index := rapid.IntRange(0, MaxActions-1).Draw(t, "index")
		step := StepKey(key, index)
		if gotKey, gotIndex, ok := SplitStepKey(step); !ok || gotKey != key || gotIndex != index || CheckReceiptKey(step) != nil {
			t.Fatalf("%q split as %q, %d, %v", step, gotKey, gotIndex, ok)
		}
	})
	for _, key := range []string{"k", "/0", "k/", "k/00", "k/+1", "k/-1", "k/20"} {
		if _, _, ok := SplitStepKey(key); ok {
			t.Errorf("%q is no batch's action", key)
		}
	}
}

func TestIDsStayOneTopicLevel(t *testing.T) {
	for _, id := range []string{"", "a/b", "+", "#", "a b", "a.b", "a\n", "$SYS", strings.Repeat("a", 65)} {
		if (Device{Org: "org", ID: id}).Validate() == nil || (Device{Org: id, ID: "phone"}).Validate() == nil {
			t.Errorf("%q passed", id)
		}
	}
}

func TestEachCodeHasOneRow(t *testing.T) {
	for _, kind := range Table {
		if kind.Code.Kind() != kind || kind.HTTPStatus < 400 || kind.Next == "" {
			t.Errorf("%s is repeated or incomplete", kind.Code)
		}
	}
}
