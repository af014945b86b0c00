package action

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads exactly one JSON value into v. It refuses unknown and repeated
// fields, because ignoring either would be a guess at what the caller meant.
func Decode(data []byte, v any) *Error { return cmp.Or(CheckRepeats(data), decodeFields(data, v)) }

// CheckRepeats refuses JSON in which an object has a field twice, and leaves any
// other fault to the decoder. That takes a name in either case, and so does this.
func CheckRepeats(data []byte) *Error {
	_, err := jsontext.NewDecoder(bytes.NewBuffer(bytes.ToLower(data)), jsontext.AllowInvalidUTF8(true)).ReadValue()
	if at, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		return Errorf(ValidationFailed, "The field %.80q is given twice; keep one of the two.", at.JSONPointer.LastToken())
	}
	return nil
}

func decodeFields(data []byte, v any) *Error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return explain(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return Errorf(ValidationFailed, "There is more after the end of the JSON value.")
	}
	return nil
}

// remedies say how to write each kind of field that a message has.
var remedies = map[reflect.Kind]string{
	reflect.String:  "put it in quotes",
	reflect.Bool:    "write true or false, with no quotes",
	reflect.Float64: "write a number, with no quotes",
	reflect.Int:     wholeNumber, reflect.Int64: wholeNumber, reflect.Uint64: wholeNumber,
	reflect.Slice:  "write a list",
	reflect.Struct: "write an object, with its fields",
}

const wholeNumber = "write a whole number in its range, with no quotes or decimal point"

// explain words a decoding error without Go's type names, and without the
// offending value, which may be a sensitive position.
func explain(err error) *Error {
	var (
		own      *Error
		mistyped *json.UnmarshalTypeError
	)
	switch {
	case errors.As(err, &own):
		return own
	case errors.As(err, &mistyped) && mistyped.Field == "":
		return Errorf(ValidationFailed, "Expected a JSON object.")
	case errors.As(err, &mistyped):
		field := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
		return Errorf(ValidationFailed, "The field %q has a value of the wrong type; %s.", field, remedies[mistyped.Type.Kind()])
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return Errorf(ValidationFailed, "The field %.80s is unknown.", field)
	}
	return Errorf(ValidationFailed, "The JSON is malformed: %v.", err)
}

// UnmarshalJSON insists on both coordinates: a missing one must not read as zero.
func (p *Point) UnmarshalJSON(data []byte) error {
	var given struct {
		X *float64 `json:"x"`
		Y *float64 `json:"y"`
	}
	if err := decodeFields(data, &given); err != nil {
		return err
	}
	if given.X == nil || given.Y == nil {
		return needsBothCoordinates()
	}
	p.X, p.Y = *given.X, *given.Y
	return nil
}

func needsBothCoordinates() *Error { return Errorf(ValidationFailed, "A point needs both x and y.") }
