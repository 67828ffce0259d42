package tables

// Numbering numbers values from 0, for one goroutine. The zero value is empty.
type Numbering[T comparable] struct {
	// Values has them by number.
	Values  []T
	numbers map[T]uint32
}

// Number returns the number of a value, which may be new.
func (n *Numbering[T]) Number(value T) uint32 {
	number, ok := n.numbers[value]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[T]uint32{}
		}
		number = uint32(len(n.Values))
		n.numbers[value], n.Values = number, append(n.Values, value)
	}
	return number
}
