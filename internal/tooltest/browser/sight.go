package browser

import "github.com/chromedp/chromedp"

// Screen is the size of a window, in CSS pixels.
type Screen struct{ Width, Height int64 }

// The screens that pages must suit.
var (
	Laptop = Screen{1366, 768}
	Slide  = Screen{1280, 720}
	Phone  = Screen{390, 844}
)

// Resize gives the tab a screen.
func (b *Tab) Resize(s Screen) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(s.Width, s.Height))
}

// OutOfSight returns the text of each element that a CSS selector finds, if it is
// not wholly within the window and every scrolling pane around it. It fails the
// test if the selector finds nothing.
func (b *Tab) OutOfSight(selector string) []string {
	b.t.Helper()
	if len(b.Texts(selector)) == 0 {
		b.t.Fatalf("there is no %s", selector)
	}
	return Eval[[]string](b, "[...document.querySelectorAll(`"+selector+"`)]"+`.filter(e => {
	  const box = e.getBoundingClientRect(), frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
	  for (let p = e.parentElement; p; p = p.parentElement) {
	    if (getComputedStyle(p).overflowY === "auto") frames.push(p.getBoundingClientRect());
	  }
	  return !box.width || frames.some(f => box.left < f.left - 1 || box.right > f.right + 1 || box.top < f.top - 1 || box.bottom > f.bottom + 1);
	}).map(e => e.textContent)`)
}

// Shows waits until all that a CSS selector finds is in sight.
func (b *Tab) Shows(selector string) {
	b.t.Helper()
	var hidden []string
	if !Eventually(func() bool { hidden = b.OutOfSight(selector); return len(hidden) == 0 }) {
		b.t.Fatalf("of %s, these are out of sight: %q", selector, hidden)
	}
}

// FitsAcross waits until the pane that a CSS selector finds needs no sideways scrolling.
func (b *Tab) FitsAcross(selector string) {
	b.t.Helper()
	b.Await("(pane => pane.scrollWidth <= pane.clientWidth)(document.querySelector(`" + selector + "`))")
}

// IsLegible fails the test if any text appears smaller than 12 pixels, or if the page scrolls sideways.
func (b *Tab) IsLegible() {
	b.t.Helper()
	small := Eval[[]string](b, `[...document.querySelectorAll("body :not(script, style, noscript)")]
	  .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()))
	  .filter(e => parseFloat(getComputedStyle(e).fontSize) * (e.ownerSVGElement?.getScreenCTM().a ?? 1) < 11.99)
	  .map(e => e.textContent)`)
	if len(small) > 0 {
		b.t.Errorf("these are smaller than 12 px: %q", small)
	}
	if Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
		b.t.Error("the page scrolls sideways")
	}
}
