package grbl

import (
	"math"
	"strings"
	"testing"

	"github.com/robothand/robothand/kinematics"
)

var replies = map[string]reply{
	"ok":       {kind: replyOK},
	"error:20": {kind: replyError, code: 20},
	"ALARM:9":  {kind: replyAlarm, code: 9},

	"Grbl 1.1h ['$' for help]":                      {kind: replyBanner},
	"<Run|MPos:-1.0Grbl 1.1h ['$' for help]":        {kind: replyBanner},
	"GrblHAL 1.1f ['$' or '$HELP' for help]":        {kind: replyBanner},
	"Grbl 3.9 [FluidNC v3.9.1 (wifi) '$' for help]": {kind: replyBanner},
	"[MSG:INFO: Grbl 1.1 senders are welcome]":      {kind: replyText},
	"$110=18000.000":                                {kind: replyText},
	">G21:ok":                                       {kind: replyText},
	"k":                                             {},
	"okok":                                          {},
	"error:":                                        {},
	"<Idle,MPos:0.000,0.000,0.000,WPos:0.0,0.0,0.0>": {},
	"<Idle|MPos:-1.00,-1.000,0.000|FS:0,0>":          {},
	"<Idle|MPos:-1.000,-1.000,0.000|FS:0,0|Pn:P":     {},

	"<Idle|MPos:-1.000,2.500,0.000|FS:0,0|Pn:XZ|Ov:100,100,100>": {
		kind: replyStatus, status: status{state: "Idle", machine: true, at: kinematics.Joints{-1, 2.5}},
	},
	"<Hold:1|WPos:0.0394,-0.0394|Bf:15,128|FS:500,1000,998|Pn:PX|Ov:100,50,100|A:S>": {
		kind: replyStatus, status: status{state: "Hold", at: kinematics.Joints{0.0394, -0.0394}, touching: true, powered: true, overridden: true},
	},
}

func TestRepliesAreReadStrictly(t *testing.T) {
	for line, want := range replies {
		if want.text = line; parseReply(line) != want {
			t.Errorf("%s:\n got %+v\nwant %+v", line, parseReply(line), want)
		}
	}
}

func FuzzParseReply(f *testing.F) {
	for line := range replies {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		r := parseReply(line)
		switch {
		case (r.kind == replyOK) != (line == "ok"):
			t.Error("only ok is an ok")
		case r.kind != replyStatus && r.status != status{}:
			t.Error("a status came from another kind of line")
		case r.status.touching && !strings.Contains(line, "|Pn:"):
			t.Error("a contact came from no pin field")
		case !(math.Abs(r.status.at[0]) <= 1e5 && math.Abs(r.status.at[1]) <= 1e5):
			t.Errorf("the position is %v", r.status.at)
		}
	})
}
