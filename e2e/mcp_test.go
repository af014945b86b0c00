package e2e

import (
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/robothand/robothand/action"
)

func TestTypeScriptSDKDrivesEveryTool(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	node := exec.CommandContext(t.Context(), "node", "testdata/mcp_client.mjs")
	node.Env = append(os.Environ(), "ROBOTHAND_URL="+l.api["api"], "ROBOTHAND_API_KEY="+l.api["apiKey"], "ROBOTHAND_PHONE=demo", "BENCH_URL="+l.bench.URL, "BINARY="+binary)
	if said, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v (the SDK comes with npm ci)\n%s", err, said)
	}

	// The tap on the field has pictures, and nothing after it has any until the phone has gone home.
	pictured := map[action.Type]bool{}
	for r, err := range l.phone.Receipts(t.Context(), action.Filter{}) {
		must(t, err)
		pictured[r.Action] = pictured[r.Action] || r.Pictures != nil
	}
	if pictured[action.TypeText] || pictured[action.PressKey] || pictured[action.Home] || !pictured[action.Swipe] {
		t.Errorf("pictures were taken of %v", pictured)
	}
	links := l.receipt("email-1").Pictures
	for _, link := range []string{links.Before, links.After} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, l.api["api"]+link, nil)
		must(t, err)
		response, err := l.phone.Send(request)
		must(t, err)
		picture, err := jpeg.Decode(response.Body)
		must(t, response.Body.Close())
		if err != nil || picture.Bounds().Size() != image.Pt(320, 711) {
			t.Errorf("%s: %s, %v", link, response.Status, err)
		}
	}
}
