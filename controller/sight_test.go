package controller

import (
	"testing"

	"github.com/robothand/robothand/calibration/model"
)

// No text can ever clear the doubt there, so the rig would refuse every action.
func TestPlainScreenIsNotHeldToBeUpended(t *testing.T) {
	c := &Controller{sight: sight{model: &model.Model{}, upended: true}}
	if turned, err := c.followTurn(wayUp{}); turned || err != nil || c.upended {
		t.Errorf("turned %v, upended %v: %v", turned, c.upended, err)
	}
}
