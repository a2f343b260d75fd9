package build

import "github.com/futhgo/futhgo/ir/imp"

// Locked writes a critical section under a spin lock, which is an i32 in device memory that starts as zero:
//
//	loop {
//	  found = compare_exchange(lock, 0, 3)
//	  if found & 1 == 0 { fence; the section; fence; exchange(lock, 0) }
//	  if found & 2 == 0 { break }
//	}
//
// Threads in lockstep leave a loop together, so the holder must finish inside it. A compiler that can tell
// that the section leads out of the loop moves it there, and the GPU hangs. Hence the two bits, which are
// always equal, though no compiler knows that.
//
// Metal has no fence before version 3.2, so the section is also ordered by its data. It must use only atomics, and add
// the i32 zero that it is given, which comes from the lock, to the index of each load. It returns an i32 that comes from the
// results of all its updates, and for which the release waits.
func (b *Builder) Locked(lock Element, section func(zero Value) (updated Value)) {
	const held = 3
	b.Loop(func() {
		found := b.CompareExchange(lock, Int32(0), Int32(held))
		b.If(found.Mask(1).Equals(0), func() {
			b.Fence()
			zero := b.Let("zero", found.Shr(Int32(1)))
			updated := section(zero)
			b.Fence()
			b.Atomic(imp.AtomicExchange, lock, updated.And(zero))
		})
		b.BreakIf(found.Mask(2).Equals(0))
	})
}
