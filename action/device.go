package action

import "regexp"

// Device names one phone and the rig that holds it.
type Device struct {
	Org string
	ID  string
}

func (d Device) String() string { return d.Org + "/" + d.ID }

// Validate refuses a device whose names would not each stay one MQTT topic level.
func (d Device) Validate() *Error {
	if err := CheckID("organisation id", d.Org); err != nil {
		return err
	}
	return CheckID("phone id", d.ID)
}

var idPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// CheckID refuses an id that is unsafe in a topic, a path or a log line. what
// names the id in the message.
func CheckID(what, id string) *Error {
	if !idPattern.MatchString(id) {
		return Errorf(ValidationFailed, "The %s %.80q must be 1 to 64 letters, digits, - or _.", what, id)
	}
	return nil
}

// News is a sign of life from a rig that nobody was waiting for.
type News struct {
	Device Device
	// Outcome is a late or repeated commit, or nil when the rig only said that it is there.
	Outcome *Outcome
}
