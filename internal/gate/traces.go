package gate

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/traces"
	"mcheck/traces/html"
	"mcheck/traces/saved"
)

// SaveTraces writes an HTML and a JSON file for each violation, expected or
// not, and for a fault in the model. Their names start with the check's number,
// so the files of all shards can share a directory.
func (o *Outcome) SaveTraces(dir string) error {
	taken := map[string]bool{}
	save := func(what string, t *traces.Trace) error {
		name := fmt.Sprintf("%03d-%s-%s", o.Number, slug(o.Name), slug(what))
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		path := filepath.Join(dir, name)
		if err := files.Write(path+".html", func(w io.Writer) error { return html.Write(w, t) }); err != nil {
			return err
		}
		return files.Write(path+".json", func(w io.Writer) error { return saved.Write(w, t) })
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
