package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/robothand/robothand/action"
)

// describeRigs turns presences into series. A rig that is offline has only its state.
func describeRigs(org string, phones []action.Phone, rigs map[action.Device]action.RigStatus) prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, append(labels, "phone"))
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append(labels, "phone"))
	}
	var (
		state          = gauge("robothand_rig_state", "1 for the state that the rig is in.", "state")
		frameAge       = gauge("robothand_frame_age_seconds", "Age of the camera's newest frame, at the rig's last presence.")
		calibration    = gauge("robothand_calibration_error_millimetres", "The worst miss on the calibration's held-out taps.")
		unacknowledged = gauge("robothand_unacknowledged_commits", "Outcomes that the rig is sending again, for want of an ack.")
		remaps         = counter("robothand_remaps_total", "Times that the rig has found a moved phone or camera again.")
		reconnects     = counter("robothand_reconnects_total", "Times that the rig has got a part back.", "part")
	)
	for _, phone := range phones {
		for _, other := range []action.RigState{action.Ready, action.NotReady, action.Calibrating, action.Stopped, action.Offline} {
			if series := state.WithLabelValues(string(other), phone.ID); other == phone.State {
				series.Set(1)
			}
		}
		vitals := rigs[action.Device{Org: org, ID: phone.ID}].Vitals
		if vitals == (action.Vitals{}) {
			continue
		}
		frameAge.WithLabelValues(phone.ID).Set(float64(vitals.FrameAgeMs) / 1000)
		calibration.WithLabelValues(phone.ID).Set(vitals.CalibrationErrorMM)
		unacknowledged.WithLabelValues(phone.ID).Set(float64(vitals.Unacknowledged))
		remaps.WithLabelValues(phone.ID).Add(float64(vitals.Remaps))
		reconnects.WithLabelValues("board", phone.ID).Add(float64(vitals.BoardReconnects))
		reconnects.WithLabelValues("camera", phone.ID).Add(float64(vitals.CameraReconnects))
		reconnects.WithLabelValues("broker", phone.ID).Add(float64(vitals.BrokerReconnects))
	}
	return registry
}
