package model

// Report is a client's call or return, or else its abandoning of a call, as a trace tells it.
type Report struct {
	History        any // tells one history from another
	Client         string
	Calls, Returns bool
	Text           string // of the operation or the result
}

// Note says what the client does.
func (r Report) Note() string {
	switch {
	case r.Calls:
		return "calls " + r.Text
	case r.Returns:
		return "returns " + r.Text
	}
	return "abandons its operation"
}
