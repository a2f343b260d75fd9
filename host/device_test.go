package host

import (
	"slices"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A ledger is a device in host memory that counts what it is asked for, and whose
// kernels are Go functions. The tests in package driver use real drivers.
type ledger struct {
	kernels                 map[string]func(args []backend.Arg)
	limit, allocated        int64
	allocs, reads, prepared int
}

type memory struct{ data []byte }

func (m *memory) Bytes() int64 { return int64(len(m.data)) }

func bytesOf(b backend.Buffer) []byte { return b.(*memory).data }

type goKernel struct {
	*backend.Specialised
	run func([]backend.Arg)
}

func (*ledger) Info() backend.Info {
	return backend.Info{
		MaxGroupSize: 512, MaxSharedBytes: 1 << 14, MaxBufferBytes: 1 << 30, Capacity: 100,
		Features: backend.Features{Int64: true}, Native: func(prim.Op, prim.Type) bool { return false },
	}
}

func (l *ledger) Alloc(bytes int64) (backend.Buffer, error) {
	if l.allocated+bytes > l.limit {
		return nil, backend.ErrOutOfMemory
	}
	l.allocs, l.allocated = l.allocs+1, l.allocated+bytes
	return &memory{slices.Repeat([]byte{0xAA}, int(bytes))}, nil
}

func (l *ledger) Free(b backend.Buffer) { l.allocated -= b.Bytes() }

func (*ledger) Write(to backend.Buffer, offset int64, data []byte) error {
	copy(bytesOf(to)[offset:][:len(data)], data)
	return nil
}

func (l *ledger) Read(from backend.Buffer, offset int64, data []byte) error {
	l.reads++
	copy(data, bytesOf(from)[offset:][:len(data)])
	return nil
}

func (l *ledger) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	return l.Write(to, toOffset, bytesOf(from)[fromOffset:][:bytes])
}

func (l *ledger) Prepare(s *backend.Specialised) (backend.Kernel, error) {
	l.prepared++
	return goKernel{s, l.kernels[s.Kernel.Name]}, nil
}

func (*ledger) Launch(k backend.Kernel, _ int64, args []backend.Arg) error {
	k.(goKernel).run(args)
	return nil
}

func (*ledger) Wait() error  { return nil }
func (*ledger) Close() error { return nil }

// start parses a program and exposes each function that has only i64 parameters and
// results. The test fails if a call leaks a block, or Close a buffer.
func start(t testing.TB, text string, config Config) (*Context, *ledger) {
	t.Helper()
	program, err := imp.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	fields := func(decls []imp.Decl) []imp.Field {
		return slices.Repeat([]imp.Field{{Type: &imp.ValueType{Elem: prim.I64}}}, len(decls))
	}
	for _, fun := range program.Funs {
		signature := &imp.Signature{Name: fun.Name, Params: fields(fun.Params), Results: fields(fun.Results)}
		program.Entries = append(program.Entries, &imp.Entry{Fun: fun.Name, Signature: signature})
	}
	device := &ledger{limit: 64 << 20}
	context := NewContext(program, device, config)
	t.Cleanup(func() {
		context.failures.slot.point(nil)
		for _, g := range context.globals {
			g.slot.point(nil)
		}
		if context.pool.liveBytes.Load() != 0 {
			t.Errorf("%d bytes are still held", context.pool.liveBytes.Load())
		}
		if context.Close(); device.allocated != 0 {
			t.Errorf("%d bytes were not given back", device.allocated)
		}
	})
	return context, device
}

// call returns the one result of a function, or the error, as text.
func call(c *Context, name string, args ...int64) string {
	results, err := c.Call(name, each(args, func(n int64) Value {
		v, _ := c.Upload(values.Scalar(prim.IntValue(prim.I64, n)))
		return v
	}))
	if err != nil {
		return err.Error()
	}
	result, _ := c.Download(results[0])
	return result.String()
}

func (l *ledger) Configure(backend.Settings) {}
