package mcp

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/schema"
)

// schemaOf describes a type from the same tags as the REST API. It has no references, which some clients cannot follow.
func schemaOf[T any]() *huma.Schema {
	registry := huma.NewMapRegistry("#/", huma.DefaultSchemaNamer)
	whole := huma.SchemaFromType(registry, reflect.TypeFor[T]())
	schema.CompleteStep(registry)
	return inline(registry, whole)
}

var onGrid = strings.NewReplacer("in device pixels", "on the grid")

func inline(registry huma.Registry, s *huma.Schema) *huma.Schema {
	whole := *s
	if s.Ref != "" {
		whole = *registry.SchemaFromRef(s.Ref)
	}
	whole.Description = onGrid.Replace(s.Description)
	if whole.Format != "date-time" {
		whole.Format = "" // int64 and double are OpenAPI's, and strict validators reject them
	}
	if whole.Items != nil {
		whole.Items = inline(registry, whole.Items)
	}
	if values, ok := whole.AdditionalProperties.(*huma.Schema); ok {
		whole.AdditionalProperties = inline(registry, values)
	}
	properties := whole.Properties
	whole.Properties = map[string]*huma.Schema{}
	for name, property := range properties {
		whole.Properties[name] = inline(registry, property)
	}
	return &whole
}

// keyName is a key's name or code, or the name of an action that other phones have a key for.
type keyName struct{ action.Button }

// Schema implements huma.SchemaProvider.
func (keyName) Schema(huma.Registry) *huma.Schema {
	return schema.Button("back, home, recents, " + strings.Join(action.ButtonNames(), ", ") + ", or an Android key code as a number.")
}

func (k keyName) action() action.Action {
	switch name := strings.ToLower(string(k.Button)); action.Type(name) {
	case action.Back, action.Home, action.Recents, action.Notifications:
		return action.Action{Type: action.Type(name)}
	default:
		return action.Action{Type: action.PressKey, Key: action.Button(name)}
	}
}
