package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A statement is one that the register machine leaves to a closure.
type statement func(*frame)

func (k compiler) statement(s imp.Stmt) statement {
	if k.dry != nil {
		if instead := k.withoutDevice(s); instead != nil {
			return instead
		}
	}
	switch s := s.(type) {
	case *imp.Assign:
		return k.assignment(s)
	case *imp.Store:
		to, value := k.address(s.To), k.expression(s.Value)
		return func(f *frame) {
			b, offset := to(f)
			k.store(b, offset, prim.Value{Bits: value(f), Type: s.To.Type})
		}
	case *imp.Call:
		return k.call(s)
	case *imp.Alloc:
		return k.allocation(s)
	case *imp.Release:
		v := k.variable(s.Var)
		return func(f *frame) {
			v.in(f).point(nil)
		}
	case *imp.FailureBlock:
		v := k.variable(s.Var)
		return func(f *frame) {
			v.in(f).point(k.failureBlock())
			if s.Turn != 0 {
				f.registers[s.Turn] = k.failures.turn
			}
		}
	case *imp.Launch:
		return k.launch(s)
	case *imp.Copy:
		return k.copy(s)
	case *imp.Pack:
		return k.pack(s)
	case *imp.Upload:
		return k.upload(s)
	case *imp.Raise:
		operands := each(s.Values, k.typed)
		return func(f *frame) {
			k.fail(s.Pos, prim.FormatMessage(s.Message, evaluate(f, nil, operands)))
		}
	case *imp.Trace:
		return k.trace(s)
	case *imp.Mark:
		return k.mark(s)
	case *imp.Barrier, *imp.Fence, *imp.Shuffle, *imp.Atomic:
	case *imp.If, *imp.For, *imp.Loop, *imp.Break, *imp.Return:
		panic("control flow is for the assembler")
	}
	panic("host code holds a statement that only a kernel may: " + imp.Print(s))
}

// evaluate reuses the memory of into.
func evaluate[T any](f *frame, into []T, closures []func(*frame) T) []T {
	into = into[:0]
	for _, closure := range closures {
		into = append(into, closure(f))
	}
	return into
}

func (k compiler) assignment(s *imp.Assign) statement {
	v := k.variable(s.Var)
	if k.declOf(s.Var).Space != imp.NoSpace {
		from := k.argument(s.Value)
		return func(f *frame) {
			v.in(f).point(from(f).block)
		}
	}
	value := k.expression(s.Value)
	return func(f *frame) {
		*v.scalar(f) = value(f)
	}
}

func (k compiler) allocation(s *imp.Alloc) statement {
	v, factors := k.variable(s.Var), each(s.Count, k.integer)
	var shape []int64
	return func(f *frame) {
		shape = evaluate(f, shape, factors)
		// The rows that an empty array does not have were never checked, and may be
		// of any size.
		bytes, ok := values.Bytes(s.Type, shape)
		if !ok && !slices.Contains(shape, 0) {
			array := values.Value{Elem: s.Type, Shape: shape}
			k.fail(s.Pos, fmt.Sprintf("cannot allocate %s: its size is negative or overflows 64 bits", array.Describe()))
		}
		v.in(f).point(nil) // so that a loop can get the same block again
		b, err := k.pool.allocateFor(s, bytes)
		if errors.Is(err, backend.ErrOutOfMemory) && len(k.backups) > 0 { // the call matters more than its deadline
			k.commit()
			b, err = k.pool.allocateFor(s, bytes)
		}
		if _, refused := errors.AsType[shortage](err); refused {
			stop(memoryFailure{k.failureAt(s.Pos, err.Error())})
		}
		k.checkDevice(err)
		v.in(f).point(b)
	}
}

func (k compiler) copy(s *imp.Copy) statement {
	to, from, count := k.address(s.To), k.address(s.From), k.integer(s.Count)
	return func(f *frame) {
		bytes := count(f) * int64(s.To.Type.Size())
		if bytes == 0 {
			return
		}
		target, targetOffset := to(f)
		origin, originOffset := from(f)
		checkRange(target, targetOffset, bytes)
		checkRange(origin, originOffset, bytes)
		k.admit(bytes / 4)
		k.beforeWrite(target, writeOfBytes(bytes))
		k.flush(origin)
		queue := func() (time.Duration, error) {
			return 0, k.device.Copy(k.handOver(target), targetOffset, origin.buffer, originOffset, bytes)
		}
		if k.profiling {
			k.timed(queue)
		} else {
			_, err := queue()
			k.checkDevice(err)
		}
		k.counters.CopiedBytes += bytes
		k.counters.queued = true
	}
}

func (k compiler) upload(s *imp.Upload) statement {
	to, data := k.address(s.To), []byte(s.Data)
	return func(f *frame) {
		if len(data) > 0 {
			b, offset := to(f)
			checkRange(b, offset, int64(len(data)))
			k.beforeWrite(b, writeOfBytes(int64(len(data))))
			k.checkDevice(k.device.Write(k.handOver(b), offset, data))
		}
	}
}

func (k compiler) trace(s *imp.Trace) statement {
	if k.config.Trace == nil {
		return func(*frame) {}
	}
	traced := k.traced(s)
	return func(f *frame) {
		k.checkKernels() // a program that has failed traces nothing more
		_, _ = fmt.Fprintf(k.config.Trace, "%s: %s\n", s.Label, traced(f))
	}
}

func (k compiler) traced(s *imp.Trace) func(*frame) string {
	switch {
	case s.From.Block != 0:
		from, sizes := k.address(s.From), each(s.Shape, k.integer)
		return func(f *frame) string {
			array := values.Value{Elem: s.From.Type, Shape: evaluate(f, nil, sizes)}
			bytes, _ := values.Bytes(array.Elem, array.Shape)
			b, offset := from(f)
			array.Data = make([]byte, bytes)
			k.readInto(b, offset, array.Data)
			return array.String()
		}
	case s.Value != nil:
		scalar := k.typed(s.Value)
		return func(f *frame) string { return scalar(f).String() }
	}
	return func(*frame) string { return "()" }
}
