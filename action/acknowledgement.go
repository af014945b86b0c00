package action

// AcknowledgedBy reports whether an ack that names this status, or none, is for
// the outcome. A late ack of an unknown outcome is not for the proof that replaced it.
func (o Outcome) AcknowledgedBy(stored Status) bool { return stored == "" || stored == o.Status }
