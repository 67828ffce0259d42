//go:build !mcheck_lean

package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"mcheck/internal/base/words"
)

// Flags are a command's flags. Declare one that takes a value with option or
// options, which read numbers in decimal and never split at commas. In a help
// text, `BACKQUOTES` name the value.
type Flags struct {
	*pflag.FlagSet
	App *App
}

func newFlags(a *App, name string) *Flags {
	f := &Flags{FlagSet: pflag.NewFlagSet(name, pflag.ContinueOnError), App: a}
	f.SortFlags, f.Usage = false, func() {}
	f.SetOutput(io.Discard)
	return f
}

func (f *Flags) declare(name, help string, set setter) {
	long, short, _ := strings.Cut(name, ",")
	f.VarP(set, long, short, help)
}

// parse reads a command's flags. It also returns them, and then the arguments, in the one form that a lean program reads.
func (f *Flags) parse(args []string) (regular []string, err error) {
	if err := f.screen(args); err != nil {
		return nil, err
	}
	err = f.ParseAll(args, func(flag *pflag.Flag, value string) error {
		regular = append(regular, "--"+flag.Name+"="+value)
		return f.Set(flag.Name, value)
	})
	return slices.Concat(regular, []string{"--"}, f.Args()), f.explain(err)
}

// explain rewords what pflag complains of.
func (f *Flags) explain(err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := bad.Unwrap()
		if bad.GetFlag().NoOptDefVal != "" {
			cause = errors.New("must be true or false")
		}
		return fmt.Errorf("%s: %w", words.Command("--"+bad.GetFlag().Name, bad.GetValue()), cause)
	}
	if bad, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		value, _ := pflag.UnquoteUsage(bad.GetFlag())
		return fmt.Errorf("--%s needs a value: --%[1]s %s", bad.GetFlag().Name, value)
	}
	if bad, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + bad.GetSpecifiedName()
		if short := bad.GetSpecifiedShortnames(); short != "" {
			typed = "-" + short
		}
		return words.Unknown("flag", typed, f.names())
	}
	return err
}

// screen refuses "--switch false", which pflag would take as true and an argument.
func (f *Flags) screen(args []string) error {
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		name, long := strings.CutPrefix(args[i], "--")
		flag := f.Lookup(name)
		if long && flag != nil && flag.NoOptDefVal != "" &&
			slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "0", "1"}, strings.ToLower(args[i+1])) {
			return fmt.Errorf("--%s takes no value: give it to turn it on, or leave it out", name)
		}
	}
	return nil
}

func (f *Flags) names() (names []string) {
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return append(names, "--help")
}
