// Package units reads and writes counts, sizes and durations as people type them.
package units

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var errTooLarge = errors.New("is too large")

// Count reads a positive whole number, always in decimal: 5000, 5,000, 5_000, 5k, 2M or 1e6.
func Count(text string) (int, error) {
	number, unit := cut(strings.ToLower(strings.TrimSpace(text)))
	factor := map[string]int64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9}[unit]
	if power, err := strconv.Atoi(strings.TrimPrefix(unit, "e")); err == nil && unit[0] == 'e' && power >= 0 && power <= 18 {
		factor = int64(math.Pow10(power))
	}
	amount, ok := decimal(number)
	if !ok || factor == 0 || (unit == "" && strings.Contains(number, ".")) || !scale(amount, factor).IsInt() {
		return 0, errors.New("must be a whole number")
	}
	n, err := positive(amount)
	if n > math.MaxInt {
		return 0, errTooLarge
	}
	return int(n), err
}

// Size reads a positive number of bytes, such as 2GiB, 512MB or 1.5g. KB, MB,
// GB and TB are powers of 1000; the other units are powers of 1024.
func Size(text string) (int64, error) {
	number, unit := cut(strings.ToLower(strings.TrimSpace(text)))
	amount, ok := decimal(number)
	factor := bytesIn(unit)
	if !ok || (factor == 0 && amount.Sign() > 0) {
		return 0, errors.New("must be a size with its unit, such as 512MiB or 2GB")
	}
	return positive(scale(amount, factor))
}

func bytesIn(unit string) int64 {
	if unit == "b" {
		return 1
	}
	for i, prefix := range []string{"k", "m", "g", "t"} {
		switch unit {
		case prefix, prefix + "i", prefix + "ib":
			return 1 << (10 * (i + 1))
		case prefix + "b":
			return int64(math.Pow10(3 * (i + 1)))
		}
	}
	return 0
}

// Duration reads a positive time, such as 90s, 1h30m or "2 minutes". A bare number is seconds.
func Duration(text string) (time.Duration, error) {
	rest, total := strings.ToLower(strings.TrimSpace(text)), new(big.Rat)
	for first := true; first || rest != ""; first = false {
		number, tail := cut(rest)
		rest = strings.TrimLeftFunc(tail, unicode.IsLetter)
		unit := tail[:len(tail)-len(rest)]
		rest = strings.TrimSpace(rest)
		if first && tail == "" {
			unit = "s"
		}
		amount, ok := decimal(number)
		if !ok || lengthOf(unit) == 0 || (!first && amount.Sign() < 0) {
			return 0, errors.New("must be a time, such as 90s, 5m or 1h30m")
		}
		if amount.Sign() < 0 {
			total = amount
			break
		}
		total.Add(total, scale(amount, int64(lengthOf(unit))))
	}
	n, err := positive(total)
	return time.Duration(n), err
}

func lengthOf(unit string) time.Duration {
	switch unit {
	case "ns":
		return time.Nanosecond
	case "us", "µs":
		return time.Microsecond
	case "ms", "msec", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	}
	return 0
}

// cut splits text after the number that it starts with.
func cut(text string) (number, rest string) {
	rest = strings.TrimLeft(strings.TrimLeft(text, "+-"), "0123456789.,_")
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// decimal reads a number. A comma must set off thousands, since in "1,5" it may be a decimal sign.
func decimal(number string) (*big.Rat, bool) {
	whole, _, _ := strings.Cut(number, ".")
	groups := strings.Split(whole, ",")
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return nil, false
		}
	}
	plain := strings.Join(groups, "") + number[len(whole):]
	return new(big.Rat).SetString(strings.ReplaceAll(plain, "_", ""))
}

// scale multiplies amount in place.
func scale(amount *big.Rat, factor int64) *big.Rat {
	return amount.Mul(amount, new(big.Rat).SetInt64(factor))
}

func positive(amount *big.Rat) (int64, error) {
	switch n := new(big.Int).Quo(amount.Num(), amount.Denom()); {
	case n.Sign() <= 0:
		return 0, errors.New("must be more than 0")
	case !n.IsInt64():
		return 0, errTooLarge
	default:
		return n.Int64(), nil
	}
}

// ExactSize writes a size so that Size reads it back.
func ExactSize(bytes int64) string {
	for _, unit := range []string{"TiB", "TB", "GiB", "GB", "MiB", "MB", "KiB", "KB"} {
		if factor := bytesIn(strings.ToLower(unit)); bytes%factor == 0 {
			return strconv.FormatInt(bytes/factor, 10) + unit
		}
	}
	return strconv.FormatInt(bytes, 10) + "B"
}

// RoughSize writes a size for a reader.
func RoughSize(bytes int64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%d MiB", (bytes+1<<19)>>20)
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}

// RoughTime writes a duration for a reader.
func RoughTime(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%d h %d min", d/time.Hour, d%time.Hour/time.Minute)
}
