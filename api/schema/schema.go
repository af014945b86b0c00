// Package schema adds to the JSON schemas of the action types what their tags cannot say.
package schema

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/robothand/robothand/action"
)

// CompleteStep lists the types of a batch's step in the registry, and lets its key be a number.
func CompleteStep(registry huma.Registry) {
	step := registry.Schema(reflect.TypeFor[action.Step](), false, "").Properties
	for _, t := range append(action.Types(), action.Wait) {
		step["type"].Enum = append(step["type"].Enum, string(t))
	}
	step["key"] = Button(step["key"].Description)
}

// Button is the schema of an action.Button.
func Button(description string) *huma.Schema {
	return &huma.Schema{Description: description, AnyOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeInteger}}}
}
