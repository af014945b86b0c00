package action

// Element is one thing that the screen shows. What a camera cannot know is null.
type Element struct {
	// Ref counts from 1, in reading order, within one snapshot.
	Ref  int     `json:"ref"`
	Type string  `json:"type"`
	Text *string `json:"text"`
	Desc *string `json:"desc"`
	ID   *string `json:"id"`
	// Bounds is left, top, right and bottom, in device pixels.
	Bounds [4]int   `json:"bounds"`
	Center [2]int   `json:"center"`
	State  []string `json:"state"`
}
