package ranks

import "slices"

// InProcess returns the groups of so many ranks that are goroutines.
func InProcess(size int) (groups []*Group) {
	for _, t := range Goroutines(size) {
		groups = append(groups, NewGroup(t, ""))
	}
	return groups
}

// Goroutines returns the ends of a transport within this process.
func Goroutines(size int) []Transport {
	mail := make([][]chan []byte, size)
	for to := range mail {
		for range size {
			mail[to] = append(mail[to], make(chan []byte, 2)) // a rank is at most one step ahead
		}
	}
	ends := make([]Transport, size)
	for r := range ends {
		ends[r] = local{r, mail}
	}
	return ends
}

type local struct {
	rank int
	mail [][]chan []byte // by receiver and sender
}

func (l local) Rank() int { return l.rank }
func (l local) Size() int { return len(l.mail) }

func (l local) AllToAll(out [][]byte) [][]byte {
	for to, message := range out {
		l.mail[to][l.rank] <- slices.Clone(message)
	}
	in := make([][]byte, len(out))
	for from := range in {
		in[from] = <-l.mail[l.rank][from]
	}
	return in
}
