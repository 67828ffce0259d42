// Package browser drives headless Chromium for tests, as a user would.
package browser

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"mcheck/internal/tooltest"
)

// Tab is a browser tab. Its methods fail the test if they cannot do their work.
type Tab struct {
	t testing.TB
	// Context is for calling chromedp directly.
	Context context.Context
}

// Open starts Chromium, or the program that MCHECK_BROWSER names, for one test.
// The test fails if a page throws an exception or logs an error.
func Open(t testing.TB) *Tab {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	if name := os.Getenv("MCHECK_BROWSER"); name != "" {
		names = []string{name}
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(tooltest.Path(t, names...)),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(time.Minute))
	ctx, stopClock := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var watching sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		watching.Wait()
	})
	tab := &Tab{t, ctx}
	tab.Do()
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" {
				t.Errorf("the page reports: %s", m)
			}
		}
	})
	return tab
}

// Do runs actions in the tab.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.Context, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// Show saves content under a name and opens that file. It returns the file's address.
func (b *Tab) Show(name string, content []byte) string {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		b.t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	b.Visit(address)
	return address
}

// Visit loads an address afresh, even if only its fragment is new, and waits until the page's scripts have run.
func (b *Tab) Visit(address string) {
	b.t.Helper()
	for _, next := range []string{"about:blank", address} {
		// Navigate may return on a late load event of the page before, so that page is marked.
		Eval[bool](b, "document.superseded = true")
		b.Do(chromedp.Navigate(next))
		b.Await(`!document.superseded && document.readyState === "complete"`)
	}
}

// Await waits until a JavaScript expression is true. Until then it may throw.
func (b *Tab) Await(condition string) {
	b.t.Helper()
	var err error
	if !Eventually(func() (met bool) {
		met, err = chromedp.Run(b.Context, chromedp.Evaluate[bool](condition))
		return err == nil && met
	}) {
		b.t.Fatalf("never true: %s (last error: %v)", condition, err)
	}
}

// Eventually reports whether a condition comes true, with patience enough for a very busy machine.
func Eventually(condition func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Click clicks the first element that a CSS selector finds.
func (b *Tab) Click(selector string) {
	b.t.Helper()
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Press presses keys, named as in chromedp's kb package.
func (b *Tab) Press(keys string) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys))
}

// Texts returns the text of each element that a CSS selector finds.
func (b *Tab) Texts(selector string) []string {
	b.t.Helper()
	return Eval[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent)")
}

// Eval returns the value of a JavaScript expression, waiting for it if it is a promise.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}
