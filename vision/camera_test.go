package vision

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func noisyJPEG(seed uint64) []byte {
	picture, random := image.NewGray(image.Rect(0, 0, 160, 120)), rand.New(rand.NewPCG(seed, 0))
	for i := range picture.Pix {
		picture.Pix[i] = byte(random.IntN(256))
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, nil)
	return file.Bytes()
}

func TestFrozenCameraIsNotAStillScreen(t *testing.T) {
	var frozen atomic.Bool
	var frames atomic.Uint64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		for ; r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			if !frozen.Load() {
				frames.Add(1)
			}
			file := noisyJPEG(frames.Load())
			fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(file), file)
			w.(http.Flusher).Flush()
		}
	}))
	defer server.Close()
	camera, err := OpenCamera(t.Context(), Options{Source: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer camera.Close()
	await := func(healthy bool) {
		for giveUp := time.Now().Add(20 * time.Second); (camera.Check() == nil) != healthy; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(giveUp) {
				t.Fatalf("the camera reports %v", camera.Check())
			}
		}
	}
	frozen.Store(true)
	await(false)
	if _, err := camera.Next(t.Context(), time.Now()); err == nil {
		t.Error("a repeated frame passed for a new one")
	}
	frozen.Store(false)
	await(true)
}

func TestCameraErrorsKeepItsPasswordToThemselves(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := OpenCamera(t.Context(), Options{Source: strings.Replace(server.URL, "//", "//admin:hunter2@", 1) + "/video?token=hunter2"})
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "/video") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedFramesNeverAbort(t *testing.T) {
	sound, random, refused := noisyJPEG(1), rand.New(rand.NewPCG(2, 0)), 0
	for range 400 {
		damaged := bytes.Clone(sound[:len(sound)>>random.IntN(16)])
		for i := 0; i < 3 && len(damaged) > 0; i++ {
			damaged[random.IntN(min(len(damaged), 400))] = byte(random.IntN(256))
		}
		shot, err := NewShot(damaged, time.Now())
		if err != nil {
			refused++
		} else if at, found := FindMarker(shot); found {
			t.Errorf("noise shows a marker at %v", at)
		}
	}
	if refused == 0 || refused == 400 {
		t.Errorf("%d of 400 were refused, so one path went untried", refused)
	}
}
