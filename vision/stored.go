package vision

// JPEG is the frame as the camera sent it. The caller must not change it.
func (s Shot) JPEG() []byte { return s.jpeg }

// ViewOf rectifies a shot that was taken earlier.
func (e *Eye) ViewOf(shot Shot) (*View, error) { return e.view(shot) }
