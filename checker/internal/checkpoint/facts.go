package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/internal/base/words"
)

// Subject is what a checkpoint is a search of.
type Subject struct {
	Facts []Fact
	// NewSince is the first format version whose searches of this model took all of today's steps.
	NewSince int
	// Saves is set if the checkpoint is one rank's part of a whole. Given how often
	// this part has been saved, it returns that for each part.
	Saves func(own int) []int
}

// Fact is one thing that a search must have in common with its checkpoint.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Also has other saved values that will do. A fact that was not saved has the value "".
	Also []string `json:"-"`
	// Opaque is set for a value that would mean nothing in a message.
	Opaque bool `json:"-"`
}

const (
	settingPrefix = "the setting "
	ranksName     = "the number of ranks"
	advice        = "choose another directory, or delete it to start again"
)

// Setting is the fact of a setting's value. A checkpoint that is older than the setting has its default.
func Setting(name, value, byDefault string) Fact {
	f := Fact{Name: settingPrefix + name, Value: value}
	if value == byDefault {
		f.Also = []string{""}
	}
	return f
}

// Ranks is the fact of how many ranks share a search.
func Ranks(size int) Fact { return Fact{Name: ranksName, Value: words.Count(size, "rank")} }

// compare returns the first difference between the facts of a checkpoint and those of a search.
func compare(saved, facts []Fact) error {
	then := map[string]string{}
	for _, f := range saved {
		then[f.Name] = f.Value
	}
	for _, now := range facts {
		if value := then[now.Name]; value != now.Value && !slices.Contains(now.Also, value) {
			return refusal(now, value)
		}
		delete(then, now.Name)
	}
	for _, f := range saved {
		if _, left := then[f.Name]; left {
			return refusal(Fact{Name: f.Name}, f.Value)
		}
	}
	return nil
}

func refusal(now Fact, then string) error {
	setting, isSetting := strings.CutPrefix(now.Name, settingPrefix)
	switch {
	case now.Name == ranksName && then == "":
		return fmt.Errorf("it was made without --mpi; %s", advice)
	case now.Name == ranksName:
		return fmt.Errorf("it was made with --mpi on %s; resume it on as many, or %s", then, advice)
	case now.Opaque:
		return fmt.Errorf("it was made with other %s; %s", now.Name, advice)
	case isSetting && then != "" && now.Value != "":
		was := words.Safe(setting + "=" + then)
		return fmt.Errorf("it was made with the setting %s, not %s=%s; pass --set %[1]s to resume it, or %[4]s", was, setting, now.Value, advice)
	}
	return fmt.Errorf("it was made with %s %q, not %q; %s", now.Name, then, now.Value, advice)
}
