package action

// View is one of a rig's live pictures.
type View string

// The views.
const (
	// ScreenView is the screen alone and upright, with the arm in it whenever that passes.
	ScreenView View = "screen"
	// CameraView is all that the camera sees.
	CameraView View = "camera"
)

// Views lists them.
func Views() []View { return []View{ScreenView, CameraView} }

// LiveFrame is the newest picture of a view. It has not settled, and so has no frameId.
type LiveFrame struct {
	View View `json:"view"`
	// TakenMs is when the camera delivered it, in Unix milliseconds on the rig's clock. It also names the frame.
	TakenMs int64 `json:"takenMs"`
	// Secret means that it may show typed text or a sensitive action, and is for Actor alone. With no Actor it has no JPEG.
	Secret bool   `json:"secret,omitempty"`
	Actor  string `json:"actor,omitempty"`
	JPEG   []byte `json:"-"`
}

// For is the frame as the holder of a key may have it.
func (f LiveFrame) For(keyName string) LiveFrame {
	if f.Secret && f.Actor != keyName {
		f.JPEG = nil
	}
	return f
}
