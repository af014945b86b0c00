package action

// Summary is the step's argsSummary. It has the length of typed text, and never the text.
func (s Step) Summary() map[string]any {
	args := map[string]any{}
	note := func(name string, value any, given bool) {
		if given {
			args[name] = value
		}
	}
	note("ms", s.Ms, s.Type == Wait)
	note("durationMs", s.Duration().Milliseconds(), s.Duration() > 0)
	note("timeoutMs", s.Timeout().Milliseconds(), s.Timeout() > 0)
	note("length", s.TypedLen(), s.Type == TypeText)
	note("clear", true, s.Clear)
	note("submit", true, s.Submit)
	note("gone", true, s.Gone)
	note("clearData", true, s.ClearData)
	if s.Sensitive {
		args["sensitive"] = true
		return args
	}
	s.Target.summarise(args)
	if s.Type == Swipe {
		args["fromX"], args["fromY"], args["toX"], args["toY"] = s.From.X, s.From.Y, s.To.X, s.To.Y
	}
	note("direction", s.Direction, s.Type == Scroll)
	note("amount", s.ScrollAmount(), s.Type == Scroll)
	note("package", s.Package, s.Package != "")
	note("url", s.origin(), s.Type == OpenURL)
	// A key that types one character is typed text.
	note("key", s.Key, len(s.Key.Name()) > 1)
	note("length", 1, len(s.Key.Name()) == 1)
	return args
}
