package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A statement runs and says where control goes next.
type statement func(*frame) flow

type flow uint8

const (
	onward flow = iota
	breaking
	returning
)

// outOfLoop is where control goes once f has ended a loop.
func (f flow) outOfLoop() flow {
	if f == breaking {
		return onward
	}
	return f
}

func (k compiler) sequence(stmts []imp.Stmt) statement {
	steps := each(stmts, k.statement)
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *frame) flow {
		for _, step := range steps {
			if next := step(f); next != onward {
				return next
			}
		}
		return onward
	}
}

func (k compiler) statement(s imp.Stmt) statement {
	switch s := s.(type) {
	case *imp.Assign:
		return k.assignment(s)
	case *imp.Store:
		to, value := k.address(s.To), k.expression(s.Value)
		return func(f *frame) flow {
			b, offset := to(f)
			k.store(b, offset, prim.Value{Bits: value(f), Type: s.To.Type})
			return onward
		}
	case *imp.If:
		cond, then, otherwise := k.expression(s.Cond), k.sequence(s.Then), k.sequence(s.Else)
		return func(f *frame) flow {
			if cond(f) != 0 {
				return then(f)
			}
			return otherwise(f)
		}
	case *imp.For:
		return k.countedLoop(s)
	case *imp.Loop:
		return k.openLoop(s)
	case *imp.Break:
		return func(*frame) flow { return breaking }
	case *imp.Return:
		return func(*frame) flow { return returning }
	case *imp.Call:
		return k.call(s)
	case *imp.Alloc:
		return k.allocation(s)
	case *imp.Release:
		v := k.variable(s.Var)
		return func(f *frame) flow {
			v.in(f).point(nil)
			return onward
		}
	case *imp.FailureBlock:
		v := k.variable(s.Var)
		return func(f *frame) flow {
			v.in(f).point(k.failureBlock())
			if s.Turn != 0 {
				f.slots[s.Turn].bits = k.failures.turn
			}
			return onward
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
		return func(f *frame) flow {
			k.fail(s.Pos, prim.FormatMessage(s.Message, evaluate(f, nil, operands)))
			return returning
		}
	case *imp.Trace:
		return k.trace(s)
	case *imp.Barrier, *imp.Fence, *imp.Shuffle, *imp.Atomic:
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
		return func(f *frame) flow {
			v.in(f).point(from(f).block)
			return onward
		}
	}
	value := k.expression(s.Value)
	return func(f *frame) flow {
		v.in(f).bits = value(f)
		return onward
	}
}

func (k compiler) openLoop(s *imp.Loop) statement {
	body := k.sequence(s.Body)
	return k.inRounds(func(*frame) float64 { return manyRounds }, func(f *frame) flow {
		for {
			k.pace.poll()
			if next := body(f); next != onward {
				return next.outOfLoop()
			}
		}
	})
}

func (k compiler) countedLoop(s *imp.For) statement {
	v, t, counter := k.variable(s.Var), k.declOf(s.Var).Type, k.expression(imp.Var(s.Var))
	first, body := k.expression(s.From), k.sequence(s.Body)
	more := applyToIntegers(prim.Lt, t, counter, k.expression(s.To))
	following := applyToIntegers(prim.Add, t, counter, k.expression(s.Step))
	from, to, step := k.integer(s.From), k.integer(s.To), k.integer(s.Step)
	rounds := func(f *frame) float64 { return (float64(to(f)) - float64(from(f))) / float64(max(step(f), 1)) }
	return k.inRounds(rounds, func(f *frame) flow {
		at := v.in(f)
		for at.bits = first(f); more(f) != 0; at.bits = following(f) {
			k.pace.poll()
			if next := body(f); next != onward {
				return next.outOfLoop()
			}
		}
		return onward
	})
}

func (k compiler) allocation(s *imp.Alloc) statement {
	v, factors := k.variable(s.Var), each(s.Count, k.integer)
	var shape []int64
	return func(f *frame) flow {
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
		return onward
	}
}

func (k compiler) copy(s *imp.Copy) statement {
	to, from, count := k.address(s.To), k.address(s.From), k.integer(s.Count)
	return func(f *frame) flow {
		bytes := count(f) * int64(s.To.Type.Size())
		if bytes == 0 {
			return onward
		}
		target, targetOffset := to(f)
		origin, originOffset := from(f)
		checkRange(target, targetOffset, bytes)
		checkRange(origin, originOffset, bytes)
		k.admit(bytes / 4)
		k.beforeWrite(target, writeOfBytes(bytes))
		k.flush(origin)
		k.checkDevice(k.device.Copy(k.handOver(target), targetOffset, origin.buffer, originOffset, bytes))
		k.counters.CopiedBytes += bytes
		k.counters.queued = true
		return onward
	}
}

func (k compiler) upload(s *imp.Upload) statement {
	to, data := k.address(s.To), []byte(s.Data)
	return func(f *frame) flow {
		if len(data) > 0 {
			b, offset := to(f)
			checkRange(b, offset, int64(len(data)))
			k.beforeWrite(b, writeOfBytes(int64(len(data))))
			k.checkDevice(k.device.Write(k.handOver(b), offset, data))
		}
		return onward
	}
}

func (k compiler) trace(s *imp.Trace) statement {
	if k.config.Trace == nil {
		return k.sequence(nil)
	}
	traced := k.traced(s)
	return func(f *frame) flow {
		k.checkKernels() // a program that has failed traces nothing more
		_, _ = fmt.Fprintf(k.config.Trace, "%s: %s\n", s.Label, traced(f))
		return onward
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
