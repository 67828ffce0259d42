//go:build !mcheck_noexports

package format

import (
	"mcheck/traces/dot"
	"mcheck/traces/html"
	"mcheck/traces/itf"
	"mcheck/traces/mermaid"
	"mcheck/traces/shiviz"
	"mcheck/traces/svg"
	"mcheck/traces/tikz"
)

// exports returns the formats that are for other programs to read.
func exports() []Format {
	return []Format{
		{"itf", ".itf.json", "application/json", validated(itf.Write), dataCost},
		{"svg", ".svg", "image/svg+xml", validated(svg.Write), pictureCost},
		{"html", ".html", "text/html; charset=utf-8", validated(html.Write), pictureCost},
		{"tikz", ".tex", "application/x-tex", validated(tikz.Write), pictureCost},
		{"mermaid", ".mmd", "text/plain; charset=utf-8", validated(mermaid.Write), textCost},
		{"dot", ".dot", "text/vnd.graphviz; charset=utf-8", validated(dot.Write), textCost},
		{"shiviz", ".shiviz", "text/plain; charset=utf-8", validated(shiviz.Write), textCost},
	}
}
