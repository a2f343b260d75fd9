package host

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
)

// A call that is cancelled must leave the arguments that it consumes as they were. So the
// first write to one either keeps a backup, or commits the call, which then ignores its
// context and runs to its end.
//
// A backup is for a call that may run long, and must cost little beside it. These are what
// the parts of a call are taken to cost, in bytes copied.
const (
	callBytes   = 1 << 20
	roundBytes  = 4 << 10
	threadBytes = 16
)

// The threads of a launch that fills the device may have any number of points each, so
// manyRounds of such launches are worth any backup. A while loop is taken to have that many.
const manyRounds = 16

// fillingCPUGroups is where launches on a CPU of one core stop growing with their points.
const fillingCPUGroups = 128

// A write is the work that first changes an argument.
type write struct {
	threads     int64
	fillsDevice bool
}

func (c *Context) writeByLaunch(groups, groupSize, points int64) write {
	return write{points, groups*groupSize >= c.info.Capacity || c.info.CPU && groups >= fillingCPUGroups}
}

func writeOfBytes(bytes int64) write { return write{threads: bytes / 4} }

// A backup holds what the block of an argument did before the call.
type backup struct {
	of    *block
	saved slot
}

// An argumentState tells what the last call has done to the block of an argument.
type argumentState uint8

const (
	intact argumentState = iota
	// lent is a block that the running call may update in place, and has not yet.
	lent
	overwritten
)

// beforeWrite comes after the last look at the context, and before anything may write to b.
func (c *Context) beforeWrite(b *block, w write) {
	if b.state != lent {
		return
	}
	if c.pace.ctx != nil && (!c.isWorthABackup(b, w) || !c.backUp(b)) {
		c.commit()
	}
	b.state = overwritten
}

func (c *Context) isWorthABackup(b *block, w write) bool {
	rounds := c.pace.rounds
	if c.untried || rounds >= manyRounds && w.fillsDevice { // a build takes longer than any copy
		return true
	}
	cost := callBytes + rounds*(roundBytes+threadBytes*float64(w.threads))
	return float64(b.bytes) <= cost && c.mayRunLong(c.pace.entry)
}

// inRounds returns what comes before and after a loop, to tell a call that can be cancelled how
// many rounds it has. The count outside the loop waits in the register saved.
func (c *Context) inRounds(count func(*frame) float64, saved int32) (enter, leave statement) {
	enter = func(f *frame) {
		if c.pace.ctx != nil {
			f.registers[saved] = math.Float64bits(c.pace.rounds)
			c.pace.rounds *= max(count(f), 1)
		}
	}
	return enter, func(f *frame) { c.pace.rounds = math.Float64frombits(f.registers[saved]) }
}

// backUp reports whether there was room.
func (c *Context) backUp(b *block) bool {
	saved, err := c.pool.allocate(b.bytes)
	if errors.Is(err, backend.ErrOutOfMemory) {
		return false
	}
	c.checkDevice(err)
	c.backups = append(c.backups, backup{of: b})
	c.backups[len(c.backups)-1].saved.point(saved)
	c.flush(b)
	c.checkDevice(c.device.Copy(saved.buffer, 0, b.buffer, 0, b.bytes))
	return true
}

// An Abandonable is the context of a call whose caller stops waiting for it as soon as the context ends.
type Abandonable interface {
	context.Context
	// Commit reports whether the caller still waits, and then has it wait for the end of the call.
	Commit() bool
}

func isAwaited(ctx context.Context) bool {
	abandonable, is := ctx.(Abandonable)
	return !is || abandonable.Commit()
}

// commit makes the running call one that cannot be cancelled.
func (c *Context) commit() {
	if !isAwaited(c.pace.ctx) {
		stop(c.pace.ctx.Err())
	}
	c.pace.end()
	c.dropBackups()
}

func (c *Context) dropBackups() {
	for i := range c.backups {
		c.backups[i].saved.point(nil)
	}
	c.backups = c.backups[:0]
}

// restoreBackups exchanges buffers, which unlike a copy cannot fail.
func (c *Context) restoreBackups() {
	for _, backup := range c.backups {
		b, saved := backup.of, backup.saved.block
		b.buffer, saved.buffer = saved.buffer, b.buffer
		b.bytes, saved.bytes = saved.bytes, b.bytes
		b.mirror.forget()
		b.state = intact
	}
}

// mayRunLong reports whether an entry point's host code can repeat anything: it has a loop,
// or calls a function twice, as recursion does.
func (c *Context) mayRunLong(e *entry) bool {
	if e.repeats == nil {
		e.repeats = new(bool)
		visited := map[string]bool{e.source.Fun: true}
		var walker imp.Walker
		walker.OnStmt = func(s imp.Stmt) bool {
			switch s := s.(type) { // partial
			case *imp.For, *imp.Loop:
				*e.repeats = true
			case *imp.Call:
				if visited[s.Fun] {
					*e.repeats = true
				} else {
					visited[s.Fun] = true
					walker.StmtList(c.functions[s.Fun].source.Body)
				}
			}
			return !*e.repeats
		}
		walker.StmtList(e.fun.source.Body)
	}
	return *e.repeats
}

// mayWrite reports whether a kernel does anything with a parameter but load from it.
func (k *kernel) mayWrite(param int) bool {
	if k.written == nil {
		k.written = make([]bool, len(k.source.Params))
		var walker imp.Walker
		walker.OnLoad = func(load *imp.Load) bool {
			walker.Expr(load.From.Index)
			return false
		}
		walker.OnUse = func(name imp.Name) {
			if i := slices.IndexFunc(k.source.Params, func(p imp.Decl) bool { return p.Name == name }); i >= 0 {
				k.written[i] = true
			}
		}
		walker.StmtList(k.source.Body)
	}
	return k.written[param]
}
