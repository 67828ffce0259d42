package gate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/traces"
	"mcheck/traces/format"
)

// SaveTraces writes an HTML and a JSON file for each violation, expected or
// not, and for a fault in the model. Their names start with the check's number,
// so the files of all shards can share a directory. A file that is past the
// limits of the check, which has run for a while, gets only a warning.
func (o *Outcome) SaveTraces(dir string, elapsed time.Duration, warn func(string)) error {
	limits := format.LimitsAfter(elapsed, o.Report.Request.Options.Timeout, o.Report.Request.Options.MaxMemory)
	taken := map[string]bool{}
	save := func(what string, t *traces.Trace) error {
		name := fmt.Sprintf("%03d-%s-%s", o.Number, slug(o.Name), slug(what))
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		for _, ending := range []string{".json", ".html"} {
			f, _ := format.For(ending)
			err := files.Write(filepath.Join(dir, name+ending), func(w io.Writer) error { return f.WriteWithin(limits, w, t) })
			if errors.Is(err, format.ErrLimit) {
				warn(err.Error())
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	if fault := o.Report.Fault(); fault != nil && fault.Trace != nil {
		return save("fault", fault.Trace)
	}
	for i := 0; o.Report.Result != nil && i < len(o.Report.Result.Properties); i++ {
		if j := o.Report.Result.Properties[i]; j.Verdict == checker.Violated && j.Trace != nil {
			if err := save(j.Name, j.Trace); err != nil {
				return err
			}
		}
	}
	return nil
}

// slug makes a name fit for a file on any system.
func slug(name string) string {
	const mostBytes = 90
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	joined := strings.Join(parts, "-")
	return strings.ToValidUTF8(joined[:min(len(joined), mostBytes)], "")
}
