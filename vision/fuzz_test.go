package vision

import (
	"context"
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/bounded/imagetest"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// examine does all that is done to a frame before there is a calibration to check its size against.
// A failed assertion in OpenCV would end the process.
func examine(t *testing.T, shot Shot) {
	if grey, err := shot.Grey(FullSize); err == nil && grey.Rect.Size() != shot.Size {
		t.Fatalf("a frame that was checked as %v decoded as %v", shot.Size, grey.Rect.Size())
	}
	_, _ = shot.Grey(QuarterSize)
	_, _ = new(Monitor).Whole(shot)
	screen, _ := ProposeScreen(shot, image.Pt(1080, 2400))
	phone, _ := FindPhone(shot)
	marker, _ := FindMarker(shot)
	for _, corners := range [][4]space.CameraPx{shot.Corners(), screen, phone} {
		_, _ = shot.Quality(corners)
	}
	for _, p := range slices.Concat(screen[:], phone[:], []space.CameraPx{marker}) {
		if !(math.Hypot(p.X, p.Y) <= 2*float64(shot.Size.X+shot.Size.Y)) {
			t.Errorf("something was found at %v in a frame of %v", p, shot.Size)
		}
	}
}

func FuzzAnyFileAsAFrameOrAChessboard(f *testing.F) {
	for _, file := range imagetest.Files() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if size, _ := bounded.ImageSize(file); size.X*size.Y > 1<<20 && max(size.X, size.Y) <= model.MaxSidePx {
			t.Skip("it would only be slow")
		}
		if shot, err := NewShot(file, time.Now()); err == nil {
			examine(t, shot)
		}
		board, _ := NewChessboard(image.Pt(9, 6))
		if err := board.Add(file); (err == nil) != (len(board.views) == 1) {
			t.Errorf("%d views, and %v", len(board.views), err)
		}
	})
}

func FuzzAnyPatternAsAFrameOrAChessboard(f *testing.F) {
	f.Add(uint8(16), uint8(16), uint8(9), uint8(3), []byte{20, 230})
	f.Add(uint8(0), uint8(255), uint8(0), uint8(0), []byte{0, 255, 0})
	f.Add(uint8(255), uint8(0), uint8(30), uint8(1), []byte{255})
	f.Fuzz(func(t *testing.T, width, height, side, corners uint8, levels []byte) {
		picture := imagetest.Tiles(64+int(width), 64+int(height), 1+int(side), levels)
		shot, err := NewShot(imagetest.JPEG(picture), time.Now())
		if err != nil {
			t.Fatal(err)
		}
		examine(t, shot)
		board, _ := NewChessboard(image.Pt(leastCorners+int(corners&7), leastCorners+int(corners>>3&7)))
		for range leastBoards {
			_ = board.Add(shot.jpeg)
		}
		if lens, err := board.Fit(); err == nil {
			t.Errorf("one picture gave the lens %+v", lens)
		}
	})
}

// A board's corners can be found in an order, or in a line, that no lens would give.
func FuzzAnyCornersGiveALensOrAnError(f *testing.F) {
	f.Add([]byte{0, 0, 9, 0, 20, 1})
	f.Add([]byte{1, 1, 2, 2, 3, 3, 40, 40, 7, 7})
	f.Add([]byte{5, 5, 90, 5, 200, 9, 5, 80, 99, 90, 190, 99, 9, 200, 90, 190, 220, 230, 1, 2})
	f.Fuzz(func(t *testing.T, places []byte) {
		board := Chessboard{inner: image.Pt(3, 3), picture: image.Pt(256, 256), views: make([][]gocv.Point2f, leastBoards)}
		for i := 0; i < 9*leastBoards && len(places) > 0; i++ {
			board.views[i/9] = append(board.views[i/9], gocv.Point2f{X: float32(places[2*i%len(places)]), Y: float32(places[(2*i+1)%len(places)])})
		}
		if len(places) == 0 {
			board.views = nil
		}
		if lens, err := board.Fit(); err == nil && !(lens.FX > 0 && lens.FY > 0 && lens.RMS >= 0) {
			t.Errorf("%+v", lens)
		}
	})
}

func TestCameraOutlivesAnyFrameInItsStream(t *testing.T) {
	bad := append(imagetest.Files()[1:], slices.Concat(noisyJPEG(0), make([]byte, 17<<20)))
	var sent, seed atomic.Uint64
	sent.Store(uint64(len(bad)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
		for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			file := noisyJPEG(seed.Add(1))
			if i := sent.Add(1) - 1; i < uint64(len(bad)) {
				file = bad[i]
			}
			fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(file), file)
			w.(http.Flusher).Flush()
		}
	}))
	defer server.Close()
	camera, err := OpenCamera(t.Context(), Options{Source: server.URL, FPS: 30})
	if err != nil {
		t.Fatal(err)
	}
	defer camera.Close()
	sent.Store(0)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for since, soundAfter := time.Now(), 0; soundAfter < 10; {
		shot, err := camera.Next(ctx, since)
		if ctx.Err() != nil {
			t.Fatalf("the camera never recovered: %v", camera.Check())
		}
		if err != nil {
			continue
		}
		if since = shot.Arrived; len(shot.jpeg) > 16<<20 {
			t.Errorf("a frame of %d bytes was kept", len(shot.jpeg))
		}
		if examine(t, shot); sent.Load() > uint64(len(bad)) && shot.Size == image.Pt(160, 120) {
			soundAfter++
		}
	}
}

func TestStreamOfOneBadFrameIsAnErrorOrAFrame(t *testing.T) {
	for _, file := range imagetest.Files() {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
			for range 3 {
				fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(file), file)
			}
		}))
		if src, err := openSource(Options{Source: server.URL}); err == nil {
			data, _ := src.read()
			if shot, err := NewShot(data, time.Now()); err == nil {
				examine(t, shot)
			}
			src.close()
		} else if !strings.Contains(err.Error(), "camera.source") {
			t.Errorf("%.20q: %v", file, err)
		}
		server.Close()
	}
}
