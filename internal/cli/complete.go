//go:build !mcheck_lean

package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/runner"
)

// completeCommand is the hidden command behind the shells' scripts. It takes
// the line up to the cursor, and prints each candidate with a tab and its help,
// or ":files" to leave the word to the shell. Bash also gives the end of the
// word that it will replace, and gets just what to put there.
const completeCommand = "__complete"

type candidate struct{ word, help string }

// fileNames stands for the shell's own completion of paths.
func fileNames() []candidate { return []candidate{{word: ":files"}} }

func (a *App) complete(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return ExitError
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second) // a Go model may have to be built
	defer cancel()
	line := splitLine(args[0])
	if len(line) < 2 {
		return nil
	}
	typed := line[len(line)-1]
	candidates := a.candidates(ctx, line[1:len(line)-1], typed)
	if slices.Equal(candidates, fileNames()) {
		fmt.Fprintln(a.Stdout, candidates[0].word)
		return nil
	}
	for _, c := range candidates {
		switch {
		case !strings.HasPrefix(c.word, typed) || words.Safe(c.word) != c.word:
		case len(args) == 1:
			fmt.Fprintf(a.Stdout, "%s\t%s\n", c.word, words.Safe(c.help))
		default:
			kept := strings.TrimSuffix(typed, splitLine(args[1])[0])
			fmt.Fprintln(a.Stdout, words.Command(c.word[len(kept):]))
		}
	}
	return nil
}

// splitLine splits a line as a shell would. The last word may be empty or unfinished.
func splitLine(line string) (split []string) {
	var word []rune
	var quote rune
	escaped, begun := false, false
	for _, r := range line {
		switch {
		case escaped:
			word, escaped = append(word, r), false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && strings.ContainsRune(" \t\n", r):
			if begun {
				split, word, begun = append(split, string(word)), nil, false
			}
			continue
		default:
			word = append(word, r)
		}
		begun = true
	}
	return append(split, string(word))
}

// candidates returns what may follow the earlier words. Some may not start with what is typed.
func (a *App) candidates(ctx context.Context, earlier []string, typed string) (all []candidate) {
	if len(earlier) == 0 || (len(earlier) == 1 && earlier[0] == "help") {
		for _, c := range a.commands() {
			all = append(all, candidate{c.Name, c.Summary})
		}
		return all
	}
	c, err := a.command(earlier[0])
	if err != nil {
		return nil
	}
	f := newFlags(a, c.Name)
	c.Setup(a, f)
	args, pending := f.skim(earlier[1:])
	switch name, value, joined := strings.Cut(typed, "="); {
	case pending != nil:
		return a.values(ctx, pending, args, typed)
	case joined && f.valued(name) != nil:
		return prefixed(name+"=", a.values(ctx, f.valued(name), args, value))
	case strings.HasPrefix(typed, "-"):
		return f.candidates()
	case c.Name == "completion":
		return bare(shells())
	case strings.HasPrefix(c.Usage, "TARGET...") || (strings.HasPrefix(c.Usage, "TARGET") && len(args) == 0):
		return a.targets(typed)
	case c.Name == "conform":
		return fileNames()
	case strings.HasPrefix(c.Usage, "TARGET") || strings.HasPrefix(c.Usage, "[--"):
		return f.candidates()
	}
	return fileNames()
}

// skim returns the arguments among some words, and the flag that still waits for its value.
func (f *Flags) skim(line []string) (args []string, pending *pflag.Flag) {
	for _, word := range line {
		if pending == nil && !strings.HasPrefix(word, "-") {
			args = append(args, word)
		}
		pending = f.valued(word)
	}
	return args, pending
}

// valued returns the flag that a word names, if it takes a value.
func (f *Flags) valued(word string) (flag *pflag.Flag) {
	if name, long := strings.CutPrefix(word, "--"); long {
		flag = f.Lookup(name)
	} else if len(word) == 2 && word[0] == '-' {
		flag = f.ShorthandLookup(word[1:])
	}
	if flag == nil || flag.NoOptDefVal != "" {
		return nil
	}
	return flag
}

func (f *Flags) candidates() (all []candidate) {
	f.VisitAll(func(flag *pflag.Flag) {
		_, help := pflag.UnquoteUsage(flag)
		all = append(all, candidate{"--" + flag.Name, help})
	})
	return all
}

func (a *App) models() (all []candidate) {
	for _, m := range a.Models {
		all = append(all, candidate{m.Name, m.Summary})
	}
	return all
}

func (a *App) targets(typed string) []candidate {
	if strings.ContainsAny(typed, `/\`) || strings.HasPrefix(typed, ".") || strings.HasPrefix(typed, "~") {
		return fileNames()
	}
	all := a.models()
	entries, _ := os.ReadDir(".")
	for _, e := range entries {
		switch name := e.Name(); {
		case strings.HasPrefix(name, "."):
		case e.IsDir():
			all = append(all, candidate{word: name + "/"})
		case IsGoFile(name) || IsDOT(name):
			all = append(all, candidate{word: name})
		}
	}
	return all
}

func (a *App) values(ctx context.Context, flag *pflag.Flag, args []string, typed string) (all []candidate) {
	switch flag.Name {
	case "search":
		return bare(runner.Searches())
	case "cover":
		return bare(covers())
	case "hidden":
		return bare(hideable(a.description(ctx, args)))
	case "from":
		return a.models()
	case "set", "vary":
		return settingCandidates(a.description(ctx, args).Settings, typed)
	case "property":
		for _, p := range a.description(ctx, args).Properties {
			all = append(all, candidate{p.Name, p.Doc})
		}
	case "measure":
		for _, m := range a.description(ctx, args).Measures {
			all = append(all, candidate{m.Name, m.Doc})
		}
	}
	if value, _ := pflag.UnquoteUsage(flag); strings.HasPrefix(value, "FILE") || value == "DIR" {
		return fileNames()
	}
	return all
}

// description describes the first TARGET of a line. It is empty if that cannot be done.
func (a *App) description(ctx context.Context, args []string) *runner.Description {
	if t, err := a.resolve(ctx, append(args, "")[0]); err == nil {
		if r := t.runner().Run(ctx, runner.Request{Stage: runner.Describe}); r.Err == nil {
			return r.Model
		}
	}
	return &runner.Description{}
}

func settingCandidates(settings []checker.Setting, typed string) (all []candidate) {
	const mostNumbers = 9
	name, list, hasValue := strings.Cut(typed, "=")
	for _, s := range settings {
		if !hasValue {
			all = append(all, candidate{s.Name + "=", s.Help})
		}
		if !hasValue || s.Name != name {
			continue
		}
		values := slices.Clone(s.Choices)
		for n := s.Min; s.Numeric && n <= s.Max && n-s.Min < mostNumbers; n++ {
			values = append(values, strconv.Itoa(n))
		}
		listed := list[:strings.LastIndex(list, ",")+1]
		values = slices.DeleteFunc(values, func(v string) bool { return slices.Contains(strings.Split(listed, ","), v) })
		return prefixed(name+"="+listed, bare(values))
	}
	return all
}

func bare(list []string) (all []candidate) {
	for _, word := range list {
		all = append(all, candidate{word: word})
	}
	return all
}

func prefixed(prefix string, all []candidate) []candidate {
	if !slices.Equal(all, fileNames()) {
		for i := range all {
			all[i].word = prefix + all[i].word
		}
	}
	return all
}
