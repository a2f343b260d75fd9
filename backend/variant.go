package backend

import (
	"fmt"

	"github.com/futhgo/futhgo/backend/internal/narrow"
	"github.com/futhgo/futhgo/ir/imp"
)

// SpecialiseFor is Specialise for launches like one of these groups and arguments.
// The kernel computes indices in 32 bits where they fit, and multiplies where it
// would divide by an argument. Each launch must go through Fit.
func SpecialiseFor(prog *imp.Program, kernel *imp.Kernel, info Info, groupSize int64, statics []int64, groups int64, args []Arg) (*Specialised, error) {
	return SpecialiserFor(prog, kernel, groupSize, statics, groups, args)(info)
}

// SpecialiserFor is SpecialiseFor for one device after another. Those that answer the kernel's queries alike share work.
func SpecialiserFor(prog *imp.Program, kernel *imp.Kernel, groupSize int64, statics []int64, groups int64, args []Arg) func(Info) (*Specialised, error) {
	var narrower *narrow.Narrower
	var narrowed *imp.Kernel
	return func(info Info) (*Specialised, error) {
		if len(args) != len(kernel.Params) {
			return nil, fmt.Errorf("kernel %s takes %d arguments, not %d", kernel.Name, len(kernel.Params), len(args))
		} else if err := checkStatics(kernel, statics); err != nil {
			return nil, err
		}
		// A compiler cannot tell that unrolled indices which may wrap at 32 bits are adjacent, and would make no vectors.
		if info.ChecksAccesses || info.WideAddresses && imp.ContainsStmt(kernel.Body, isUnrolled) {
			return Specialise(prog, kernel, info, groupSize, statics)
		}
		if narrower == nil || !narrower.Retarget(info.Query, info.WideAddresses) {
			target := narrow.Target{GroupSize: groupSize, Statics: statics, Query: info.Query, WideAddresses: info.WideAddresses}
			narrower = narrow.For(target, launchOf(nil, groups, args))
			narrowed = narrower.Kernel(kernel)
		}
		return specialise(prog, narrowed, info, groupSize, statics, narrower)
	}
}

func isUnrolled(stmt imp.Stmt) bool {
	loop, isLoop := stmt.(*imp.For)
	return isLoop && loop.Unroll
}

func launchOf(scalars []uint64, groups int64, args []Arg) narrow.Launch {
	launch := narrow.Launch{Groups: groups, Scalars: scalars[:0]}
	for _, arg := range args {
		launch.Scalars = append(launch.Scalars, arg.Bits)
		if arg.Buffer != nil {
			launch.MostBytes = max(launch.MostBytes, arg.Buffer.Bytes())
		}
	}
	return launch
}

// Fit reports whether the kernel is right for a launch, and if so returns the
// arguments to launch it with. They last until the next call, so Fit is not for
// concurrent use.
func (s *Specialised) Fit(groups int64, args []Arg) ([]Arg, bool) {
	if s.guard == nil {
		return args, true
	}
	launch := launchOf(s.scalars, groups, args)
	if s.scalars = launch.Scalars; !s.guard.Admits(launch) {
		return nil, false
	}
	s.scalars, s.args = s.guard.Extend(launch.Scalars), append(s.args[:0], args...)
	for _, bits := range s.scalars[len(args):] {
		s.args = append(s.args, Arg{Bits: bits})
	}
	return s.args, true
}
