package action

import (
	"testing"

	"pgregory.net/rapid"
)

func TestEveryGridPointIsOnTheScreenAndComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		screen := Screen{Width: rapid.IntRange(1000, 4000).Draw(t, "width"), Height: rapid.IntRange(1000, 4000).Draw(t, "height")}
		x, y := rapid.IntRange(0, GridSize).Draw(t, "x"), rapid.IntRange(0, GridSize).Draw(t, "y")
		asked := Step{Action: Action{Type: Tap, Target: At(float64(x), float64(y))}}
		p := screen.FromGrid(asked).Points()[0]
		back := screen.ToGrid(p.X, p.Y)
		if !screen.Contains(p) || *asked.Target.X != float64(x) || back[0] > x || back[1] > y || back[0] < min(x, GridSize-1) || back[1] < min(y, GridSize-1) {
			t.Fatalf("(%d, %d) became %v, and then %v", x, y, p, back)
		}
		if beyond := screen.FromGrid(Step{Action: Action{Type: Tap, Target: At(GridSize+0.5, 0)}}); screen.Check(beyond.Action) == nil {
			t.Fatal("a point beyond the grid was moved onto the screen")
		}
	})
}
