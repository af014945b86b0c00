package calibration

import (
	"errors"
	"strings"
	"testing"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
)

func TestAReportOfAnEarlyFailureShowsItsCauseAsText(t *testing.T) {
	report, err := (&Result{Err: errors.New("<script>alert(1)</script>"), Notes: []string{"<b>"}}).Report()
	if text := string(report); err != nil || !strings.Contains(text, "&lt;script&gt;") || strings.Contains(text, "<script") || strings.Contains(text, "<b>") {
		t.Errorf("got %v and:\n%s", err, report)
	}
}

func TestAMissedBoundTellsAShiftFromScatter(t *testing.T) {
	same := model.Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}
	for cause, misses := range map[string][]float64{"slipped": {0.7, 0.8, 0.6, 0.7}, "loose": {0.7, -0.8, 0.2, -0.3}} {
		s := &session{visit: &page.Visit{}}
		s.boundMM, s.model.ScreenToIdeal, s.model.IdealToArm = 0.5, same, same
		for _, miss := range misses {
			s.heldOut = append(s.heldOut, model.Touch{Arm: space.ArmMM{X: miss}})
		}
		if err := s.score(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("misses of %v gave %v", misses, err)
		}
	}
}
