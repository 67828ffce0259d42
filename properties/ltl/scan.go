package ltl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens that are not operators.
const (
	tokenOpen = OpLeadsTo + 1 + iota
	tokenClose
	tokenWord // an operator or a predicate, depending on where it stands
	tokenEnd
)

// prefixLetters are the operators that may be run together, as in GF.
const prefixLetters = "GFX"

type token struct {
	kind   Op
	text   string
	offset int
}

// signs lists each sign before any other that it begins with.
var signs = [...]struct {
	kind      Op
	spellings string
}{
	{OpLeadsTo, "~> ↝ ⇝ ⤳ ⟿"},
	{OpIff, "<-> <=> ↔ ⇔ ⟷ ⟺ ≡"},
	{OpImplies, "-> => → ⇒ ⟶ ⟹ ⊃"},
	{OpAnd, `&& & /\ ∧ ⋀`},
	{OpOr, `|| | \/ ∨ ⋁`},
	{OpNot, "! ~ ¬"},
	{OpAlways, "[] □ ◻ ☐ ⬜"},
	{OpEventually, "<> ◇ ◊ ⋄ ♢ ⬦"},
	{OpNext, "○ ◯ ⚪"},
	{OpTrue, "⊤"},
	{OpFalse, "⊥"},
	{tokenOpen, "("},
	{tokenClose, ")"},
}

// keyword returns the operator or constant that a word spells.
func keyword(word string) (Op, bool) {
	switch word {
	case "G":
		return OpAlways, true
	case "F":
		return OpEventually, true
	case "X":
		return OpNext, true
	case "U":
		return OpUntil, true
	case "W":
		return OpWeakUntil, true
	case "R", "V":
		return OpRelease, true
	}
	names := [...]string{
		OpFalse: "false", OpTrue: "true", OpNot: "not", OpAnd: "and", OpOr: "or", OpImplies: "implies", OpIff: "iff",
		OpNext: "next", OpAlways: "always", OpEventually: "eventually", OpUntil: "until", OpRelease: "release",
	}
	for op, name := range names {
		if name != "" && strings.EqualFold(word, name) {
			return Op(op), true
		}
	}
	return 0, false
}

func (p *parser) scan() error {
	for offset := 0; ; {
		rest := strings.TrimLeftFunc(p.text[offset:], isBlank)
		offset = len(p.text) - len(rest)
		if rest == "" {
			p.tokens = append(p.tokens, token{tokenEnd, "", len(strings.TrimRightFunc(p.text, isBlank))})
			return nil
		}
		t, length := first(rest)
		t.offset = offset
		if length == 0 {
			if r, _ := utf8.DecodeRuneInString(rest); !strings.ContainsRune(`"'“‘`, r) {
				return p.errorf(t, "unexpected %q", string(r))
			}
			return p.errorf(t, "this quoted name is not closed, or has a bad escape")
		}
		p.tokens = append(p.tokens, t)
		offset += length
	}
}

// isBlank also skips the invisible characters that come with pasted text.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// first returns the token that text starts with and its length, or 0 if none.
func first(text string) (token, int) {
	if n := wordLength(text); n > 0 {
		return token{kind: tokenWord, text: text[:n]}, n
	}
	for _, sign := range signs {
		for spelling := range strings.SplitSeq(sign.spellings, " ") {
			if strings.HasPrefix(text, spelling) {
				return token{kind: sign.kind, text: spelling}, len(spelling)
			}
		}
	}
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		name, _ := strconv.Unquote(quoted)
		return token{kind: OpAtom, text: name}, len(quoted)
	}
	for _, quotes := range [...][2]string{{"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if rest, ok := strings.CutPrefix(text, quotes[0]); ok {
			if name, after, ok := strings.Cut(rest, quotes[1]); ok {
				return token{kind: OpAtom, text: name}, len(text) - len(after)
			}
		}
	}
	return token{}, 0
}

// wordLength measures the word that text starts with. Punctuation belongs to a
// word only between two of its letters, so a-holds->b is two words and an arrow.
func wordLength(text string) int {
	isLetter := func(r rune) bool {
		return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !isBlank(r)
	}
	length := 0
	for i, r := range text {
		switch {
		case isLetter(r):
			length = i + utf8.RuneLen(r)
		case i == 0 || i > length || !strings.ContainsRune("-.=:@", r):
			return length
		}
	}
	return length
}
