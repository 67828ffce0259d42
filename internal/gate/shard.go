package gate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of Of shares of the checks, counted from 1. The zero value is all of them.
type Shard struct{ Index, Of int }

// ReadShard reads "I/N".
func ReadShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(i))
	of, errOf := strconv.Atoi(strings.TrimSpace(n))
	if errIndex != nil || errOf != nil || index < 1 || index > of {
		return Shard{}, errors.New("must be I/N with I from 1 to N, such as 1/4")
	}
	return Shard{index, of}, nil
}

func (s Shard) String() string {
	if s.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Of)
}

// Take deals the checks out in turn, and returns this shard's.
func (s Shard) Take(checks []Check) (mine []Check) {
	for i, c := range checks {
		if s.Of == 0 || i%s.Of == s.Index-1 {
			mine = append(mine, c)
		}
	}
	return mine
}
