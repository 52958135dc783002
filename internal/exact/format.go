package exact

import (
	"math/big"
	"strings"
)

const (
	// cutPlaces is how much of a decimal that does not end is shown.
	cutPlaces = 12
	// longestDecimal is the most places written out in full.
	longestDecimal = 40
)

// Group puts commas between the thousands of a plain decimal such as "-1234.5".
func Group(plain string) string {
	digits, negative := strings.CutPrefix(plain, "-")
	whole, _, _ := strings.Cut(digits, ".")
	var b strings.Builder
	if negative {
		b.WriteByte('-')
	}
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			b.WriteByte(',')
		}
		b.WriteByte(whole[i])
	}
	return b.String() + digits[len(whole):]
}

// Format writes a value with its thousands grouped. One that does not end is
// cut: rounded to twelve decimals, or more if those would show too few digits.
func Format(r *big.Rat) (text string, cut bool) {
	places, ends := r.FloatPrec()
	if ends && places <= longestDecimal {
		return Group(r.FloatString(places)), false
	}
	leadingZeros := len(r.Denom().String()) - len(new(big.Int).Abs(r.Num()).String())
	return Fixed(r, max(cutPlaces, leadingZeros+cutPlaces/2)), true
}

// Fixed writes a value to so many decimal places, with its thousands grouped.
func Fixed(r *big.Rat, places int) string { return Group(Round(r, places).FloatString(places)) }
