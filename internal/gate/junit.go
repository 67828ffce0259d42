package gate

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each check. One that is unknown or did not run
// is a failure: a reader would take a skipped one for a pass.
func (r *Run) JUnit(w io.Writer) error {
	suite := junitSuite{junitTotals: junitTotals{Name: strings.TrimSpace(r.File + " " + r.Shard.String()), Time: seconds(r.Elapsed)}}
	for _, o := range r.Outcomes {
		c := junitCase{Name: o.Name, Class: o.Model, File: r.File, Line: o.Line, Time: seconds(o.Elapsed)}
		problem := &junitProblem{Message: o.gist(), Type: o.Status().String(), Text: o.explanation()}
		switch o.Status() {
		case Broken:
			c.Error, suite.Errors = problem, suite.Errors+1
		case Failed, Unknown:
			c.Failure, suite.Failures = problem, suite.Failures+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	if r.Err != nil {
		problem := &junitProblem{Message: r.Err.Error(), Type: Broken.String(), Text: r.Err.Error()}
		suite.Cases = append(suite.Cases, junitCase{Name: r.File, Class: "gate", File: r.File, Time: seconds(0), Error: problem})
		suite.Errors++
	}
	if len(suite.Cases) == 0 { // Jenkins fails a report with no test
		suite.Cases = []junitCase{{Name: "shard " + r.Shard.String() + " has no checks", Class: "gate", File: r.File, Time: seconds(0)}}
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(junitSuites{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
