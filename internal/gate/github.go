package gate

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/internal/report"
)

// PauseCommands keeps GitHub Actions from taking a model's words in the log for
// its own commands, until resume is called.
func PauseCommands(log io.Writer) (resume func()) {
	token := rand.Text()
	fmt.Fprintf(log, "::stop-commands::%s\n", token)
	return func() { fmt.Fprintf(log, "::%s::\n", token) }
}

// Annotate writes a GitHub annotation for each surprise. It stands on the line
// that declares the property, if that is in the workspace, or else on the check's own.
func (r *Run) Annotate(log io.Writer, workspace string) {
	gateFile, _ := within(workspace, r.File)
	var all []annotation
	if r.Err != nil {
		all = append(all, annotation{gateFile, lineOf(r.Err), "mcheck gate", r.Err.Error()})
	}
	for _, o := range r.Outcomes {
		for _, s := range o.Surprises {
			file, line := "", 0
			message := s.Message
			if fault := o.Report.Fault(); fault != nil {
				file, line = fault.File, fault.Line
			} else if s.Judgement != nil {
				file, line = s.Judgement.File, s.Judgement.Line
			}
			if s.traced() {
				message += "\n" + s.Judgement.Trace.Reason
			}
			if command := o.command(s); command != "" {
				message += "\nRepeat with: " + command
			}
			file, inside := within(workspace, file)
			if !inside || line == 0 {
				file, line = gateFile, o.Line
			}
			if !o.Skipped() {
				all = append(all, annotation{file, line, o.Name, message})
			}
		}
	}
	if len(all) > mostAnnotations {
		more := fmt.Sprintf("and %s more, which are in the job's summary and log", words.Number(len(all)-mostAnnotations+1))
		all = append(all[:mostAnnotations-1], annotation{gateFile, 1, "mcheck gate", more})
	}
	for _, a := range all {
		a.write(log)
	}
}

// mostAnnotations is how many errors GitHub shows for a step.
const mostAnnotations = 10

type annotation struct {
	file           string
	line           int
	title, message string
}

func (a annotation) write(log io.Writer) {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	lines := strings.Split(a.message, "\n")
	for i := range lines {
		lines[i] = words.Safe(lines[i])
	}
	fmt.Fprintf(log, "::error file=%s,line=%d,title=%s::%s\n",
		property.Replace(words.Safe(a.file)), a.line, property.Replace(words.Safe(a.title)), data.Replace(strings.Join(lines, "\n")))
}

// within returns a file's path from a directory, if the file is there to be found, or else as it is.
func within(dir, file string) (string, bool) {
	root, errRoot := realPath(dir)
	path, errPath := realPath(file)
	relative, err := filepath.Rel(root, path)
	if file == "" || errRoot != nil || errPath != nil || err != nil || !filepath.IsLocal(relative) {
		return filepath.ToSlash(file), false
	}
	return filepath.ToSlash(relative), true
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// GitHub drops a summary of more than 1 MiB, so the table and the details each keep to a part of that.
const (
	mostRows     = 1000
	summaryBytes = 900 << 10
)

// AppendSummary adds the run to a GitHub job summary.
func (r *Run) AppendSummary(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if _, err := f.Write(r.markdown()); err != nil {
		_ = f.Close()
		return err
	}
	return f.Close()
}

func (r *Run) markdown() []byte {
	var page bytes.Buffer
	fmt.Fprintf(&page, "\n## mcheck gate\n\n%s\n\n", report.Markdown(r.summary()))
	if r.Err != nil {
		report.MarkdownCode(&page, r.Err.Error())
	}
	worstFirst := slices.Clone(r.Outcomes)
	slices.SortStableFunc(worstFirst, func(a, b *Outcome) int { return int(b.Status() - a.Status()) })
	rows := [][]report.Cell{{{Text: "status"}, {Text: "check"}, {Text: "result"}, {Text: "states", Right: true}}}
	for _, o := range worstFirst[:min(len(worstFirst), mostRows)] {
		states := ""
		if o.Report.Result != nil {
			states = words.Grouped(o.Report.Result.Count().String())
		}
		rows = append(rows, []report.Cell{o.Status().cell(), {Text: o.Name}, {Text: o.gist()}, {Text: states}})
	}
	if len(rows) > 1 {
		report.MarkdownTable(&page, rows)
	}
	cut := len(worstFirst) > mostRows
	for _, o := range worstFirst {
		if o.Status() == Passed || o.Skipped() {
			continue
		}
		details := o.explanation()
		if page.Len()+len(details) > summaryBytes {
			cut = true
			continue
		}
		fmt.Fprintf(&page, "\n### %s\n\n", report.Markdown(o.Name))
		report.MarkdownCode(&page, details)
	}
	if cut {
		page.WriteString("\nThe job's log has the rest.\n")
	}
	return page.Bytes()
}
