package camera

import (
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strconv"
	"time"
)

// ServeStream sends frames as multipart MJPEG, until the client or the camera goes.
func (c *Camera) ServeStream(w http.ResponseWriter, r *http.Request) {
	parts := multipart.NewWriter(w)
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary="+parts.Boundary())
	c.serve(w, r, func(jpeg []byte) bool {
		part, err := parts.CreatePart(textproto.MIMEHeader{
			"Content-Type":   {"image/jpeg"},
			"Content-Length": {strconv.Itoa(len(jpeg))},
		})
		if err == nil {
			_, err = part.Write(jpeg)
		}
		return err == nil && http.NewResponseController(w).Flush() == nil
	})
}

// ServeStill sends one frame as a JPEG.
func (c *Camera) ServeStill(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "image/jpeg")
	c.serve(w, r, func(jpeg []byte) bool {
		_, _ = w.Write(jpeg) // A client that has gone needs no error.
		return false
	})
}

// serve gives send each frame taken after the request, for as long as it returns true.
func (c *Camera) serve(w http.ResponseWriter, r *http.Request, send func(jpeg []byte) bool) {
	asked := time.Now()
	v, err := c.watch()
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer c.unwatch(v)
	w.Header().Set("Cache-Control", "no-store")
	for {
		select {
		case <-r.Context().Done():
			return
		case f, plugged := <-v:
			if !plugged {
				// A pulled cable does not end a reply politely.
				panic(http.ErrAbortHandler)
			}
			if !f.shows.Before(asked) && !send(f.jpeg) {
				return
			}
		}
	}
}
