package code

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/tunables"
)

// KernelName identifies a kernel.
type KernelName struct {
	// ID is unique in the program, as in "main_hist_3_cpu".
	ID string
	// Kind is the part that stays when the program is compiled differently, as in "hist_cpu".
	// The names of tuning parameters have it.
	Kind string
}

// With returns the name of one of a kernel's strategies or stages.
func (n KernelName) With(suffix string) KernelName {
	return KernelName{ID: n.ID + "_" + suffix, Kind: n.Kind + "_" + suffix}
}

// Setting describes one of the kernel's tuning parameters.
func (n KernelName) Setting(role string, kind imp.TunableKind) tunables.Use {
	return tunables.Use{Tunable: imp.Tunable{Kind: kind}, Kernel: n.Kind, Role: role}
}

// Grid names a kernel and says, in i64 host values, how it is launched.
type Grid struct {
	Name              KernelName
	Groups, GroupSize Value
	// CopiedBytes is set for a kernel that only copies.
	CopiedBytes Value
	// Points is as in imp.Launch.
	Points Value
	// GroupLevel is set for an intra-group version.
	GroupLevel bool
}

// Arena gives the kernel an arena. Its size mentions no variable but statics, and
// the other two are host values for reports. All are in bytes.
func (b *Builder) Arena(bytes, unmerged, floor Value) {
	b.ArenaBytes, b.launch.UnmergedBytes, b.launch.FloorBytes = bytes, unmerged.Expr, floor.Expr
}

// Static makes an i64 host value a constant of the kernel, which is built again
// for each value that it takes.
func (b *Builder) Static(hint string, v Value, typical int64) Value {
	if _, known := v.Constant(); known {
		return v
	}
	for i, known := range b.launch.Statics {
		if imp.Equal(known, v.Expr) {
			return b.statics[i]
		}
	}
	static := b.StaticParam(hint, typical)
	b.statics, b.launch.Statics = append(b.statics, static), append(b.launch.Statics, v.Expr)
	return static
}

// InKernel reports whether a kernel is being written.
func (b *Builder) InKernel() bool { return b.frame != b.outer }

// HostKnows reports whether values mention no variable of the kernel.
func (b *Builder) HostKnows(values ...Value) bool {
	known := true
	w := imp.Walker{OnUse: func(name imp.Name) { known = known && name < kernelBase }}
	w.ExprList(build.Exprs(values))
	return known
}

// BeforeLaunch, called in a kernel, writes host code that runs before it.
func (b *Builder) BeforeLaunch(body func()) {
	kernel := b.frame
	b.frame, b.outer.Pos = b.outer, kernel.Pos
	body()
	b.frame = kernel
}

// Launch writes a kernel whose threads run body, and launches it.
func (b *Builder) Launch(grid Grid, body func()) {
	f, pos := newFrame(imp.OnDevice, kernelBase, b.Pos), b.Pos
	f.launch = &imp.Launch{Kernel: grid.Name.ID, Groups: grid.Groups.Expr, GroupSize: grid.GroupSize.Expr, CopiedBytes: grid.CopiedBytes.Expr, Points: grid.Points.Expr}
	b.frame = f
	body()
	f.Stmts = append(b.Collect(b.inheritFailure), f.Stmts...)
	b.frame, b.outer.Pos = b.outer, pos

	kernel := b.capture(f.Kernel(grid.Name.ID), f.launch, imp.Name(len(f.Decls)))
	kernel.Pos, kernel.GroupLevel, kernel.MayFail = pos, grid.GroupLevel, f.failure.totalExits > 0
	b.out.kernels = append(b.out.kernels, kernel)
	b.Emit(f.launch)
}

// capture numbers a kernel's own variables from 1 to last, and turns the host's
// variables that it mentions into parameters and arguments.
func (b *Builder) capture(kernel *imp.Kernel, launch *imp.Launch, last imp.Name) *imp.Kernel {
	var params []imp.Decl
	captured := map[imp.Name]imp.Name{}
	rename := func(name imp.Name) imp.Name {
		if name > kernelBase {
			return name - kernelBase
		}
		if name != 0 && captured[name] == 0 {
			last++
			param := b.hostDecl(name)
			param.Name, captured[name] = last, last
			params, launch.Args = append(params, param), append(launch.Args, imp.Var(name))
		}
		return captured[name]
	}
	m := imp.Mapper{OnDef: rename, OnUse: rename}
	renamed := *m.Kernel(kernel)
	renamed.Params = params
	return &renamed
}

func (b *Builder) hostDecl(name imp.Name) imp.Decl {
	switch {
	case name < 0:
		return b.options.Globals[name]
	case name < forkBase:
		return *b.root.Decl(name)
	default:
		return *b.outer.Decl(name)
	}
}
