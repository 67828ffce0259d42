package reference

// dice is a stream of random numbers. It is a value, so that a model's step can
// roll the same numbers whenever it is given the same state.
type dice uint64

func (d *dice) next() uint64 {
	*d += 0x9e3779b97f4a7c15
	x := uint64(*d)
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

func (d *dice) below(n int) int           { return int(d.next() % uint64(n)) }
func (d *dice) between(low, high int) int { return low + d.below(high-low+1) }
func (d *dice) oneIn(n int) bool          { return d.below(n) == 0 }
func (d *dice) fork() dice                { return dice(d.next()) }

func oneOf[T any](d *dice, items ...T) T { return items[d.below(len(items))] }

// given returns other dice for each list of numbers.
func given(d dice, numbers ...int) dice {
	for _, n := range numbers {
		d = d.fork() + dice(n)
	}
	return d.fork()
}

func givenText(d dice, text string) dice {
	for i := range len(text) {
		d = (d ^ dice(text[i])) * 0x100000001b3
	}
	return d.fork()
}

// rarely is true for one in n of all dice.
func rarely(n int, d dice) bool { return d.oneIn(n) }

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
