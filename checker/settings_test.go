package checker_test

import (
	"errors"
	"fmt"
	"testing"

	"mcheck/checker"
)

// configured returns what a model with every kind of setting is given.
func configured(values map[string]string) (got string, in *checker.Instance, err error) {
	in, err = checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		n := s.Int("n", 3, 2, 12, "processes")
		starter, started := s.IntOrNone("starter", 0, n-1, "who begins")
		rule := s.Choice("rule", "how ties end", "lowest-id", "coin")
		eager := s.Bool("eager", true, "whether to hurry")
		quorum := s.Int("quorum", 3, 1, n, "votes needed")
		if rule == "coin" && !eager {
			s.Refuse("rule", "a coin needs eager=yes")
		}
		s.Exclude("losses", "0", "it sends no messages")
		got = fmt.Sprintln(n, starter, started, rule, eager, quorum, s.Int("n", 3, 2, 12, "asked again"))
		return drawn()
	}}.Configure(values)
	return got, in, err
}

func TestSettingsAreReadAsPeopleTypeThem(t *testing.T) {
	for wanted, spellings := range map[string][]map[string]string{
		"3 0 false lowest-id true 3 3\n":   {nil, {"rule": "Lowest_ID"}, {"eager": "on"}, {"eager": "TRUE"}, {"starter": "None"}, {"losses": "0"}},
		"10 0 false lowest-id true 3 10\n": {{"n": "10"}, {" N ": " 010 "}, {"n": "+10"}},
		"3 2 true lowest-id false 3 3\n":   {{"starter": "2", "eager": "no"}, {"starter": "2", "eager": "false"}},
	} {
		for _, values := range spellings {
			if got, _, err := configured(values); got != wanted || err != nil {
				t.Errorf("%q gives %q, %v; want %q", values, got, err, wanted)
			}
		}
	}
}

func TestAnInstanceListsItsSettingsInTheirUsualSpelling(t *testing.T) {
	_, in, err := configured(map[string]string{"N": "04", "eager": "off"})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for _, s := range in.Settings {
		got += fmt.Sprintf("%s=%s (%s of %s) ", s.Name, s.Value, s.Default, s.Allowed())
	}
	want(t, got, "n=4 (3 of 2..12) starter=none (none of none|0..3) rule=lowest-id (lowest-id of lowest-id|coin) "+
		"eager=no (yes of yes|no) quorum=3 (3 of 1..4) ")
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for problem, values := range map[string]map[string]string{
		"n=13: must be a whole number from 2 to 12": {"n": "13"},
		"n=-1: must be":                   {"n": "-1"},
		"n=2.5: must be":                  {"n": "2.5"},
		"n=: must be":                     {"n": ""},
		"n=99999999999999999999: must be": {"n": "99999999999999999999"},
		`n=\x1b[2J: must be`:              {"n": "\x1b[2J"},
		"starter=3: must be none or a whole number from 0 to 2": {"starter": "3"},
		`did you mean "coin"?`:                             {"rule": "con"},
		"eager=1: must be yes or no":                       {"eager": "1"},
		"3 is its default, so set it too":                  {"n": "2"},
		"rule=coin: a coin needs eager=yes":                {"rule": "coin", "eager": "no"},
		"losses=1: this model cannot have it: it sends no": {"losses": "1"},
		`unknown setting "qorum"; did you mean "quorum"?`:  {"qorum": "2"},
		`"n" is given twice`:                               {"n": "3", "N": "4"},
	} {
		_, in, err := configured(values)
		if _, blamesModel := errors.AsType[*checker.ModelError](err); in != nil || blamesModel {
			t.Errorf("%q gives %v, %v", values, in, err)
		}
		wantText(t, err, problem)
	}
}

func TestASettingDeclaredInTwoWaysIsTheModelsMistake(t *testing.T) {
	wantText(t, mistake(t, func(s *checker.Settings) checker.Checkable {
		s.Int("n", 1, 1, 2, "")
		s.Bool("N", true, "")
		return drawn()
	}, checker.Options{}), `declares the setting "N" twice`, "settings_test.go")
}
