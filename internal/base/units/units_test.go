package units

import (
	"strings"
	"testing"
	"time"
)

func try[T comparable](t *testing.T, read func(string) (T, error), good map[string]T, bad map[string]string) {
	t.Helper()
	for text, want := range good {
		if got, err := read(text); err != nil || got != want {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range bad {
		if got, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestCount(t *testing.T) {
	try(t, Count,
		map[string]int{"7": 7, "010": 10, "089": 89, "5,000": 5000, "5_000": 5000, "5k": 5000, "1.5M": 1500000, "1e6": 1000000, "+3": 3},
		map[string]string{
			"0": "more than 0", "-1": "more than 0", "": "whole", "x": "whole", "0x10": "whole", "1,5": "whole", "1.000": "whole",
			"1.2345k": "whole", "1e999999999": "whole", "3/1": "whole", "1,000,00": "whole", "99999999999999999999": "too large",
		})
}

func TestSize(t *testing.T) {
	try(t, Size,
		map[string]int64{"2GiB": 2 << 30, "512MB": 512e6, "1g": 1 << 30, "1.5 Gi": 3 << 29, "64M": 64 << 20, "100b": 100, "1tb": 1e12},
		map[string]string{"0": "more than 0", "0MB": "more than 0", "-1g": "more than 0", "512": "unit", "GiB": "unit", "1,5g": "unit", "9999999999t": "too large"})
	for _, bytes := range []int64{1, 1000, 1024, 1025, 512e6, 3 << 29, 1 << 40} {
		if back, err := Size(ExactSize(bytes)); back != bytes {
			t.Errorf("%d is written %s, which gives %d, %v", bytes, ExactSize(bytes), back, err)
		}
	}
}

func TestDuration(t *testing.T) {
	try(t, Duration,
		map[string]time.Duration{
			"90s": 90 * time.Second, "90": 90 * time.Second, "1h30m": 90 * time.Minute, "1h 30 min": 90 * time.Minute, "2m0s": 2 * time.Minute,
			"2 Minutes": 2 * time.Minute, "0.5": time.Second / 2, "250ms": time.Second / 4, "1.5µs": 1500, "2d": 48 * time.Hour,
		},
		map[string]string{"0": "more than 0", "0s": "more than 0", "-1h30m": "more than 0", "1h30": "time", "1h-5m": "time", "soon": "time", "": "time", "1:30": "time", "999999d": "too large"})
}

func TestRough(t *testing.T) {
	got := []string{RoughTime(0), RoughTime(1500 * time.Millisecond), RoughTime(125 * time.Second), RoughTime(61 * time.Minute), RoughSize(5 << 20), RoughSize(3 << 29)}
	if want := "1 ms|1.5 s|2 min 5 s|1 h 1 min|5 MiB|1.5 GiB"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
