package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The goals: at most this many times the floor, and at least this many times as quick as the peer.
const floorGoal, peerGoal = 1.1, 2.0

var (
	stages     = []string{"store", "link", "queue", "look", "travel", "touch", "evidence", "journal", "observe"}
	boardNames = map[string]string{"native": "Our firmware", "grbl": "GRBL, the bench's model", "stock": "Stock GRBL under simavr"}
)

func meanLap(laps []lap) lap {
	mean, n := lap{stagesMs: map[string]float64{}}, float64(len(laps))
	for _, l := range laps {
		mean.ms, mean.floorMs = mean.ms+l.ms/n, mean.floorMs+l.floorMs/n
		for stage, ms := range l.stagesMs {
			if ms > 0 {
				mean.stagesMs[stage] += ms / n
			}
		}
	}
	return mean
}

// reference is a drill's laps through REST, or else through the first way that has any.
func reference(laps map[cell][]lap, board, drill string) []lap {
	for _, w := range ways {
		if found := laps[cell{board, w.name, drill}]; len(found) > 0 {
			return found
		}
	}
	return nil
}

// markdown is tables whose first column is words, and whose others are figures.
type markdown struct{ strings.Builder }

func (m *markdown) row(first string, cells ...string) {
	fmt.Fprintf(m, "| %s | %s |\n", first, strings.Join(cells, " | "))
}

func (m *markdown) table(title, first string, columns ...string) {
	fmt.Fprintf(m, "\n### %s\n\n", title)
	m.row(first, columns...)
	fmt.Fprintf(m, "|---|%s\n", strings.Repeat("--:|", len(columns)))
}

// stagesRow ends with what no stage accounts for: the caller, HTTP and the API.
func (m *markdown) stagesRow(name string, laps []lap) {
	mean := meanLap(laps)
	cells, rest := []string{figure(mean.ms)}, mean.ms
	for _, stage := range stages {
		cells, rest = append(cells, figure(mean.stagesMs[stage])), rest-mean.stagesMs[stage]
	}
	m.row(name, append(cells, figure(rest))...)
}

func figure(ms float64) string {
	switch {
	case ms < 0.05:
		return ""
	case ms < 10:
		return fmt.Sprintf("%.1f", ms)
	}
	return fmt.Sprintf("%.0f", ms)
}

func ratio(value float64, met bool) string {
	if met {
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("**%.2f**", value)
}

// tables is the whole run, for docs/performance.md.
func tables(seed uint64, boards []string, laps map[cell][]lap) string {
	var (
		m        markdown
		wayNames []string
	)
	for _, w := range ways {
		wayNames = append(wayNames, w.name)
	}
	fmt.Fprintf(&m, "\nSeed %d. Times are means, in milliseconds. A ratio in bold misses its goal.\n", seed)
	for _, board := range boards {
		timed := slices.DeleteFunc(slices.Clone(drills), func(t drill) bool { return len(reference(laps, board, t.name)) == 0 })
		if len(timed) == 0 {
			continue
		}
		m.table(boardNames[board], "Action, input", slices.Concat([]string{"Runs", "Floor"}, wayNames, []string{"× floor", "Peer", "Peer ÷ ours"})...)
		for _, t := range timed {
			m.row(t.name, timesRow(laps, board, t.name)...)
		}
		stageColumns := slices.Concat([]string{"Whole"}, stages, []string{"The rest"})
		m.table(boardNames[board]+": stages", "Action, input", stageColumns...)
		for _, t := range timed {
			m.stagesRow(t.name, reference(laps, board, t.name))
		}
		m.table(fmt.Sprintf("%s: stages of %q, by interface", boardNames[board], timed[0].name), "Interface", stageColumns...)
		for _, name := range wayNames {
			if found := laps[cell{board, name, timed[0].name}]; len(found) > 0 {
				m.stagesRow(name, found)
			}
		}
	}
	return m.String()
}

func timesRow(laps map[cell][]lap, board, drill string) []string {
	runs := reference(laps, board, drill)
	ours := meanLap(runs)
	cells := []string{fmt.Sprint(len(runs)), figure(ours.floorMs)}
	for _, w := range ways {
		cells = append(cells, figure(meanLap(laps[cell{board, w.name, drill}]).ms))
	}
	cells = append(cells, ratio(ours.ms/ours.floorMs, ours.ms <= floorGoal*ours.floorMs))
	// Our firmware has no baseline of its own: the peer drives only GRBL.
	peerMs := cmp.Or(meanLap(laps[cell{board, peerName, drill}]).ms, meanLap(laps[cell{"grbl", peerName, drill}]).ms)
	if peerMs == 0 {
		return append(cells, "", "")
	}
	return append(cells, figure(peerMs), ratio(peerMs/ours.ms, peerMs >= peerGoal*ours.ms))
}
