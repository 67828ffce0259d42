// Package lazy compiles regular expressions on first use, so that a program does not pay for them as it starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives the compiled pattern.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Prefix is Regexp for a pattern that must match at the start of a text.
func Prefix(pattern string) func() *regexp.Regexp { return Regexp(`^(?:` + pattern + `)`) }
