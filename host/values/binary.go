package values

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// A binary value starts with 'b', the version, the rank and a type name that is
// padded on the left to four bytes. A u64 for each dimension follows.
const (
	binaryVersion = 2
	headerBytes   = 7
	maxRank       = 255
)

// atBinary tells a header from a word that starts with 'b' by its version byte.
func (r *Reader) atBinary() bool {
	return r.peek() == 'b' && r.at+1 < len(r.data) && r.data[r.at+1] < '\t'
}

func (r *Reader) readBinary() (Value, error) {
	start, rest := r.at, r.data[r.at:]
	if rest[1] != binaryVersion {
		return Value{}, r.errorAt(start, "a binary value has format version %d, and only version %d can be read", rest[1], binaryVersion)
	}
	if len(rest) < headerBytes || len(rest) < headerBytes+8*int(rest[2]) {
		return Value{}, r.errorAt(start, "the input ends inside the header of a binary value")
	}
	elem, ok := elemNamed(strings.TrimLeft(string(rest[3:headerBytes]), " "))
	if !ok {
		return Value{}, r.errorAt(start, "a binary value has the unknown type %q", rest[3:headerBytes])
	}
	v := Value{Elem: elem}
	rank, rest := int(rest[2]), rest[headerBytes:]
	for range rank {
		v.Shape = append(v.Shape, int64(binary.LittleEndian.Uint64(rest)))
		rest = rest[8:]
	}
	size, ok := Bytes(elem, v.Shape)
	if !ok {
		return Value{}, r.errorAt(start, "a binary value claims an impossible size")
	}
	if size > int64(len(rest)) {
		return Value{}, r.errorAt(start, "a binary %s needs %d bytes, but the input ends after %d", v.Describe(), size, len(rest))
	}
	v.Data = rest[:size:size]
	if elem == prim.Bool && slices.ContainsFunc(v.Data, func(b byte) bool { return b > 1 }) {
		return Value{}, r.errorAt(start, "a binary bool is neither 0 nor 1")
	}
	r.at = len(r.data) - len(rest) + int(size)
	r.binary = append(r.binary, [2]int{start, r.at})
	return v, nil
}

// elemNamed finds the types that have a notation.
func elemNamed(name string) (prim.Type, bool) {
	t, ok := prim.TypeNamed(name)
	return t, ok && t != prim.Unit
}

// WriteBinary writes v in the binary notation. A failure shows when w is flushed.
func WriteBinary(w *bufio.Writer, v Value) {
	header := fmt.Appendf([]byte{'b', binaryVersion, byte(len(v.Shape))}, "%4s", v.Elem)
	for _, size := range v.Shape {
		header = binary.LittleEndian.AppendUint64(header, uint64(size))
	}
	_, _ = w.Write(header)
	_, _ = w.Write(v.Data)
}
