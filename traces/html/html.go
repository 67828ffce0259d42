// Package html writes a trace as one page that works offline, in which a reader
// steps through the run. Other pages can host the same viewer: see [JS].
package html

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the style sheet and the script
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"

	"mcheck/traces"
)

// CSS styles the viewer, in light and dark. Its colours are variables on :root,
// such as --paper and --ink, and all its other rules are for .mcheck-viewer.
//
//go:embed viewer.css
var CSS string

// JS defines mcheckViewer(element, {onMove}), which fills the element and returns
// {show(view, position), go(position), position}. A view is a [View] as JSON, and
// onMove is told of each position that the reader moves to.
var JS = domJS + diagramJS + stateJS + viewerJS

var (
	//go:embed dom.js
	domJS string
	//go:embed diagram.js
	diagramJS string
	//go:embed state.js
	stateJS string
	//go:embed viewer.js
	viewerJS string
	//go:embed page.js
	pageJS string
	//go:embed page.css
	pageCSS string
)

const page = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%[1]s'; script-src '%[2]s'">
<title>%[3]s</title>
<style>%[4]s</style>
</head>
<body>
<header>
<h1>%[3]s</h1>
<p>%[6]s</p>
<p class="setup">%[5]s</p>
</header>
<main class="mcheck-viewer">%[7]s</main>
<script type="application/json" id="view">%[8]s</script>
<script>%[9]s</script>
</body>
</html>
`

// Write writes a valid trace as a page.
func Write(w io.Writer, t *traces.Trace) error {
	view := ViewOf(t)
	diagram := view.Pictures[0].Markup
	view.Pictures[0].Markup = ""    // it goes in as markup, to show without scripts too
	data, err := json.Marshal(view) // which escapes <, > and &
	if err != nil {
		return err
	}
	style, script := CSS+pageCSS, JS+pageJS
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintf(out, page, digest(style), digest(script), html.EscapeString(view.Title), style,
		html.EscapeString(view.Setup), html.EscapeString(view.Caption), diagram, data, script)
	return out.Flush()
}

// digest names a script or a style sheet for the page's content security policy.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))) // as a browser reads it
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
