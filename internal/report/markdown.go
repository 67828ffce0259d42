package report

import (
	"fmt"
	"io"
	"strings"

	"mcheck/internal/base/words"
)

// Markdown escapes text so that it shows as it is, on one line of Markdown or in a table's cell.
func Markdown(text string) string {
	var b strings.Builder
	for _, r := range words.Safe(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$#@", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// MarkdownTable writes a table whose first row is its heading. Violations are bold.
func MarkdownTable(w io.Writer, rows [][]Cell) {
	for i, row := range rows {
		line, rule := "|", "|"
		for _, c := range row {
			text := Markdown(c.Text)
			if c.Style == Bad && text != "" {
				text = "**" + text + "**"
			}
			line, rule = line+" "+text+" |", rule+"---"
			if c.Right {
				rule += ":"
			}
			rule += "|"
		}
		fmt.Fprintln(w, line)
		if i == 0 {
			fmt.Fprintln(w, rule)
		}
	}
}

// MarkdownCode writes lines as a block of code, with a fence that they cannot close.
func MarkdownCode(w io.Writer, lines string) {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	fmt.Fprintf(w, "%s\n%s\n%[1]s\n", fence, strings.Trim(lines, "\n"))
}
