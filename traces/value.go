package traces

// Kind says what a Value holds.
type Kind uint8

// The kinds of Value.
const (
	None   Kind = iota // a nil pointer or interface
	Bool               // Text is "true" or "false"
	Int                // Text is a decimal integer
	Float              // Text is a decimal number, "NaN", "+Inf" or "-Inf"
	String             // Text is the string itself, unquoted
	Name               // Text is a name: an enumeration constant, a process, a node
	List               // Items, in order
	Set                // Items, sorted
	Map                // Items alternates key and value, sorted by key
	Record             // Items are the fields, each with its Field; Text is the type's name if that is part of the state
)

// Value is a model's value as a tree that needs none of the model's types.
type Value struct {
	Kind  Kind
	Field string // the field's name, in an item of a Record
	Text  string
	Items []Value
}
