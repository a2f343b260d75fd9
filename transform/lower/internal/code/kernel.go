package code

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// kernelBase keeps the names of a kernel's own variables apart from those of
// the host until the kernel is finished.
const kernelBase imp.Name = 1 << 30

// Grid names a kernel and says, in i64 host values, how it is launched.
type Grid struct {
	Name              string
	Groups, GroupSize Value
	// CopiedBytes is set for a kernel that only copies.
	CopiedBytes Value
	// GroupLevel is set for an intra-group version.
	GroupLevel bool
}

type static struct {
	name    imp.Name
	value   Value
	typical int64
}

func where(c imp.Coordinate) Value { return Value{Expr: &imp.Where{Coordinate: c}, Type: prim.I32} }

// LocalID is the i32 number of the thread in its group.
func LocalID() Value { return where(imp.LocalID) }

// GroupSize is the i32 number of threads in a group.
func GroupSize() Value { return where(imp.GroupSize) }

// GroupID is the i64 number of the group.
func GroupID() Value { return where(imp.GroupID).To(prim.I64) }

// GlobalID is the i64 number of the thread in the grid.
func GlobalID() Value { return GroupID().Mul(GroupSize().To(prim.I64)).Add(LocalID().To(prim.I64)) }

// Barrier waits for the group, and shares its writes to shared memory. Some
// drivers miscompile one that is under a condition, however uniform.
func (b *Builder) Barrier() { b.Emit(&imp.Barrier{}) }

// Static makes an i64 host value a constant of the kernel, which is built again
// for each value that it takes.
func (b *Builder) Static(hint string, v Value, typical int64) Value {
	if _, known := v.Constant(); known {
		return v
	}
	for _, s := range b.statics {
		if imp.Equal(s.value.Expr, v.Expr) {
			return Variable(b.decls[s.name-kernelBase-1])
		}
	}
	variable := b.Declare(hint, prim.I64, imp.NoSpace)
	b.statics = append(b.statics, static{variable.Name(), v, typical})
	return variable
}

// InKernel reports whether a kernel is being written.
func (b *Builder) InKernel() bool { return b.frame != b.fun }

// HostKnows reports whether values mention no variable of the kernel.
func (b *Builder) HostKnows(values ...Value) bool {
	known := true
	w := imp.Walker{OnUse: func(name imp.Name) { known = known && name < kernelBase }}
	w.ExprList(Exprs(values))
	return known
}

// BeforeLaunch, called in a kernel, writes host code that runs before it.
func (b *Builder) BeforeLaunch(body func()) {
	kernel := b.frame
	b.frame = b.fun
	body()
	b.frame = kernel
}

// Launch writes a kernel whose threads run body, and launches it.
func (b *Builder) Launch(grid Grid, body func()) {
	f := &frame{stage: imp.OnDevice, base: kernelBase}
	kernel := &imp.Kernel{Name: grid.Name, GroupLevel: grid.GroupLevel, Pos: b.Pos}
	launch := &imp.Launch{
		Kernel: grid.Name, Groups: grid.Groups.Expr, GroupSize: grid.GroupSize.Expr, CopiedBytes: grid.CopiedBytes.Expr,
	}
	b.frame = f
	body()
	stmts := append(b.Collect(b.inheritFailure), f.Stmts...)
	b.frame, b.Pos = b.fun, kernel.Pos

	captured := map[imp.Name]imp.Name{}
	rename := imp.Mapper{OnUse: func(name imp.Name) imp.Name {
		if name > kernelBase {
			return name - kernelBase
		}
		if name != 0 && captured[name] == 0 {
			param := b.hostDecl(name)
			param.Name = imp.Name(len(f.decls) + len(captured) + 1)
			captured[name] = param.Name
			kernel.Params = append(kernel.Params, param)
			launch.Args = append(launch.Args, &imp.Ref{Var: name})
		}
		return captured[name]
	}}
	kernel.Body, kernel.MayFail = rename.StmtList(stmts), f.failure.ways > 0
	if f.arena.bytes.Exists() {
		kernel.ArenaBytes = rename.Expr(f.arena.bytes.Expr)
		launch.UnmergedBytes, launch.FloorBytes = f.arena.unmerged.Expr, f.arena.floor.Expr
	}
	statics := f.statics
	for _, decl := range f.decls {
		if len(statics) > 0 && statics[0].name == decl.Name {
			kernel.Statics = append(kernel.Statics, imp.Static{Name: decl.Name - kernelBase, Hint: decl.Hint, Typical: statics[0].typical})
			launch.Statics = append(launch.Statics, statics[0].value.Expr)
			statics = statics[1:]
			continue
		}
		decl.Name -= kernelBase
		if decl.Count != nil {
			decl.Count = rename.Expr(decl.Count)
		}
		if decl.Offset != nil {
			decl.Offset = rename.Expr(decl.Offset)
		}
		kernel.Locals = append(kernel.Locals, decl)
	}
	b.unit.Kernels = append(b.unit.Kernels, kernel)
	b.Emit(launch)
}

func (b *Builder) hostDecl(name imp.Name) imp.Decl {
	if name < 0 {
		return b.options.Globals[name]
	}
	return b.fun.decls[name-1]
}
