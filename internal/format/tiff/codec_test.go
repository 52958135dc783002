package tiff

import (
	"bytes"
	"testing"
)

func FuzzCodecs(f *testing.F) {
	f.Add([]byte{0x80, 0x01, 0xe0, 0x40, 0x80, 0x44, 0x08, 0x0c, 0x06, 0x80, 0x80})
	f.Fuzz(func(t *testing.T, packed []byte) {
		for _, decode := range []func(dst, src []byte) error{decodeLZW, decodePackBits} {
			// The first bytes must not depend on how many more are asked for.
			short, long := make([]byte, 5), make([]byte, 200)
			if decode(long, packed) == nil && (decode(short, packed) != nil || !bytes.Equal(short, long[:5])) {
				t.Errorf("got %v, then %v", short, long[:5])
			}
		}
	})
}
