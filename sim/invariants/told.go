package invariants

import "github.com/robothand/robothand/action"

// Told reads a finished action's result or receipt.
func Told(failure *action.Error, resolution *action.Resolution) (receipt Receipt) {
	switch {
	case failure == nil:
		receipt.Outcome = Committed
	case failure.IsPartial():
		receipt.Outcome = Partial
	case failure.Code == action.OutcomeUnknown:
		receipt.Outcome = Unknown
	default:
		receipt.Outcome = Failed
	}
	if resolution != nil {
		receipt.Resolution, receipt.ResolvedAt = Outcome(resolution.Outcome), resolution.At
	}
	return receipt
}
