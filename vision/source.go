package vision

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"gocv.io/x/gocv"
)

// Options name a camera. The size and rate are asked of a device; a stream has its own.
type Options struct {
	// Source is a V4L2 device such as /dev/video0, or an http, https or rtsp URL.
	Source        string
	Width, Height int
	FPS           int
}

func (o Options) stream() (*url.URL, bool) {
	u, err := url.Parse(o.Source)
	return u, err == nil && slices.Contains([]string{"http", "https", "rtsp"}, u.Scheme)
}

// name is the source without the secrets that a camera's URL often holds.
func (o Options) name() string {
	if u, ok := o.stream(); ok {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return o.Source
}

func init() {
	// gocv has no call for these. Without them FFmpeg buffers seconds of a stream
	// before it gives a frame, waits 30 s on a dead one, and logs to our stderr.
	_ = os.Setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "analyzeduration;1|fpsprobesize;0|rw_timeout;5000000|rtsp_transport;tcp")
	_ = os.Setenv("OPENCV_FFMPEG_LOGLEVEL", "-8")
}

// source is an open capture. It belongs to one goroutine.
type source struct {
	capture *gocv.VideoCapture
	frame   gocv.Mat
	name    string
}

func openSource(o Options) (*source, error) {
	open := openDevice
	if _, ok := o.stream(); ok {
		open = openStream
	}
	capture, err := open(o)
	if err != nil {
		if capture != nil {
			_ = capture.Close()
		}
		return nil, err
	}
	return &source{capture: capture, frame: gocv.NewMat(), name: o.name()}, nil
}

func openStream(o Options) (*gocv.VideoCapture, error) {
	capture, err := gocv.VideoCaptureFileWithAPI(o.Source, gocv.VideoCaptureFFmpeg)
	if err != nil {
		return capture, fmt.Errorf("camera: no video stream answers at %s; check camera.source, and that the camera is on", o.name())
	}
	if strings.HasPrefix(strings.ToUpper(capture.CodecString()), "MJP") {
		capture.Set(gocv.VideoCaptureFormat, -1) // hand over the JPEG undecoded
	}
	return capture, nil
}

func openDevice(o Options) (*gocv.VideoCapture, error) {
	if info, err := os.Stat(o.Source); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return nil, fmt.Errorf("camera: %q is neither a device nor a stream URL; plug the camera in, and set camera.source to one of /dev/v4l/by-path/*", o.Source)
	}
	capture, err := gocv.VideoCaptureFileWithAPI(o.Source, gocv.VideoCaptureV4L2)
	if err != nil {
		return capture, fmt.Errorf("camera: cannot capture from %s; check that it is a camera, that you are in the group video, and that no other program holds it", o.Source)
	}
	capture.Set(gocv.VideoCaptureFOURCC, capture.ToCodec("MJPG"))
	capture.Set(gocv.VideoCaptureFrameWidth, float64(o.Width))
	capture.Set(gocv.VideoCaptureFrameHeight, float64(o.Height))
	capture.Set(gocv.VideoCaptureFPS, float64(o.FPS))
	capture.Set(gocv.VideoCaptureConvertRGB, 0) // hand over the JPEG undecoded
	// Set hides failure, so read each property back.
	const mode = "%s %.0fx%.0f at %.0f fps"
	asked := fmt.Sprintf(mode, "MJPG", float64(o.Width), float64(o.Height), float64(o.FPS))
	got := fmt.Sprintf(mode, capture.CodecString(), capture.Get(gocv.VideoCaptureFrameWidth),
		capture.Get(gocv.VideoCaptureFrameHeight), capture.Get(gocv.VideoCaptureFPS))
	if got != asked {
		return capture, fmt.Errorf("camera: asked for %s, got %s; try a USB 3 port, or set camera.width, height and fps to an MJPG mode that it has", asked, got)
	}
	return capture, nil
}

// read blocks for the next frame, and gives it as a JPEG.
func (s *source) read() ([]byte, error) {
	if !s.capture.Read(&s.frame) || s.frame.Empty() {
		return nil, fmt.Errorf("camera: %s stopped sending; check its cable", s.name)
	}
	if s.frame.Rows() == 1 {
		return s.frame.ToBytes(), nil
	}
	// A stream in another codec arrives decoded.
	return encode(s.frame)
}

func (s *source) close() {
	_ = s.frame.Close()
	_ = s.capture.Close()
}
