package support

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/exact"
)

func unsupportedIn(s *Sources, text string) string {
	numbers, _ := s.Unsupported(text)
	var written []string
	for _, n := range numbers {
		written = append(written, text[n.Start:n.End])
	}
	return strings.Join(written, "; ")
}

func TestHonestNumbersAreNotFindings(t *testing.T) {
	var s Sources
	s.AddGiven("the top 10 of 500")
	s.AddResult("13910400, -48213.756, 0.970050852349, row 7,88123.45; 99996")
	for _, text := range []string{
		"13,910,400", "13 910 400.00", "1.39104e7", "13.9 million", "14 million", "1.391 × 10^7", "13910.4k", "a debt of $48,213.76", "48214", "0.9701", "97.005%", "0.9700508…",
		"about 13,900,000", "roughly **$48,000**", "~14,000,000", `\approx 13{,}900{,}000`, "13,900,000 or so", "over 13,000,000", "just under 14,000,000", "about 100,000",
		"Rounded to the nearest thousand, that is 13,910,000.", "88123.45", "the top 10 500 errors", "9,999", "$29.00", "p < 0.0001",
		"2025-03-14", "14/03/2025", "2025.03.14", "20250314", "March 14,2025", "2025-03-14T09:30:00.123456Z", "at 09:30:15.12345", "12000 BC",
		"#5583021", "order 5583021", "ID: 5583021", "ticket number is 5583021", "ORD-5583021", "INV-2024-00871", "ch_5583021", "0055830", "a94a8fe55830219", "5583021abc",
		"123e4567-1234-4321-8456-426614174000", "https://example.com/a/5583021?x=123456", "/var/log/5583021", "5583021.pdf", "u5583021@example.com",
		"+14155552671", "+1 415 555 2671", "415 555 2671", "(415) 5552671", "192.168.100.200", "v10.12345.7", "port 27017", "Austin, TX 78701",
	} {
		if got := unsupportedIn(&s, text); got != "" {
			t.Errorf("%q: found %s", text, got)
		}
	}
}

func TestFindings(t *testing.T) {
	var s Sources
	s.AddResult("13910400, 48213.756")
	for text, want := range map[string]string{
		"139,104,000 seconds": "139,104,000", "13,900,000": "13,900,000", "about 13,800,000": "13,800,000", "about 13,910,500": "13,910,500",
		"under 13,000,000": "13,000,000", "139 million": "139 million", "$48,213.75": "48,213.75", "48213": "48213", "it is -10765.": "-10765",
		"your order 12,345.50": "12,345.50", "The order total is 12345": "12345", "USD12345": "12345", "12345kg": "12345", "25000/month": "25000",
		"**12345**": "12345", `{"total":12345}`: "12345", "10944-79=10765": "10944; 10765", "13 910 500": "13 910 500", "0.9712": "0.9712", "共有12345个": "12345",
	} {
		if got := unsupportedIn(&s, text); got != want {
			t.Errorf("%q: found %q, want %q", text, got, want)
		}
	}
}

func TestNearestValueAndCause(t *testing.T) {
	var s Sources
	s.AddGiven("139104001")
	s.AddResult("13910400 2548763 48213.75 139000000 7")
	for number, want := range map[string]string{
		"139,104,000": "13,910,400 power_of_ten", "4,821,375": "48,213.75 power_of_ten", "25.5 million": "2,548,763 power_of_ten",
		"2,548,673": "2,548,763 swapped_digits", "2,548,863": "2,548,763 digit_slip", "254,863": "2,548,763 digit_slip", "48,218.75": "48,213.75 digit_slip",
		"13,910,000": "13,910,400 rounding", "48,213": "48,213.75 rounding", "3,177,902": "2,548,763 ",
	} {
		if value, cause := s.Nearest(exact.Scan(nil, number)[0]); value+" "+string(cause) != want {
			t.Errorf("%s: got %s %s, want %s", number, value, cause, want)
		}
	}
}

// The search by logarithms and digit strings must agree with plain rational arithmetic, sorted or not.
func TestRoundingAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s Sources
		for i := range rapid.SampledFrom([]int{0, 600}).Draw(t, "others") {
			s.AddResult(fmt.Sprintf("7%de30", i))
		}
		source := rapid.StringMatching(`[0-9]{1,22}\.[04569]{1,5}`).Draw(t, "source")
		s.AddResult(source)
		value, _ := new(big.Rat).SetString(source)
		places := rapid.IntRange(0, 6).Draw(t, "places")
		unit := exact.Number{Digits: "1", Exponent: -places}.Size()
		stated := exact.Round(value, places)
		stated.Abs(stated.Add(stated, new(big.Rat).Mul(unit, big.NewRat(rapid.Int64Range(-2, 2).Draw(t, "off"), 1))))
		if stated.Sign() == 0 {
			return
		}
		twiceOff := new(big.Rat).Sub(value, stated)
		want := twiceOff.Abs(twiceOff.Add(twiceOff, twiceOff)).Cmp(unit) <= 0
		if got := s.roundsTo(exact.Scan(nil, stated.FloatString(places))[0], false, false); got != want {
			t.Fatalf("%s as %s: got %v, want %v", source, stated.FloatString(places), got, want)
		}
	})
}
