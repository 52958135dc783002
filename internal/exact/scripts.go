package exact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// firstOtherDigitByte begins the Arabic-Indic digits, the first after ASCII's.
const firstOtherDigitByte = 0xd9

func startsWithOtherDigit(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(r)
}

var otherMarks = map[rune]byte{'．': '.', '٫': '.', '٬': ','}

// scanOtherScripts scans a text that has digits such as ４２ or ٤٢, by way of a copy in ASCII.
func scanOtherScripts(found []Number, text string, grouping bool) []Number {
	var folded strings.Builder
	// origin gives the place in the text of each byte of the copy.
	origin := make([]int, 0, len(text)+1)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		origin = append(origin, at)
		if unicode.IsDigit(r) {
			folded.WriteByte(asciiDigit(r))
		} else if mark, ok := otherMarks[r]; ok {
			folded.WriteByte(mark)
		} else {
			folded.WriteByte(text[at])
			size = 1
		}
		at += size
	}
	origin = append(origin, len(text))
	for _, n := range scan(nil, folded.String(), grouping) {
		n.Start, n.End = origin[n.Start], origin[n.End]
		found = append(found, n)
	}
	return found
}

// asciiDigit relies on Unicode's promise that digits come in whole runs from zero to nine.
func asciiDigit(r rune) byte {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + byte((r-first)%10)
}
