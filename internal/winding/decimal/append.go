package decimal

import (
	"math"
	"strconv"
)

// Append writes the shortest text that reads back as v. A whole number keeps
// its ".0", as in Python, so that a column's type does not depend on its values.
func Append(text []byte, v float64) []byte {
	size := math.Abs(v)
	if thousandths := int64(size*1000 + 0.5); size < 1e12 && float64(thousandths)/1000 == size {
		if math.Signbit(v) {
			text = append(text, '-')
		}
		part := thousandths % 1000
		text = append(strconv.AppendInt(text, thousandths/1000, 10), '.', byte('0'+part/100), byte('0'+part/10%10), byte('0'+part%10))
		for range 2 {
			if text[len(text)-1] == '0' {
				text = text[:len(text)-1]
			}
		}
		return text
	}
	if size < 1e-4 || size >= 1e12 {
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}
