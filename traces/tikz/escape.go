package tikz

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mcheck/traces/internal/picture"
)

// escape returns LaTeX that prints text with the fonts that every installation has.
func escape(text string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(text) {
		if command, ok := spell(r); ok {
			b.WriteString(command)
		} else {
			fmt.Fprintf(&b, `\mcheckchar{%04X}{%c}`, r, r)
		}
	}
	return b.String()
}

// advance gives the width in ems of what escape makes of a character.
func advance(r rune) float64 {
	if strings.ContainsRune(`=+<>`, r) {
		return 0.82
	}
	if strings.ContainsRune(`{}"\^~*/`, r) {
		return 0.54
	}
	if r > unicode.MaxASCII {
		if _, ok := spell(r); !ok {
			return 4.7
		}
	}
	return picture.Advance(r)
}

// spell returns the LaTeX for a character, if those fonts have it.
func spell(r rune) (string, bool) {
	switch {
	case strings.ContainsRune(`#$%&`, r):
		return `\` + string(r), true
	case r == '{' || r == '}':
		return `$\` + string(r) + "${}", true
	case strings.ContainsRune("[]-'`!?:;,", r): // brackets, ligatures and babel's shorthands
		return "{" + string(r) + "}", true
	case strings.ContainsRune(`<>|`, r):
		return "$" + string(r) + "${}", true
	case strings.ContainsRune(`\~^_"`, r): // only the typewriter font has these as characters
		return fmt.Sprintf(`\mcheckascii{%d}`, r), true
	case r <= unicode.MaxASCII:
		return string(r), true
	}
	if name := lookUp(mathSigns, r); name != "" {
		return "$" + name + "${}", true
	}
	if name := lookUp(textSigns, r); name != "" {
		return "{" + name + "}", true
	}
	if slot := slices.Index([]rune(cyrillic), r); slot >= 0 {
		return fmt.Sprintf(`\mcheckcyrillic{%d}`, slot), true
	}
	return accented(r)
}

func accented(r rune) (string, bool) {
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) != 2 || parts[0] > unicode.MaxASCII || !unicode.IsLetter(parts[0]) {
		return "", false
	}
	accent := lookUp(accents, parts[1])
	return accent + "{" + string(parts[0]) + "}", accent != ""
}

// lookUp finds a character in a table of words, each a character and its spelling.
func lookUp(table string, r rune) string {
	_, rest, _ := strings.Cut(table, " "+string(r))
	spelling, _, _ := strings.Cut(rest, " ")
	return spelling
}

const (
	mathSigns = ` →\rightarrow ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇔\Leftrightarrow ¬\neg ∧\wedge ∨\vee ≤\leq ≥\geq ≠\neq` +
		` ∈\in ∅\emptyset ∞\infty ×\times ·\cdot −- ±\pm ∀\forall ∃\exists ⊤\top ⊥\bot ◇\diamondsuit ∪\cup ∩\cap ⊆\subseteq` +
		` α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi` +
		` ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega` +
		` ά\acute\alpha έ\acute\varepsilon ή\acute\eta ί\acute\iota ό\acute{o} ύ\acute\upsilon ώ\acute\omega` +
		` Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega`
	textSigns = ` …\dots –-- —--- ‘\textquoteleft ’\textquoteright “\textquotedblleft ”\textquotedblright` +
		` ß\ss æ\ae Æ\AE œ\oe Œ\OE ø\o Ø\O ł\l Ł\L ı\i ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX`
	accents = " \u0300\\` \u0301\\' \u0302\\^ \u0303\\~ \u0304\\= \u0306\\u \u0307\\. \u0308\\\" \u030a\\r \u030b\\H \u030c\\v \u0323\\d \u0327\\c"

	// cyrillic lists the letters of the AMS's Cyrillic fonts, by slot.
	cyrillic = "ЊЉЏЭІЄЂЋњљџэієђћ" + "ЮЖЙЁѴѲЅЯюжйёѵѳѕя" + "................" + "................" +
		".АБЦДЕФГХИЈКЛМНО" + "ПЧРСТУВЩШЫЗ...ЬЪ" + ".абцдефгхијклмно" + "пчрстувщшыз...ьъ"
)
