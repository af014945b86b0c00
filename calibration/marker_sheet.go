package calibration

import (
	"fmt"

	"github.com/robothand/robothand/vision"
)

// markerCellMM makes the marker 13.8 mm wide, and 18.4 mm with its white rim, which fits a 20 mm head.
const markerCellMM = 2.3

// MarkerSheet is an SVG of the head's marker at its true size, with a scale to check the printer by.
func MarkerSheet() []byte {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="70mm" height="50mm" viewBox="0 0 70 50">
<rect width="70" height="50" fill="white"/>
<path d="M10 36v2h50v-2" fill="none" stroke="black" stroke-width="0.2"/>
<text x="35" y="44" font-family="sans-serif" font-size="3" text-anchor="middle">This line must measure 50 mm</text>
<g transform="translate(25.8 8) scale(%g)" shape-rendering="crispEdges">
<rect width="8" height="8" fill="none" stroke="silver" stroke-width="0.08"/>
<rect x="1" y="1" width="6" height="6"/>
`, markerCellMM)
	for y, row := range vision.MarkerBits {
		for x, white := range row {
			if white {
				svg = fmt.Appendf(svg, "<rect x=\"%d\" y=\"%d\" width=\"1\" height=\"1\" fill=\"white\"/>\n", x+2, y+2)
			}
		}
	}
	return append(svg, "</g>\n</svg>\n"...)
}
