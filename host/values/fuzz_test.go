package values

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"runtime/metrics"
	"slices"
	"testing"
)

// inProportion fails if read allocates more than its input can justify, whatever that claims.
func inProportion(t *testing.T, input []byte, read func()) {
	total := func() uint64 { // runtime.ReadMemStats would stop the world for each input
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := total()
	read()
	if allocated := total() - before; allocated > 16<<20+256*uint64(len(input)) {
		t.Errorf("%d bytes of input cost %d", len(input), allocated)
	}
}

// readsBack reads values up to the first error, and then each again from both notations.
func readsBack(t *testing.T, input []byte) {
	var all []Value
	inProportion(t, input, func() {
		for r := NewReader(input); r.More(); {
			v, err := r.ReadAny()
			if err != nil {
				return
			}
			all = append(all, v)
		}
	})
	for _, v := range all {
		for _, write := range []func(*bufio.Writer, Value){WriteText, WriteBinary} {
			var written bytes.Buffer
			w := bufio.NewWriter(&written)
			write(w, v)
			_ = w.Flush()
			if again, err := NewReader(written.Bytes()).Read(v.Type()); err != nil || again.String() != v.String() {
				t.Errorf("%v reads back from %q as %v, %v", v, written.Bytes(), again, err)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte("-- é\r\n42 0xffu8 -0b1_0i64 1.5e3f16 0x1.8p1 -f32.inf f64.nan true"))
	f.Add([]byte(`[[1, 2], [3, 4],] "bytes" empty([0][9223372036854775807]f32) [[1], 2]`))
	f.Fuzz(readsBack)
}

func FuzzBinary(f *testing.F) {
	f.Add([]byte("b\x02\x00 i32\x07\x00\x00\x00 b\x02\x01bool\x02\x00\x00\x00\x00\x00\x00\x00\x01\x00"))
	f.Add([]byte("b\x02\x02 f16\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Add([]byte("b\x02\x01  u8\x00\x00\x00\x40\x00\x00\x00\x00 a gibibyte is claimed"))
	f.Fuzz(readsBack)
}

func FuzzStored(f *testing.F) {
	leaves, _ := Blanks(choice(), 0, [][]int64{{1}})
	leaves[1].Data = []byte{7}
	f.Add(Store(choice(), leaves))
	f.Fuzz(func(t *testing.T, input []byte) {
		// No change would get past the length and the checksum, so those are also mended.
		mended := slices.Clone(input)
		if end := len(mended) - 4; end >= storedHeader {
			binary.LittleEndian.PutUint64(mended[storedHeader-8:], uint64(end-storedHeader))
			binary.LittleEndian.PutUint32(mended[end:], crc32.ChecksumIEEE(mended[storedHeader:end]))
		}
		for _, data := range [][]byte{input, mended} {
			var leaves []Value
			var err error
			inProportion(t, data, func() { leaves, err = NewReader(data).ReadLeaves(choice()) })
			if err != nil || !bytes.HasPrefix(data, []byte(storedMark)) {
				continue
			}
			if _, err := Restore(choice(), Store(choice(), leaves)); err != nil {
				t.Errorf("%v cannot be stored again: %v", leaves, err)
			}
		}
	})
}
