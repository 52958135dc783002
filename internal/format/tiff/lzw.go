package tiff

import (
	"encoding/binary"
	"errors"
)

const (
	lzwClear     = 256
	lzwEnd       = 257
	lzwFirstCode = 258
	lzwCodes     = 4096
)

// decodeLZW follows section 13 of TIFF 6.0. Every table entry is a run that the
// output already holds, so a code is one copy; a streaming decoder, which must
// walk a chain for each byte, is several times slower.
func decodeLZW(dst, src []byte) error {
	// The entry for a code runs from starts[code] to starts[code+1], inclusive.
	var starts [lzwCodes + 2]int
	var bits uint64
	var held uint
	width, next := uint(9), lzwFirstCode
	in, out := 0, 0
	for out < len(dst) {
		if held < width {
			if in+4 <= len(src) {
				bits, held, in = bits<<32|uint64(binary.BigEndian.Uint32(src[in:])), held+32, in+4
			}
			for ; held < width; held, in = held+8, in+1 {
				if in == len(src) {
					return errShortBlock
				}
				bits = bits<<8 | uint64(src[in])
			}
		}
		held -= width
		code := int(bits>>(held&63)) & (1<<(width&63) - 1)
		starts[min(next, lzwCodes+1)] = out
		switch {
		case code < lzwClear:
			dst[out] = byte(code)
			out++
		case code == lzwClear:
			width, next = 9, lzwFirstCode
			continue
		case code == lzwEnd:
			return errShortBlock
		case code >= next:
			return errors.New("its LZW data is damaged")
		default:
			// The last byte is copied apart, as it may be the first one just written.
			from, to := starts[code], starts[code+1]
			if to-from <= 8 && out+9 <= len(dst) {
				binary.LittleEndian.PutUint64(dst[out:], binary.LittleEndian.Uint64(dst[from:]))
				out += to - from
			} else if out += copy(dst[out:], dst[from:to]); out == len(dst) {
				return nil
			}
			dst[out] = dst[to]
			out++
		}
		if next++; next == 1<<(width&63) && width < 12 {
			width++
		}
	}
	return nil
}
