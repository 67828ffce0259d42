package codec

import (
	"reflect"
	"strings"

	"mcheck/traces"
)

// A protobuf message is a struct like any other, less the fields in which its runtime keeps caches.
// It is told by its shape, so the library need not depend on that runtime.

// IsProtobuf reports whether a type is a struct that protoc-gen-go has generated for a message.
func IsProtobuf(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Name == "state" && t.Field(0).Type.Name() == "MessageState" &&
		reaches(t.Field(0).Type, isUnstorable, nil)
}

// IsProtobufCache reports whether a field of a message is no part of its value.
func IsProtobufCache(field string) bool { return field == "state" || field == "sizeCache" }

// setButEmpty stands, as the one element of an Optional slice, for a value that is empty and not nil. No byte is so large.
const setButEmpty = "\x01\x80\x02"

// field returns the plan of a struct's field.
func (c *compiler) field(of *Type, f reflect.StructField, path, local string) (*Type, error) {
	if of.Protobuf && f.Name == "extensionFields" {
		return &Type{Go: f.Type, Kind: Marshalled, Size: f.Type.Size(), scope: c.scope, marshalled: marshalled{marshaler: noExtensions}}, nil
	}
	plan, err := c.compile(f.Type, path, local)
	if err == nil && of.Protobuf && f.Type == reflect.TypeFor[[]byte]() {
		tag := f.Tag.Get("protobuf") + ","
		plan.Optional = !strings.Contains(tag, ",proto3,") || strings.Contains(tag, ",oneof,")
	}
	return plan, err
}

// EncodeSent is Encode for a message. As on a network, it does not matter what the parts of a protobuf message share.
func (e *Encoder) EncodeSent(t *Type, p Pointer) []byte {
	e.sending = true
	defer func() { e.sending = false }()
	return e.Encode(t, p)
}

// noExtensions is for the map of a message's extensions, which only its runtime can read.
var noExtensions = &marshaler{
	marshal: func(pointer any) ([]byte, error) {
		if reflect.ValueOf(pointer).Elem().Len() > 0 {
			return nil, &Error{"an extension", "is set; send the message's own bytes instead"}
		}
		return nil, nil
	},
	unmarshal: func(any, []byte) error { return nil },
}

// protobuf shows a message by its fields, since its String method varies its spacing from one program to the next.
func (names Names) protobuf(t *Type, p Pointer) traces.Value {
	record := traces.Value{Kind: traces.Record}
	for _, f := range t.Fields {
		shown := names.protobufValue(f.Type, Add(p, f.Offset))
		shown.Field = strings.TrimPrefix(f.Name, "xxx_hidden_")
		isRuntimes := f.Name == "extensionFields" || strings.HasPrefix(f.Name, "XXX_") || f.Name == "unknownFields" && shown.Text == ""
		if !isRuntimes {
			record.Items = append(record.Items, shown)
		}
	}
	return record
}

// protobufValue shows bytes as a text.
func (names Names) protobufValue(t *Type, p Pointer) traces.Value {
	if t.Kind != reflect.Slice || t.Elem.Kind != reflect.Uint8 {
		return names.value(t, p)
	}
	s := At[Slice](p, 0)
	if t.Optional && s.Data == nil {
		return traces.Value{}
	}
	return showBytes(BytesAt(s.Data, s.Len))
}
