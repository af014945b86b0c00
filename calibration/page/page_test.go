package page

import (
	"context"
	"errors"
	"image"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestScreenIsRecoveredFromRoundedCSSPixels(t *testing.T) {
	for want, hello := range map[image.Point]Hello{
		{1080, 2400}: {ScreenWidth: 412, ScreenHeight: 915, Ratio: 2.625},
		{1080, 2340}: {ScreenWidth: 393, ScreenHeight: 851, Ratio: 2.75},
		{1440, 3120}: {ScreenWidth: 412, ScreenHeight: 892, Ratio: 3.5},
		{1280, 2856}: {ScreenWidth: 427, ScreenHeight: 952, Ratio: 3},
		{1080, 1920}: {ScreenWidth: 411, ScreenHeight: 731, Ratio: 2.625},
		{720, 1612}:  {ScreenWidth: 360, ScreenHeight: 806, Ratio: 2},
		{1179, 2556}: {ScreenWidth: 393, ScreenHeight: 852, Ratio: 3, Exact: true},
		{1366, 768}:  {ScreenWidth: 1366, ScreenHeight: 768, Ratio: 1},
	} {
		if got := hello.Screen(); got != want {
			t.Errorf("%+v gave %v, not %v", hello, got, want)
		}
	}
}

const greeting = `{"version": 2, "width": 1080, "height": 2000}`

func post(t *testing.T, url, body string) int {
	t.Helper()
	response, err := http.Post(url, "text/plain", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func opened(t *testing.T) (url string, visit *Visit) {
	t.Helper()
	server, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close("") })
	url = server.URLs()[0]
	post(t, url+"hello", greeting)
	if visit, err = server.Opened(t.Context()); err != nil {
		t.Fatal(err)
	}
	return url, visit
}

func TestAVisitEndsWhenThePageClosesOrChanges(t *testing.T) {
	for route, want := range map[string]error{"bye": ErrClosed, "hello": ErrChanged} {
		url, visit := opened(t)
		post(t, url+"touch", `{"x": 1}`)
		post(t, url+route, greeting)
		_, showing := visit.Show(t.Context(), Scene{})
		if _, came, waiting := visit.Touched(t.Context(), time.Time{}, time.Minute); came || !errors.Is(showing, want) || !errors.Is(waiting, want) {
			t.Errorf("after %s: %v, and %v", route, showing, waiting)
		}
	}
}

func TestATouchFromBeforeTheStrokeIsNotTakenForIt(t *testing.T) {
	url, visit := opened(t)
	setOff := time.Now()
	post(t, url+"touch", `{"x": 1, "ageMs": 600000}`)
	post(t, url+"touch", `{"x": 2}`)
	if felt, came, err := visit.Touched(t.Context(), setOff, time.Minute); err != nil || !came || felt.X != 2 {
		t.Errorf("got %+v, %v", felt, err)
	}
}

func TestAPersonsTouchesDoNotCrowdOutTheRobots(t *testing.T) {
	url, visit := opened(t)
	for range 3 * cap(visit.server.felt) {
		post(t, url+"touch", `{"x": 1}`)
	}
	setOff := time.Now()
	post(t, url+"touch", `{"x": 2}`)
	if felt, came, err := visit.Touched(t.Context(), setOff, time.Minute); err != nil || !came || felt.X != 2 {
		t.Errorf("got %+v, %v, %v", felt, came, err)
	}
}

func TestOnlyTheSecretAddressAndSoundMessagesCount(t *testing.T) {
	url, visit := opened(t)
	root := url[:len(url)-13]
	if elsewhere, garbled := post(t, root+"bye", ""), post(t, url+"hello", "{"); elsewhere != http.StatusNotFound || garbled != http.StatusBadRequest {
		t.Errorf("got %d and %d", elsewhere, garbled)
	}
	if _, _, err := visit.Touched(t.Context(), time.Now(), 0); err != nil {
		t.Errorf("they ended the visit: %v", err)
	}
	post(t, url+"hello", `{"version": 1}`)
	if _, err := visit.server.Opened(context.Background()); err == nil || !strings.Contains(err.Error(), "reload") {
		t.Errorf("an old page gave %v", err)
	}
}
