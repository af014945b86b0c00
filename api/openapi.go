package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/schema"
)

const jsonType = "application/json"

// describedConfig serves the description of the handlers at /openapi.json and /openapi.yaml.
func describedConfig() huma.Config {
	config := huma.DefaultConfig("robothand", "1")
	config.Info.Description = "Act on a real phone through a stylus robot, and get a receipt for each action. Coordinates are device pixels."
	config.DocsPath, config.SchemasPath = "", ""
	config.CreateHooks = nil // they add a $schema field to every answer
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"apiKey": {}}}
	config.OnAddOperation = append(config.OnAddOperation, describe)
	return config
}

// describe adds what a handler's signature does not say: the envelope of its
// errors, and the shape of the batch that it parses for itself.
func describe(doc *huma.OpenAPI, op *huma.Operation) {
	schemas := doc.Components.Schemas
	content := func(t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{jsonType: {Schema: schemas.Schema(t, true, "")}}
	}
	op.Responses["default"] = &huma.Response{Description: "The request was refused.", Content: content(reflect.TypeFor[action.Envelope]())}
	if op.OperationID != "act" {
		return
	}
	op.RequestBody.Content = content(reflect.TypeFor[action.Batch]())
	schema.CompleteStep(schemas)
}
