package marshal

import (
	"encoding/binary"
	"slices"
)

// A pixel is a record of four bytes. Taking those one by one would be several times as slow
// as a plain copy, so eight pixels at a time are transposed in four words.

// arePixels reports whether a run of the record is pixels that follow each other.
func (n *node) arePixels(r run) bool {
	return r.stride == 4 && len(n.parts) == 4 && !slices.ContainsFunc(n.parts, func(part *node) bool { return part.size != 1 })
}

// exchange swaps the bits of b that a mask selects with those of a that are so much higher.
func exchange(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differing := (a>>shift ^ b) & mask
	return a ^ differing<<shift, b ^ differing
}

const evenBytes, evenPairs, lowHalf = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0xffffffff

// separate copies each byte of each pixel to the channel for its offset.
func separate(channels *[4][]byte, pixels []byte) {
	order, i := binary.LittleEndian, 0
	for ; len(pixels) >= 32; pixels, i = pixels[32:], i+8 {
		a, b := exchange(order.Uint64(pixels), order.Uint64(pixels[8:]), 16, evenPairs)
		c, d := exchange(order.Uint64(pixels[16:]), order.Uint64(pixels[24:]), 16, evenPairs)
		a, c = exchange(a, c, 32, lowHalf)
		b, d = exchange(b, d, 32, lowHalf)
		a, c = exchange(a, c, 8, evenBytes)
		b, d = exchange(b, d, 8, evenBytes)
		order.PutUint64(channels[0][i:i+8], a)
		order.PutUint64(channels[1][i:i+8], c)
		order.PutUint64(channels[2][i:i+8], b)
		order.PutUint64(channels[3][i:i+8], d)
	}
	for at, value := range pixels {
		channels[at%4][i+at/4] = value
	}
}

// interleave is the inverse of separate.
func interleave(pixels []byte, channels *[4][]byte) {
	order, i := binary.LittleEndian, 0
	for ; len(pixels) >= 32; pixels, i = pixels[32:], i+8 {
		a, c := exchange(order.Uint64(channels[0][i:i+8]), order.Uint64(channels[1][i:i+8]), 8, evenBytes)
		b, d := exchange(order.Uint64(channels[2][i:i+8]), order.Uint64(channels[3][i:i+8]), 8, evenBytes)
		a, c = exchange(a, c, 32, lowHalf)
		b, d = exchange(b, d, 32, lowHalf)
		a, b = exchange(a, b, 16, evenPairs)
		c, d = exchange(c, d, 16, evenPairs)
		order.PutUint64(pixels, a)
		order.PutUint64(pixels[8:], b)
		order.PutUint64(pixels[16:], c)
		order.PutUint64(pixels[24:], d)
	}
	for at := range pixels {
		pixels[at] = channels[at%4][i+at/4]
	}
}
