package tiff

import (
	"encoding/binary"
	"math"
	"slices"
)

// storeRow decodes one row of a block into dst, which may be narrower than the block.
func storeRow[T float32 | float64](l *layout, dst []T, row []byte) {
	switch {
	case l.bits == 1:
		for x := range dst {
			bit := x * l.interleaved
			dst[x] = T(row[bit/8] >> (7 - bit%8) & 1)
		}
	case l.predictor == predictorFloat:
		storeBytePlanes(l, dst, row)
	case l.bits == 32 && l.format == formatFloat && l.interleaved == 1 && !l.bigEndian:
		storeFloat32(dst, row, l.predictor == predictorHorizontal)
	default:
		storeAny(l, dst, row)
	}
}

// storeFloat32 is storeAny for the encoding of nearly every mesh.
func storeFloat32[T float32 | float64](dst []T, row []byte, differenced bool) {
	var bits, carried uint32
	if differenced {
		carried = math.MaxUint32
	}
	for x := range dst {
		bits = bits&carried + binary.LittleEndian.Uint32(row[4*x:4*x+4])
		dst[x] = T(math.Float32frombits(bits))
	}
}

// storeAny undoes the horizontal predictor on the bits of a float as on an
// integer, as libtiff does.
func storeAny[T float32 | float64](l *layout, dst []T, row []byte) {
	size, spare := l.bits/8, 64-l.bits
	var bits uint64
	for x := range dst {
		var word [8]byte
		copy(word[:size], row[x*size*l.interleaved:])
		if l.bigEndian {
			slices.Reverse(word[:size])
		}
		if l.predictor != predictorHorizontal {
			bits = 0
		}
		bits += binary.LittleEndian.Uint64(word[:])
		switch {
		case l.format == formatUnsigned:
			dst[x] = T(bits << spare >> spare)
		case l.format == formatSigned:
			dst[x] = T(int64(bits<<spare) >> spare)
		case size == 4:
			dst[x] = T(math.Float32frombits(uint32(bits)))
		default:
			dst[x] = T(math.Float64frombits(bits))
		}
	}
}

// storeBytePlanes undoes the floating-point predictor: the row holds differences
// of all the most significant bytes, then of the next, whatever the file's order.
func storeBytePlanes[T float32 | float64](l *layout, dst []T, row []byte) {
	var sum byte
	for i, b := range row {
		sum += b
		row[i] = sum
	}
	w, n := l.blockWidth, len(dst)
	if l.bits == 32 {
		p0, p1, p2, p3 := row[:n], row[w:][:n], row[2*w:][:n], row[3*w:][:n]
		for x := range dst {
			dst[x] = T(math.Float32frombits(uint32(p0[x])<<24 | uint32(p1[x])<<16 | uint32(p2[x])<<8 | uint32(p3[x])))
		}
		return
	}
	for x := range dst {
		var bits uint64
		for plane := range 8 {
			bits = bits<<8 | uint64(row[plane*w+x])
		}
		dst[x] = T(math.Float64frombits(bits))
	}
}
