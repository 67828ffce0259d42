package cuts

import (
	"fmt"
	"strings"

	"mcheck/internal/base/words"
)

// File is a log, or one process's part of it. Its text has LF line endings.
type File struct{ Name, Text string }

// source is a file without its header. Lines are numbered on from one file to the next.
type source struct {
	name     string
	before   int // lines in earlier files
	form     layout
	body     span
	bannered []labelled
}

type sources []source

// openFiles returns the files up to the first whose header is at fault, that one included.
func openFiles(files []File, pattern string) (all sources, err error) {
	before := 0
	for _, f := range files {
		s := source{name: f.Name, before: before}
		s.form, s.body, err = readHeader(span{f.Text, before + 1}, pattern)
		if err != nil {
			return append(all, s), err
		}
		s.bannered = s.form.bannered(s.body)
		all = append(all, s)
		before += strings.Count(f.Text, "\n") + 2
	}
	return all, nil
}

// locate returns the file that a line is in, and its number there.
func (all sources) locate(line int) (file string, number int) {
	for _, s := range all {
		if line > s.before {
			file, number = s.name, line-s.before
		}
	}
	return file, number
}

// cite is locate without the name of a file that is the only one.
func (all sources) cite(line int) (file string, number int) {
	if len(all) == 1 {
		return "", line
	}
	return all.locate(line)
}

func (all sources) place(line int) string { return place(all.cite(line)) }

func place(file string, line int) string {
	if file == "" {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprintf("line %d of %s", line, words.Safe(file))
}
