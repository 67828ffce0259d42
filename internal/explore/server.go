// Package explore serves a page in which a user steps through a model.
//
// The server keeps no position. The page's address holds the run, as a
// checker.Path, and every request names the run that it is about.
package explore

import (
	"context"
	_ "embed" // for the page
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcheck/checker"
	"mcheck/traces/html"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed panels.js
	panelsJS string
	//go:embed page.js
	pageJS string
)

// Serve serves the explorer on a port of the loopback interface, or on any free
// one if port is 0, until ctx ends. It calls ready with the page's address.
func Serve(ctx context.Context, in *checker.Instance, port int, ready func(address string)) error {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		if failure, ok := errors.AsType[*os.SyscallError](err); ok {
			err = failure.Err
		}
		return fmt.Errorf("cannot listen on port %d: %w; choose another with --port", port, err)
	}
	server := &http.Server{
		Handler:           guard(listener.Addr().(*net.TCPAddr).Port, routes(in)),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	ready("http://" + listener.Addr().String() + "/")
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func routes(in *checker.Instance) http.Handler {
	mux, a := http.NewServeMux(), newAPI(in)
	file := func(pattern, mediaType, content string) {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
			_, _ = io.WriteString(w, content)
		})
	}
	file("/{$}", "text/html", pageHTML)
	file("/page.css", "text/css", html.CSS+pageCSS)
	file("/page.js", "text/javascript", html.JS+panelsJS+pageJS)
	mux.Handle("GET /api/model", answer(a.model))
	mux.Handle("GET /api/position", answer(a.position))
	mux.Handle("GET /api/view", answer(a.view))
	mux.Handle("POST /api/check", answer(a.check))
	mux.HandleFunc("GET /download", a.download)
	return mux
}

// guard keeps other sites out. Their pages can reach loopback through the
// user's browser, even under a name of their own that they point at it.
func guard(port int, next http.Handler) http.Handler {
	hosts := []string{"127.0.0.1:" + strconv.Itoa(port), "localhost:" + strconv.Itoa(port)}
	if port == 80 {
		hosts = append(hosts, "127.0.0.1", "localhost")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		foreign := func(origin string) bool {
			host, plain := strings.CutPrefix(origin, "http://")
			return !plain || !slices.Contains(hosts, host)
		}
		// A link from elsewhere may open the page, but nothing behind it.
		fetched := r.URL.Path != "/" && !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
		if !slices.Contains(hosts, strings.ToLower(r.Host)) || slices.ContainsFunc(r.Header.Values("Origin"), foreign) || fetched {
			http.Error(w, "The explorer answers only its own page, at http://"+hosts[0]+"/", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
