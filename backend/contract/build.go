package contract

import (
	"cmp"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// groupSize is that of all kernels here. Every device allows it.
const groupSize = 64

type value = build.Value

var i32 = build.Int32

// threadID is the i32 number of the thread in the grid.
func threadID() value {
	return build.Where(imp.GroupID).Mul(build.GroupSize()).Add(build.LocalID())
}

// kernel is a kernel under construction, with the device functions that it calls.
type kernel struct {
	build.Builder
	name string
	funs []*imp.Fun
	// size replaces groupSize, unless it is zero.
	size int64
}

// specialise gives each static its typical value.
func (k *kernel) specialise(info backend.Info) (*backend.Specialised, error) {
	built := k.Kernel(k.name)
	statics := list.Map(built.Statics, func(static imp.Static) int64 { return static.Typical })
	prog := &imp.Program{Kernels: []*imp.Kernel{built}, DeviceFuns: k.funs}
	if err := check.Program(prog); err != nil {
		return nil, err
	}
	specialised, err := backend.Specialise(prog, built, info, cmp.Or(k.size, groupSize), statics)
	if err != nil {
		return nil, err
	}
	return specialised, specialised.Verify(info)
}

func (k *kernel) param(t prim.Type) value { return k.Param("", t, imp.NoSpace) }
func (k *kernel) block(t prim.Type) value { return k.Param("", t, imp.Device) }

func (k *kernel) result(t prim.Type) value {
	v := k.Declare("", t, imp.NoSpace)
	k.Result(v)
	return v
}

func (k *kernel) define(name string, write func(f *kernel)) {
	var f kernel
	write(&f)
	k.funs = append(k.funs, f.Fun(name))
}
