package values

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A stored value is this mark, a version byte, the length of the body as a u64, the body,
// and the body's CRC-32. The body is the length of the type's name as a u32, the name,
// the fingerprint, and for each leaf a u64 for each dimension and then the elements.
// All is little-endian.
const (
	storedMark       = "\x00futhgo value"
	storedVersion    = 1
	storedHeader     = len(storedMark) + 1 + 8
	fingerprintBytes = 16
)

func fingerprint(t *imp.ValueType) []byte {
	sum := sha256.Sum256([]byte(imp.Structure(t)))
	return sum[:fingerprintBytes]
}

// StoredSize returns the length of the stored form of a t whose leaves have these shapes.
func StoredSize(t *imp.ValueType, shapes [][]int64) int {
	size := storedHeader + 4 + len(t.Text) + fingerprintBytes + 4
	for i, leaf := range LeafTypes(t) {
		data, _ := Bytes(leaf.Elem, shapes[i])
		size += 8*len(shapes[i]) + int(data)
	}
	return size
}

// Store returns the stored form of the value of type t that has these leaves. It can be
// restored on any backend, and by any program whose type has the same structure.
func Store(t *imp.ValueType, leaves []Value) []byte {
	shapes := make([][]int64, len(leaves))
	for i, leaf := range leaves {
		shapes[i] = leaf.Shape
	}
	size := StoredSize(t, shapes)
	data := append(append(make([]byte, 0, size), storedMark...), storedVersion)
	data = binary.LittleEndian.AppendUint64(data, uint64(size-storedHeader-4))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(t.Text)))
	data = append(append(data, t.Text...), fingerprint(t)...)
	for _, leaf := range leaves {
		for _, size := range leaf.Shape {
			data = binary.LittleEndian.AppendUint64(data, uint64(size))
		}
		data = append(data, leaf.Data...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[storedHeader:]))
}

// Restore is the inverse of Store. It checks the version, the type, the checksum, the
// sizes and the variants of sums. The leaves share their memory with data.
func Restore(t *imp.ValueType, data []byte) ([]Value, error) {
	leaves, rest, err := restore(t, data)
	if err == nil && len(rest) > 0 {
		return nil, fmt.Errorf("%d bytes follow the stored value", len(rest))
	}
	return leaves, err
}

// StoredPrefix returns the stored value that starts some memory of unknown length, of which
// first returns so many bytes. It reads all that it returns, and checks the checksum.
func StoredPrefix(first func(size int) []byte) ([]byte, error) {
	data := first(len(storedMark))
	if string(data) == storedMark {
		data = first(storedHeader)
		if length := binary.LittleEndian.Uint64(data[storedHeader-8:]); data[len(storedMark)] == storedVersion && length < math.MaxInt/2 {
			data = first(storedHeader + int(length) + 4)
		}
	}
	_, _, _, err := unwrap(data)
	return data, err
}

// unwrap returns the body from the fingerprint on, and what follows the stored value.
func unwrap(data []byte) (name string, body, rest []byte, err error) {
	switch {
	case !bytes.HasPrefix(data, []byte(storedMark)):
		return "", nil, nil, errors.New("this is not a value that a Futhark program has stored")
	case len(data) > len(storedMark) && data[len(storedMark)] != storedVersion:
		return "", nil, nil, fmt.Errorf("the stored value has format version %d, and only version %d can be read; use a later futhgo", data[len(storedMark)], storedVersion)
	case len(data) < storedHeader+4 || binary.LittleEndian.Uint64(data[storedHeader-8:]) > uint64(len(data)-storedHeader-4):
		return "", nil, nil, errors.New("the stored value is cut short")
	}
	end := storedHeader + int(binary.LittleEndian.Uint64(data[storedHeader-8:]))
	body = data[storedHeader:end]
	switch {
	case crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(data[end:]):
		return "", nil, nil, errors.New("the stored value is damaged: its checksum is wrong")
	case len(body) < 4 || int64(binary.LittleEndian.Uint32(body)) > int64(len(body)-4):
		return "", nil, nil, errMalformed
	}
	nameEnd := 4 + int(binary.LittleEndian.Uint32(body))
	return string(body[4:nameEnd]), body[nameEnd:], data[end+4:], nil
}

var errMalformed = errors.New("the stored value is malformed")

func restore(t *imp.ValueType, data []byte) (leaves []Value, rest []byte, err error) {
	name, body, rest, err := unwrap(data)
	switch body, sameType := bytes.CutPrefix(body, fingerprint(t)); {
	case err != nil:
	case sameType:
		leaves, err = restoreLeaves(t, body)
	case name == t.Text:
		err = fmt.Errorf("the value was stored by a program that defines %s otherwise", t.Text)
	default:
		err = fmt.Errorf("the stored value has type %.200q, not %q", name, t.Text)
	}
	return leaves, rest, err
}

func restoreLeaves(t *imp.ValueType, body []byte) (leaves []Value, err error) {
	var shapes [][]int64
	for _, leaf := range LeafTypes(t) {
		if len(body) < 8*leaf.Rank {
			return nil, errMalformed
		}
		v := Value{Elem: leaf.Elem}
		for range leaf.Rank {
			v.Shape, body = append(v.Shape, int64(binary.LittleEndian.Uint64(body))), body[8:]
		}
		size, ok := Bytes(v.Elem, v.Shape)
		if !ok || size > int64(len(body)) {
			return nil, errMalformed
		}
		v.Data, body = body[:size:size], body[size:]
		if v.Elem == prim.Bool && slices.ContainsFunc(v.Data, func(b byte) bool { return b > 1 }) {
			return nil, errMalformed
		}
		leaves, shapes = append(leaves, v), append(shapes, v.Shape)
	}
	if len(body) > 0 {
		return nil, errMalformed
	}
	if err := CheckShapes(t, shapes); err != nil {
		return nil, err
	}
	if _, err := checkTags(t, leaves); err != nil {
		return nil, err
	}
	return leaves, nil
}

// AtStored reports whether the next value is in the stored form.
func (r *Reader) AtStored() bool {
	r.skipBlanks()
	return bytes.HasPrefix(r.data[r.at:], []byte(storedMark))
}

// ReadLeaves returns the leaves of the next value, which has type t. It is in the stored
// form, or else written leaf by leaf, where a unit scalar takes no room.
func (r *Reader) ReadLeaves(t *imp.ValueType) (leaves []Value, err error) {
	stored := r.AtStored()
	start := r.at
	if stored && t.Kind != imp.Plain {
		leaves, rest, err := restore(t, r.data[start:])
		if err != nil {
			return nil, r.errorAt(start, "%v", err)
		}
		r.at = len(r.data) - len(rest)
		r.binary = append(r.binary, [2]int{start, r.at})
		return leaves, nil
	}
	for _, leaf := range LeafTypes(t) {
		v := Value{Elem: prim.Unit}
		if want := (Type{leaf.Elem, leaf.Rank}); want != v.Type() {
			if v, err = r.Read(want); err != nil {
				return nil, err
			}
		}
		leaves = append(leaves, v)
	}
	if _, err := checkTags(t, leaves); err != nil {
		return nil, r.errorAt(start, "%v", err)
	}
	return leaves, nil
}
