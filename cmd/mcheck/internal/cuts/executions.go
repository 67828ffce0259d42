package cuts

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
)

// banner separates executions in ShiViz's examples and in the logs that GoVector appends to.
var banner = regexp.MustCompile(`(?m)^[ \t]*===+ (?<trace>.*) ===+[ \t]*$`)

// isBanner tells a banner from an expression that matches banners.
func isBanner(line string) bool {
	return banner.MatchString(line) && !strings.ContainsAny(line, `(*+[\`)
}

// bannered returns the parts between banners that have events, if there are several.
func (f layout) bannered(body span) []labelled {
	if f.separator != nil || !strings.Contains(body.text, "=== ") {
		return nil
	}
	f.blank = false // GoVector writes a blank line before its banner
	parts := slices.DeleteFunc(splitExecutions(body, banner), func(x labelled) bool {
		for range f.records(x.span, &lineTally{}) {
			return false
		}
		return true
	})
	if len(parts) < 2 {
		return nil
	}
	return parts
}

type labelled struct {
	label string
	span
}

// chooseExecution returns the execution that is wanted, or the only one.
func chooseExecution(all []labelled, wanted string) (span, error) {
	if len(all) == 1 && (wanted == "" || all[0].skipBlank().text == "") {
		return all[0].span, nil
	}
	var labels []string
	for i, x := range all {
		labels = append(labels, cmp.Or(x.label, strconv.Itoa(i+1)))
	}
	if wanted == "" {
		const shown = 8
		return span{}, errorAt(all[1].line-1, "a second execution starts here; pick one of the %d with --execution, by number or label: %s",
			len(all), strings.Join(labels[:min(shown, len(labels))], ", "))
	}
	if i := slices.Index(labels, wanted); i >= 0 {
		if j := slices.Index(labels[i+1:], wanted); j >= 0 {
			return span{}, errorAt(all[i+1+j].line-1, "a second execution has the label %q; pick one by number", wanted)
		}
		return all[i].span, nil
	}
	if i, err := strconv.Atoi(wanted); err == nil && i >= 1 && i <= len(all) {
		return all[i-1].span, nil
	}
	return span{}, errors.New(words.Safe(words.Unknown("execution", wanted, labels).Error()))
}

// splitExecutions returns at least one execution, and leaves out blank ones.
func splitExecutions(body span, separator *regexp.Regexp) []labelled {
	if separator == nil {
		return []labelled{{span: body}}
	}
	var all []labelled
	label, from, line := "", 0, body.line
	keep := func(to int) {
		if text := body.text[from:to]; strings.TrimSpace(text) != "" {
			all = append(all, labelled{label, span{text, line}})
		}
	}
	for _, m := range separator.FindAllStringSubmatchIndex(body.text, -1) {
		keep(max(from, m[0]))
		next := min(m[1]+1, len(body.text))
		line += strings.Count(body.text[from:next], "\n")
		label, from = strings.TrimSpace(submatch(body.text, m, separator.SubexpIndex("trace"))), next
	}
	keep(len(body.text))
	if len(all) == 0 {
		return []labelled{{span: span{line: line}}}
	}
	return all
}
