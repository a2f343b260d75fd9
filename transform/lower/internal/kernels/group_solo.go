package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	mailboxSlots = 8
	// MailboxBytes is the shared memory of a kernel that uses Solo.
	MailboxBytes = 8*mailboxSlots + sharedPadding
)

// Solo is a step of one thread. The scalars that it returns are then in variables of every thread.
func (g *Group) Solo(access Access, variables []Value, step func() []Value) {
	b := g.b
	byOneThread := func(access Access, work func()) {
		g.Cooperative(access, func() { g.Each(nil, false, func([]Value) { work() }) })
	}
	for _, v := range variables {
		b.Set(v, build.Zero(v.Type))
	}
	byOneThread(access, func() { b.SetAll(variables, step()) })
	for some := range slices.Chunk(variables, mailboxSlots) {
		if !g.mailbox.Exists() {
			g.mailbox = b.Shared("mailbox", prim.U64, build.Int(mailboxSlots))
		}
		byOneThread(Access{Writes: SharedMemory}, func() {
			for i, v := range some {
				b.Store(g.mailbox.At(build.Int32(int64(i))), v.Bits().To(prim.U64))
			}
		})
		g.Uniform(SharedMemory, func() {
			for i, v := range some {
				b.Set(v, b.Load(g.mailbox.At(build.Int32(int64(i)))).To(v.Type.Unsigned()).FromBits(v.Type))
			}
		})
	}
}
