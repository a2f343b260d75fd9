package contract

import (
	"bytes"
	"errors"
	"math/rand/v2"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

func noise(count int, seed byte) []byte {
	data := make([]byte, count)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // It never fails.
	return data
}

func (s session) expectBytes(buffer backend.Buffer, want []byte) {
	s.Helper()
	if !bytes.Equal(s.download(buffer), want) {
		s.Fatalf("a buffer of %d bytes does not hold what it should", len(want))
	}
}

func testTransfers(s session) {
	for _, size := range []int{8, 4096, 300 << 10, 20<<20 + 8} {
		want := noise(size, 1)
		buffer := s.upload(want)
		if buffer.Bytes() != int64(size) {
			s.Fatalf("asked for %d bytes and got %d", size, buffer.Bytes())
		}
		s.expectBytes(buffer, want)

		// The device must not keep the slice, and offsets and lengths need no alignment.
		patch := noise(size-5, 2)
		s.must(s.device.Write(buffer, 3, patch))
		copy(want[3:], patch)
		clear(patch)
		s.expectBytes(buffer, want)
		s.must(s.device.Read(buffer, 1, patch))
		if !bytes.Equal(patch, want[1:size-4]) {
			s.Fatalf("a part of a buffer of %d bytes was read wrongly", size)
		}
	}
}

func testCopies(s session) {
	const size = 1 << 20
	source, want := noise(size, 3), noise(size, 4)
	from, to := s.upload(source), s.upload(want)
	s.must(s.device.Copy(to, 7, from, 1, size/2+1))
	copy(want[7:], source[1:size/2+2])
	s.must(s.device.Copy(to, size-100, to, 5, 99))
	copy(want[size-100:], want[5:104])
	// This write must not overtake the copy that reads the buffer.
	s.must(s.device.Write(from, 0, make([]byte, size)))
	s.expectBytes(to, want)
}

// testManyBuffers has more buffers alive than Vulkan promises allocations.
func testManyBuffers(s session) {
	const count = 5000
	content := func(i int) []byte { return noise(8*(1+i%40), byte(i)) }
	buffers := make([]backend.Buffer, count)
	for i := range buffers {
		buffers[i] = s.upload(content(i))
		short, err := s.device.Alloc(int64(8 * (1 + i%70)))
		s.must(err)
		s.must(s.device.Copy(short, 0, buffers[i], 0, 8))
		s.device.Free(short)
	}
	for i, buffer := range buffers {
		s.expectBytes(buffer, content(i))
	}
}

func testOutOfMemory(s session) {
	for _, size := range []int64{s.device.Info().MaxBufferBytes&^7 + 8, 1 << 62} {
		if _, err := s.device.Alloc(size); !errors.Is(err, backend.ErrOutOfMemory) {
			s.Errorf("allocating %d bytes gave %v, want ErrOutOfMemory", size, err)
		}
	}
	s.expectBytes(s.upload(noise(64, 5)), noise(64, 5))
}

// testQueueOrder chains launches, copies and writes without waiting, through
// buffers that are freed while they are still to be used.
func testQueueOrder(s session) {
	const steps, threads = 500, 4 * groupSize
	k := &kernel{name: "step"}
	to, from, addend := k.block(prim.I32), k.block(prim.I32), k.block(prim.I32)
	neighbour := threadID().Add(i32(groupSize)).Mod(i32(threads))
	k.Store(to.At(threadID()), from.At(neighbour).Value().Mul(i32(3)).Add(addend.At(i32(0)).Value()))
	step := s.prepare(k)

	want := make([]int64, threads)
	for i := range want {
		want[i] = int64(i)
	}
	state, word := s.array(prim.I32, threads, func(i int64) int64 { return i }), s.zeros(prim.I32, 1)
	for n := range int64(steps) {
		next, err := s.device.Alloc(4 * threads)
		s.must(err)
		s.must(s.device.Write(word, 0, prim.IntValue(prim.I32, n).Append(nil)))
		s.launch(step, threads/groupSize, blockArg(next), blockArg(state), blockArg(word))
		s.must(s.device.Copy(state, 0, next, 0, 4*threads))
		s.device.Free(next)
		want = append(want[groupSize:], want[:groupSize]...)
		for i := range want {
			want[i] = 3*want[i] + n
		}
	}
	s.must(s.device.Wait())
	s.expect(state, prim.I32, threads, func(i int64) int64 { return want[i] })
}
