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

// JSON declares --json, which sets App.JSON.
func (f *Flags) JSON() {
	f.BoolVar(&f.App.JSON, "json", false, "print one JSON object instead of text")
}

// Option declares a flag that may be given once. A name such as "output,o" has a short form.
func Option[T any](f *Flags, into *T, name, help string, read func(string) (T, error)) {
	given := false
	f.declare(name, help, func(text string) (err error) {
		if given {
			return errors.New("the flag may be given only once")
		}
		given = true
		*into, err = read(text)
		return err
	})
}

// options declares a flag that repeats.
func options[T any](f *Flags, into *[]T, name, help string, read func(string) (T, error)) {
	f.declare(name, help+"; repeats", func(text string) error {
		item, err := read(text)
		*into = append(*into, item)
		return err
	})
}

// AsText reads a flag's value as it is.
func AsText(text string) (string, error) { return text, nil }

// settings declares --set, and returns the map that it fills.
func (f *Flags) settings() map[string]string {
	settings := map[string]string{}
	f.declare("set", "change a setting: `KEY=VALUE`; repeats", func(text string) error {
		key, value, err := assignment(text)
		if _, twice := settings[key]; twice {
			return fmt.Errorf("%s is set twice", key)
		}
		if strings.Contains(value, "=") {
			return errors.New("give each setting its own --set")
		}
		settings[key] = value
		return err
	})
	return settings
}

func assignment(text string) (key, value string, err error) {
	key, value, _ = strings.Cut(text, "=")
	if key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key == "" || value == "" {
		return "", "", errors.New("must be KEY=VALUE, such as n=3")
	}
	return key, value, nil
}

func (f *Flags) declare(name, help string, set setter) {
	long, short, _ := strings.Cut(name, ",")
	f.VarP(set, long, short, help)
}

// setter is a pflag.Value.
type setter func(string) error

func (setter) String() string { return "" }
func (setter) Type() string   { return "VALUE" }

func (s setter) Set(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the value is empty")
	case strings.HasPrefix(text, "--"):
		return errors.New("the value is missing")
	}
	return s(text)
}

func (f *Flags) parse(args []string) error {
	if err := f.screen(args); err != nil {
		return err
	}
	err := f.Parse(args)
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
