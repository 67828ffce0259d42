package explore_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/internal/explore"
	"mcheck/models/exclusion"
	"mcheck/traces/format"
	"mcheck/traces/saved"
)

// serve starts an explorer for one test, and returns its address.
func serve(t *testing.T, m checker.Model, settings ...string) string {
	t.Helper()
	values := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	in, err := m.Configure(values)
	if err != nil {
		t.Fatal(err)
	}
	ready, ended := make(chan string), make(chan error, 1)
	go func() { ended <- explore.Serve(t.Context(), in, 0, func(address string) { ready <- address }) }()
	select {
	case err := <-ended:
		t.Fatal(err)
		return ""
	case address := <-ready:
		t.Cleanup(func() {
			if err := <-ended; err != nil {
				t.Error(err)
			}
		})
		return address
	}
}

func get(t *testing.T, address string, header ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(header) > 0 && header[0] == "Host" {
		request.Host = header[1]
	} else if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

// Every request goes to the test's own server; only its headers name others.
func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	address := serve(t, exclusion.Attempt3)
	own, _ := url.Parse(address)
	if own.Hostname() != "127.0.0.1" {
		t.Errorf("it listens on %s", own.Host)
	}
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Host", "localhost:" + own.Port(), http.StatusOK},
		{"Origin", "http://" + own.Host, http.StatusOK},
		{"Host", "other.example:" + own.Port(), http.StatusForbidden},
		{"Host", "127.0.0.1.other.example:" + own.Port(), http.StatusForbidden},
		{"Origin", "http://other.example", http.StatusForbidden},
		{"Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
	} {
		for _, path := range []string{"", "api/model", "download?run=0&ending=.txt"} {
			if status, _ := get(t, address+path, c.header, c.value); status != c.status {
				t.Errorf("/%s with %s: %s gets %d, want %d", path, c.header, c.value, status, c.status)
			}
		}
	}
	if status, _ := get(t, address+"api/model", "Sec-Fetch-Site", "cross-site"); status != http.StatusForbidden {
		t.Errorf("a request by another site gets %d", status)
	}
}

func TestATakenPortIsRefused(t *testing.T) {
	own, _ := url.Parse(serve(t, exclusion.Attempt3))
	port, _ := strconv.Atoi(own.Port())
	in, _ := exclusion.Attempt3.Configure(nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := explore.Serve(ctx, in, port, func(string) { cancel() }); err == nil || !strings.Contains(err.Error(), "--port") {
		t.Errorf("got %v", err)
	}
}

func TestEveryFormatDownloads(t *testing.T) {
	address := serve(t, exclusion.Attempt3) + "download?run=0.1.1&ending="
	_, body := get(t, address+".json")
	trace, err := saved.Read(strings.NewReader(body))
	if err != nil || len(trace.Steps) != 2 || trace.Steps[1].Action != "receive" {
		t.Fatalf("got %+v, %v", trace, err)
	}
	for _, f := range format.All() {
		var want strings.Builder
		if _, got := get(t, address+f.Ending); f.Write(&want, trace) != nil || got != want.String() {
			t.Errorf("%s is not the run in that format", f.Name)
		}
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	address := serve(t, exclusion.Attempt3)
	for query, want := range map[string]string{
		"api/view?run=0.9":     "step 1 is not possible",
		"api/view?run=-1":      "no initial state",
		"api/view":             "empty",
		"api/position?run=0.x": "numbers with dots",
		"api/view?run=0.0&property=no-livelock&loop=0":   "does not decide",
		"api/view?run=0&property=mutual":                 "unknown property",
		"download?run=0&ending=.png":                     "which format",
		"api/view?run=0" + strings.Repeat(".0", 100_000): "up to 20,000 steps",
	} {
		if status, body := get(t, address+query); status != http.StatusBadRequest || !strings.Contains(body, want) {
			t.Errorf("%.50s: got %d %s", query, status, body)
		}
	}
}
