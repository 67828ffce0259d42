package ltl

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcheck/internal/base/atoms"
	"mcheck/internal/base/lazy"
)

// Kinds of token other than the operators of a [Formula].
const (
	tokenXor = OpLeadsTo + 1 + iota
	tokenXnor
	tokenStrongRelease
	tokenPast // an operator that looks at earlier states
	tokenOpen
	tokenClose
	tokenBounds  // [2..5], after F, G or X
	tokenWrapper // punctuation of the declaration around a formula
	tokenWord    // an operator or a predicate, depending on where it stands
	tokenEnd
)

// prefixLetters are the operators that may be run together, as in GF.
const prefixLetters = "GFX"

type token struct {
	kind        Op
	text        string
	offset, end int // in bytes
	column      int // in characters, from 1
}

// signs lists each sign before any other that it begins with.
var signs = [...]struct {
	kind      Op
	spellings string
}{
	{OpLeadsTo, `~> ↝ ⇝ ⤳ ⟿ \leadsto \rightsquigarrow`},
	{OpIff, `<-> <--> <=> <==> ↔ ⇔ ⟷ ⟺ ≡ \equiv \iff \leftrightarrow \Leftrightarrow`},
	{OpImplies, `-> --> => ==> → ⇒ ⟶ ⟹ ⊃ \to \rightarrow \Rightarrow \implies`},
	{OpAnd, `&& & /\ * ∧ ⋀ \land \wedge`},
	{OpOr, `|| | \/ + ∨ ⋁ \lor \vee`},
	{tokenXor, `^ ⊕ ⊻ \oplus`},
	{OpNot, `! ~ ¬ \lnot \neg`},
	{OpAlways, `[] □ ◻ ☐ ⬜ \Box \square`},
	{OpEventually, `<> ◇ ◊ ⋄ ♢ ⬦ \Diamond \diamond \lozenge`},
	{OpNext, `○ ◯ ⚪ \bigcirc`},
	{OpTrue, `⊤ \top`},
	{OpFalse, `⊥ \bot`},
	{tokenPast, "⊖ ⊟ ■ ◆ ⧫ ●"},
	{tokenOpen, "("},
	{tokenClose, ")"},
	{tokenWrapper, "{ } ; := == ≜"},
}

// letters are the operators that are one capital, and names those that are a word in any case.
var (
	letters = map[string]Op{
		"G": OpAlways, "F": OpEventually, "X": OpNext,
		"U": OpUntil, "W": OpWeakUntil, "R": OpRelease, "V": OpRelease, "M": tokenStrongRelease,
	}
	names = map[string]Op{
		"false": OpFalse, "ff": OpFalse, "0": OpFalse, "true": OpTrue, "tt": OpTrue, "1": OpTrue,
		"not": OpNot, "and": OpAnd, "or": OpOr, "xor": tokenXor, "xnor": tokenXnor,
		"implies": OpImplies, "iff": OpIff, "equivalent": OpIff, "leadsto": OpLeadsTo,
		"next": OpNext, "always": OpAlways, "globally": OpAlways, "eventually": OpEventually, "finally": OpEventually,
		"until": OpUntil, "stronguntil": OpUntil, "weakuntil": OpWeakUntil, "release": OpRelease,
	}
)

// keyword returns the operator or constant that a word spells.
func keyword(word string) (Op, bool) {
	if op, ok := letters[word]; ok {
		return op, true
	}
	op, ok := names[strings.ToLower(word)]
	return op, ok && word != "FF" // FF is F F
}

var (
	comment   = lazy.Prefix(`(?s:/\*.*?\*/|\(\*.*?\*\))|(?:\\\*|--[ \t])[^\r\n]*|\$|\\[,;]`) // and TeX's spacing
	bounds    = lazy.Prefix(`\[\s*(?:!|(\d+)\s*(?:(\.\.|:|,)\s*(\d*)\$?)?\s*!?)\s*\]`)
	texLetter = lazy.Prefix(`\\(?:math[a-z]+|text[a-z]*|operatorname)\{([A-Z])\}`)
)

func (p *parser) scan() error {
	column := 1
	for offset := 0; offset < len(p.text); {
		rest := p.text[offset:]
		length := len(rest) - len(strings.TrimLeftFunc(rest, isBlank))
		if length == 0 && strings.ContainsRune(`/(\-$`, rune(rest[0])) {
			length = len(comment().FindString(rest))
		}
		if length == 0 {
			var t token
			t, length = first(rest)
			t.offset, t.end, t.column = offset, offset+length, column
			if length == 0 {
				return p.errorf(t, "%s", unexpected(rest))
			}
			p.tokens = append(p.tokens, t)
		}
		for _, r := range rest[:length] {
			if r == '\n' || r == '\r' {
				column = 1
			} else if !unicode.Is(unicode.Cf, r) {
				column++
			}
		}
		offset += length
	}
	return nil
}

// unexpected says what is wrong with text, which starts with no token.
func unexpected(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case strings.ContainsRune(`"'“‘`, r):
		return "this quoted name is not closed, or has a bad escape"
	case strings.HasPrefix(text, "-+->"):
		return "there is no operator -+->"
	case strings.HasPrefix(text, `\A `), strings.HasPrefix(text, `\E `), r == '∀', r == '∃':
		return "there are no quantifiers; join one formula for each value with && or ||"
	case r == '[':
		return `unexpected "["; group with parentheses, and put a name with brackets in quotes`
	}
	return fmt.Sprintf("unexpected %q", string(r))
}

// isBlank also skips the invisible characters that come with pasted text.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// first returns the token that text starts with and its length, or 0 if none.
func first(text string) (token, int) {
	if n := wordLength(text); n > 0 {
		if name, length := atoms.At(text); length > 0 {
			return token{kind: OpAtom, text: name}, length
		}
		return token{kind: tokenWord, text: text[:n]}, n
	}
	for _, sign := range signs {
		for spelling := range strings.SplitSeq(sign.spellings, " ") {
			after, found := strings.CutPrefix(text, spelling)
			if found && (len(spelling) <= 2 || spelling[0] != '\\' || wordLength(after) == 0) { // \top is not \to p
				return token{kind: sign.kind, text: spelling}, len(spelling)
			}
		}
	}
	if m := bounds().FindString(text); m != "" {
		return token{kind: tokenBounds, text: m}, len(m)
	}
	if m := texLetter().FindStringSubmatch(text); m != nil {
		return token{kind: tokenWord, text: m[1]}, len(m[0])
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
