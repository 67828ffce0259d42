package gate

import "testing"

func TestGistDoesNotStopAtAColon(t *testing.T) {
	for message, want := range map[string]string{
		"a.go does not compile:\n  a.go:3: undefined: x\n  a.go:4: undefined: y": "a.go does not compile: a.go:3: undefined: x",
		"the action panicked\n  at a.go:3":                                       "the action panicked",
	} {
		if got := (&Outcome{Surprises: []Surprise{{Message: message}}}).gist(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
