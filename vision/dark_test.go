package vision

import (
	"image"
	"testing"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

func TestScreenHasGoneDarkOnlyIfWhatStillShowsWasLit(t *testing.T) {
	const side = 20
	e := &Eye{model: &model.Model{}, grid: Mask{cols: side, set: make([]bool, side*side)}}
	for i := range side * side {
		e.cells = append(e.cells, cell{camera: doubled(space.XY{X: float64(i % side), Y: float64(i / side)})})
	}
	e.inside = e.grid.where(func(int) bool { return true })
	litRows := func(rows int) Glance {
		grey := image.NewGray(image.Rect(0, 0, side+1, side+1))
		for i := range rows * grey.Stride {
			grey.Pix[i] = 200
		}
		return Glance{grey: grey}
	}
	arm := e.grid.where(func(cell int) bool { return cell < 5*side })
	for name, c := range map[string]struct {
		before, after int
		want          bool
	}{
		"switched off":                  {side, 0, true},
		"dark but for the arm":          {side, 5, true},
		"still lit":                     {side, side, false},
		"dark all along":                {0, 0, false},
		"a black theme under the arm":   {3, 0, false},
		"a black theme that stays seen": {8, 8, false},
	} {
		if got := e.WentDark(e.Sketch(litRows(c.before), Mask{}), litRows(c.after), arm); got != c.want {
			t.Errorf("%s: went dark is %v", name, got)
		}
	}
}
