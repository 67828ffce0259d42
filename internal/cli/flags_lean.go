//go:build mcheck_lean

package cli

import (
	"flag"
	"io"
	"strings"
)

// Flags are a command's flags in a lean program. The mcheck that runs it has read
// them already, and passes them on in a form that needs no pflag, and so no package net.
type Flags struct {
	*flag.FlagSet
	App *App
}

func newFlags(a *App, name string) *Flags {
	f := &Flags{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError), App: a}
	f.SetOutput(io.Discard)
	return f
}

func (f *Flags) declare(name, help string, set setter) {
	long, _, _ := strings.Cut(name, ",")
	f.Var(set, long, help)
}

// Changed reports whether a flag was given.
func (f *Flags) Changed(name string) (given bool) {
	f.Visit(func(flag *flag.Flag) { given = given || flag.Name == name })
	return given
}
