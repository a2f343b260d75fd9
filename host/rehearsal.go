package host

import (
	"context"
	"errors"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// These stand in for a call's context, program and device while Warm rehearses it.

// A budget is a context that ends when it has been asked often enough.
type budget struct {
	context.Context
	polls int
}

var errRehearsed = errors.New("the rehearsal has run long enough")

func (b *budget) Done() <-chan struct{} { return make(chan struct{}) }

func (b *budget) Err() error {
	if b.polls--; b.polls < 0 {
		return errRehearsed
	}
	return nil
}

// shortened returns a program whose host code fails no check, writes no memory, and leaves a counted loop that
// launches after two trips.
func shortened(program *imp.Program) *imp.Program {
	short := *program
	short.Funs = list.Map(program.Funs, func(fun *imp.Fun) *imp.Fun {
		variables := fun.Variables()
		var shorten func([]imp.Stmt) []imp.Stmt
		shorten = func(body []imp.Stmt) (kept []imp.Stmt) {
			for _, stmt := range body {
				switch s := imp.MapBodies(stmt, shorten).(type) { // partial
				case *imp.Store, *imp.Copy, *imp.Upload, *imp.Raise:
				case *imp.For:
					loop := *s
					if imp.ContainsStmt(s.Body, imp.Is[*imp.Launch]) || imp.ContainsStmt(s.Body, imp.Is[*imp.Call]) {
						isSecond := imp.Op(prim.Ne, variables[s.Var].Type, imp.Var(s.Var), s.From)
						loop.Body = append(slices.Clip(s.Body), &imp.If{Cond: isSecond, Then: []imp.Stmt{&imp.Break{}}})
					}
					kept = append(kept, &loop)
				default:
					kept = append(kept, s)
				}
			}
			return kept
		}
		copied := *fun
		copied.Body = shorten(fun.Body)
		return &copied
	})
	return &short
}

// An idleDevice builds kernels on a real one, and does nothing else.
type idleDevice struct {
	backend.Device
	info backend.Info
}

type idleBuffer int64

func (b idleBuffer) Bytes() int64 { return int64(b) }

func (d idleDevice) Info() backend.Info                              { return d.info }
func (idleDevice) Alloc(bytes int64) (backend.Buffer, error)         { return idleBuffer(bytes), nil }
func (idleDevice) Free(backend.Buffer)                               {}
func (idleDevice) Write(backend.Buffer, int64, []byte) error         { return nil }
func (idleDevice) Launch(backend.Kernel, int64, []backend.Arg) error { return nil }
func (idleDevice) Wait() error                                       { return nil }

func (idleDevice) Read(_ backend.Buffer, _ int64, data []byte) error {
	clear(data)
	return nil
}

func (idleDevice) Copy(backend.Buffer, int64, backend.Buffer, int64, int64) error { return nil }
