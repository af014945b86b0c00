package camera

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
)

// served is a running camera, with a count of the frames that it has rendered.
type served struct {
	*Camera
	url      string
	rendered atomic.Int64
}

func serve(t *testing.T) *served {
	s := &served{}
	s.Camera = Start(1, phone.New(1), func() desk.Pose { s.rendered.Add(1); return desk.Pose{Tip: parked} })
	server := httptest.NewServer(http.HandlerFunc(s.ServeStream))
	t.Cleanup(server.Close)
	t.Cleanup(s.Close)
	s.url = server.URL
	return s
}

// connect gives the stream's status, and a function that reads its next frame.
func (s *served) connect(t *testing.T) (int, func() ([]byte, error)) {
	t.Helper()
	resp, err := http.Get(s.url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	parts := multipart.NewReader(resp.Body, params["boundary"])
	return resp.StatusCode, func() ([]byte, error) {
		part, err := parts.NextPart()
		if err != nil {
			return nil, err
		}
		jpeg := make([]byte, must(strconv.Atoi(part.Header.Get("Content-Length"))))
		_, err = io.ReadFull(part, jpeg)
		return jpeg, err
	}
}

func TestOpenCVReadsTheStream(t *testing.T) {
	const ffmpeg = 1900
	capture, err := gocv.OpenVideoCaptureWithAPI(serve(t).url, ffmpeg)
	if err != nil {
		t.Fatal(err)
	}
	defer capture.Close()
	frame := gocv.NewMat()
	defer frame.Close()
	for range 3 {
		if !capture.Read(&frame) || frame.Cols() != 1920 || frame.Rows() != 1080 {
			t.Fatalf("read a frame of %v", frame.Size())
		}
	}
}

func TestFramesAreLateAndOnlyTheNewestWaits(t *testing.T) {
	s := serve(t)
	time.Sleep(4 * framePeriod)
	if n := s.rendered.Load(); n != 0 {
		t.Errorf("rendered %d frames for nobody", n)
	}
	slow, quick := must(s.watch()), must(s.watch())
	var last frame
	for range 5 {
		last = <-quick
		if age := time.Since(last.shows); age < 60*time.Millisecond {
			t.Errorf("a frame came after %v", age)
		}
	}
	s.unwatch(quick) // This also waits for the last frame to reach every viewer.
	if waiting := <-slow; waiting.shows.Before(last.shows) {
		t.Errorf("a frame %v older than the newest was queued", last.shows.Sub(waiting.shows))
	}
}

func TestFramesDifferUnlessFrozen(t *testing.T) {
	s := serve(t)
	repeats := func() (n int) {
		_, next := s.connect(t)
		for previous, i := must(next()), 0; i < 4; i++ {
			jpeg := must(next())
			if bytes.Equal(jpeg, previous) {
				n++
			}
			previous = jpeg
		}
		return n
	}
	live := repeats()
	s.Freeze()
	frozen := repeats()
	s.Mend()
	if mended := repeats(); live != 0 || frozen != 4 || mended != 0 {
		t.Errorf("repeats of 4: %d live, %d frozen, %d mended", live, frozen, mended)
	}
}

func TestUnplugEndsStreamsAndRefusesNewOnesUntilMended(t *testing.T) {
	s := serve(t)
	_, next := s.connect(t)
	s.Unplug()
	for _, err := next(); err == nil; {
		_, err = next()
	}
	if status, _ := s.connect(t); status != http.StatusServiceUnavailable {
		t.Errorf("unplugged: status %d", status)
	}
	s.Mend()
	_, next = s.connect(t)
	if _, err := next(); err != nil {
		t.Errorf("mended: %v", err)
	}
}
