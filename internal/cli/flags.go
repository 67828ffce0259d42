package cli

import (
	"errors"
	"fmt"
	"strings"
)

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
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	if key == "" || value == "" {
		return "", "", errors.New("must be KEY=VALUE, such as n=3")
	}
	return key, value, nil
}

// setter is the value of a flag.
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
