package sample

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
)

var fontSize = regexp.MustCompile(`<fontspec [^>]*size="(\d+)"`)

// CheckPrinted fails a test unless a PDF has so many pages, and no text under 12 pixels.
func CheckPrinted(t testing.TB, dir, name string, want int) {
	t.Helper()
	xml, _ := tooltest.Run(t, dir, "pdftohtml", "-xml", "-stdout", "-i", "-zoom", "2.667", name) // in half pixels
	if pages := strings.Count(xml, "<page "); pages != want {
		t.Errorf("%s has %d pages", name, pages)
	}
	fonts := fontSize.FindAllStringSubmatch(xml, -1)
	for _, font := range fonts {
		if size, _ := strconv.Atoi(font[1]); size < 24 {
			t.Errorf("%s has text of %v px", name, float64(size)/2)
		}
	}
	if len(fonts) == 0 {
		t.Errorf("%s has no text", name)
	}
}
