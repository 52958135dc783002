package exact

import (
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"a 1,234.50, then 7.": "1,234.50=1234.5 7=7", "1,39,10,400": "1,39,10,400=13910400", "2.755.712,34": "2.755.712,34=2755712.34",
		"1,2,3": "1=1 2=2 3=3", "12345,23456,7": "12345=12345 23456=23456 7=7", "0,970": "0,970=0.97", "1.234": "1.234=1.234", "is .5": ".5=0.5",
		"3-8 = -5": "3=3 8=8 -5=-5", "3 -8": "3=3 8=8", "A-7, −$2": "7=7 −$2=-2", "2024 100": "2024=2024 100=100",
		"1.3e+3 2e": "1.3e+3=1300 2=2", "3.2×10⁻²": "3.2×10⁻²=0.032", "2 x 100": "2=2 100=100", "13.9 Million": "13.9 Million=13900000", "1e999999": "1=1 999999=999999",
	} {
		var got []string
		for _, n := range Scan(nil, text) {
			value, _ := Format(n.Value())
			got = append(got, text[n.Start:n.End]+"="+strings.ReplaceAll(value, ",", ""))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestUnitFactors(t *testing.T) {
	for value, want := range map[string]bool{"86400": true, "604800": true, "31536000": true, "1609.344": true, "43560": true, "1048576": true, "25170": false, "86401": false} {
		if got := IsUnitFactor(rat(value)); got != want {
			t.Errorf("%s: got %v, want %v", value, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`-$1,234.5e3 and 13 910 400, 9{,}500 \times 10^{6} or 1,39,10,400 million`)
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		for _, n := range Scan(nil, text) {
			if n.Start < at || n.End <= n.Start || n.End > len(text) || strings.Trim(n.Digits, "0123456789") != "" || n.Size().Cmp(n.Trimmed().Size()) != 0 {
				t.Fatalf("bad number %+v after byte %d", n, at)
			}
			at = n.End
		}
	})
}
