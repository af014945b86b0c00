package vision

// WentDark reports whether a screen that was lit in an earlier sketch is dark in
// the glance. It judges by what neither picture hides, since the arm may cover
// all that shows on a black theme.
func (e *Eye) WentDark(earlier Sketch, g Glance, hidden Mask) bool {
	if len(earlier.levels) != len(e.cells) {
		return false
	}
	now := e.Sketch(g, hidden)
	now.visible = now.visible.within(earlier.visible)
	earlier.visible = now.visible
	return !e.Lit(now) && e.Lit(earlier)
}
