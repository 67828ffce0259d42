package format_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"mcheck/traces"
	"mcheck/traces/format"
	"mcheck/traces/internal/sample"
)

func TestFor(t *testing.T) {
	for path, want := range map[string]string{
		"a.txt": "text", "a.json": "json", "A.ITF.JSON": "itf", "itf.json": "json", "x.svg/b.Html": "html", "a.svg": "svg",
		"a.tex": "tikz", "a.mmd": "mermaid", "a.dot": "dot", "a.shiviz": "shiviz",
	} {
		if f, err := format.For(path); err != nil || f.Name != want {
			t.Errorf("%s: got %q, %v; want %s", path, f.Name, err, want)
		}
	}
	for _, path := range []string{"a.png", "svg", ""} {
		if _, err := format.For(path); err == nil || !strings.Contains(err.Error(), ".txt .json .itf.json .svg .html .tex .mmd .dot .shiviz") {
			t.Errorf("%q: got %v", path, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestEveryFormat(t *testing.T) {
	for _, f := range format.All() {
		for name, trace := range sample.All() {
			got := sample.Written(t, f.Write, trace)
			if !bytes.Equal(got, sample.Written(t, f.Write, trace)) {
				t.Errorf("%s as %s differs from one time to the next", name, f.Name)
			}
			if !utf8.Valid(got) || bytes.ContainsAny(got, "\x00\x1b") {
				t.Errorf("%s as %s is not clean text", name, f.Name)
			}
		}
		if err := f.Write(fullDisk{}, sample.Faults()); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s on a full disk: got %v", f.Name, err)
		}
		damaged := sample.Faults()
		damaged.Messages[0].To = 3
		if err := f.Write(io.Discard, damaged); err == nil {
			t.Errorf("%s accepts a message to nobody", f.Name)
		}
	}
}

func BenchmarkTenThousandSteps(b *testing.B) {
	trace := sample.Random(2, 4, 10_000)
	for _, f := range format.All() {
		b.Run(f.Name, func(b *testing.B) {
			for b.Loop() {
				if err := f.Write(io.Discard, trace); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestWritingEndsAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := format.Format{Write: func(w io.Writer, _ *traces.Trace) error {
			time.Sleep(time.Minute)
			_, err := io.WriteString(w, "done")
			return err
		}}
		for allowed, want := range map[time.Duration]error{time.Second: format.ErrLimit, time.Hour: nil} {
			began := time.Now()
			err := slow.WriteWithin(format.Limits{Deadline: began.Add(allowed)}, io.Discard, sample.Faults())
			if !errors.Is(err, want) || time.Since(began) != min(allowed, time.Minute) {
				t.Errorf("allowed %v: got %v after %v", allowed, err, time.Since(began))
			}
		}
		time.Sleep(time.Minute) // for the writer that was left behind
	})
}
