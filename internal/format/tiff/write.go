package tiff

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// Encode writes a float32 grid as one uncompressed strip, which every reader of
// tifxyz meshes accepts.
func Encode(w io.Writer, width, height int, pixels []float32) error {
	const typeShort, typeLong, entries = 3, 4, 10
	const dataOffset = 8 + 2 + entries*12 + 4 + 2 // two bytes of padding align the samples
	if width < 1 || height < 1 || width*height != len(pixels) || int64(len(pixels)) > (math.MaxUint32-dataOffset)/4 {
		return fmt.Errorf("cannot write %d samples as a TIFF of %d by %d pixels", len(pixels), width, height)
	}
	order := binary.LittleEndian
	header := order.AppendUint16([]byte{'I', 'I', magicClassic, 0, 8, 0, 0, 0}, entries)
	for _, field := range [entries][3]int{
		{tagWidth, typeLong, width},
		{tagHeight, typeLong, height},
		{tagBitsPerSample, typeShort, 32},
		{tagCompression, typeShort, compressionNone},
		{tagPhotometric, typeShort, 1},
		{tagStripOffsets, typeLong, dataOffset},
		{tagSamplesPerPixel, typeShort, 1},
		{tagRowsPerStrip, typeLong, height},
		{tagStripByteCounts, typeLong, 4 * len(pixels)},
		{tagSampleFormat, typeShort, formatFloat},
	} {
		header = order.AppendUint16(order.AppendUint16(header, uint16(field[0])), uint16(field[1]))
		header = order.AppendUint32(order.AppendUint32(header, 1), uint32(field[2]))
	}
	// The buffer keeps the first error for Flush.
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.Write(append(header, make([]byte, dataOffset-len(header))...))
	for _, v := range pixels {
		_, _ = out.Write(order.AppendUint32(out.AvailableBuffer(), math.Float32bits(v)))
	}
	return out.Flush()
}
