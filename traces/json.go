package traces

import (
	"encoding/json"
	"slices"
	"strconv"
)

// MarshalJSON writes the value as plain JSON, for reports: a record is an
// object (with its type's name, if any, under "#type"), a list or a set an
// array, a name a string. A map is an object if [Value.Keys] names its keys, and
// else an array of pairs. NaN and the infinities are strings.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// Keys returns distinct names for the fields of a record, or for the entries of
// a map whose keys are all different as plain text. Otherwise ok is false.
func (v Value) Keys() (keys []string, ok bool) {
	seen := map[string]int{}
	switch v.Kind {
	case Record:
		seen["#type"]++
		for _, item := range v.Items {
			key := item.Field
			for seen[key] > 0 {
				seen[item.Field]++
				key = item.Field + "#" + strconv.Itoa(seen[item.Field])
			}
			seen[key]++
			keys = append(keys, key)
		}
	case Map:
		for i := 0; i+1 < len(v.Items); i += 2 {
			key := string([]rune(v.Items[i].Text)) // as JSON will spell invalid UTF-8
			if kind := v.Items[i].Kind; kind == None || kind >= List || seen[key] > 0 {
				return nil, false
			}
			seen[key]++
			keys = append(keys, key)
		}
	default:
		return nil, false
	}
	return keys, true
}

func (v Value) appendJSON(b []byte) []byte {
	if keys, ok := v.Keys(); ok {
		return v.appendObject(b, keys)
	}
	switch v.Kind {
	case None:
		return append(b, "null"...)
	case Bool:
		return strconv.AppendBool(b, v.Text == "true")
	case Int, Float:
		if isNumber(v.Text) {
			return append(b, v.Text...)
		}
	case List, Set:
		b = append(b, '[')
		for _, item := range v.Items {
			b = item.appendJSON(separate(b))
		}
		return append(b, ']')
	case Map:
		b = append(b, '[')
		for i := 0; i+1 < len(v.Items); i += 2 {
			b = Value{Kind: List, Items: v.Items[i : i+2]}.appendJSON(separate(b))
		}
		return append(b, ']')
	default:
	}
	return appendString(b, v.Text)
}

func (v Value) appendObject(b []byte, keys []string) []byte {
	b = append(b, '{')
	if v.Kind == Record && v.Text != "" {
		b = appendString(append(b, `"#type":`...), v.Text)
	}
	for i, key := range keys {
		if v.Kind == Map {
			i = 2*i + 1
		}
		b = v.Items[i].appendJSON(append(appendString(separate(b), key), ':'))
	}
	return append(b, '}')
}

func separate(b []byte) []byte {
	if last := b[len(b)-1]; last == '[' || last == '{' {
		return b
	}
	return append(b, ',')
}

func appendString(b []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(b, quoted...)
}

func isNumber(text string) bool {
	digit := func(c byte) bool { return '0' <= c && c <= '9' }
	return text != "" && (text[0] == '-' || digit(text[0])) && digit(text[len(text)-1]) && json.Valid([]byte(text))
}

// Whole returns the state at a position as one value. If the model has processes
// it is a record that ends with the fields "channels" and "crashed"; a State.Value
// that is no record comes before them as the field "#value".
func (t *Trace) Whole(position int) Value {
	s := t.At(position)
	v := s.Value
	if len(t.Processes) == 0 {
		return v
	}
	name := func(field string, p int) Value { return Value{Kind: Name, Field: field, Text: t.Processes[p]} }
	channels, crashed := Value{Kind: List, Field: "channels"}, Value{Kind: Set, Field: "crashed"}
	for _, c := range s.Channels {
		channels.Items = append(channels.Items, Value{Kind: Record, Items: []Value{
			name("from", c.From), name("to", c.To), {Kind: List, Field: "messages", Items: c.Messages},
		}})
	}
	for _, p := range s.Down {
		crashed.Items = append(crashed.Items, name("", p))
	}
	if v.Kind != Record || (len(v.Items) == 1 && v.Items[0].Field == "#value") {
		v.Field = "#value"
		v = Value{Kind: Record, Items: []Value{v}}
	}
	v.Items = append(slices.Clip(v.Items), channels, crashed)
	return v
}
