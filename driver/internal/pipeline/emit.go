package pipeline

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
)

// A Module is a kernel in an API's own language.
type Module struct {
	File string
	Code []byte
	// SharedBytes is what a group needs. A version that needs more than a device has is never launched there.
	SharedBytes int64
}

// typicalGroupSize stands in for a group size that is decided at run time.
const typicalGroupSize = 256

// typicalSize stands in for the number of groups and for each argument.
const typicalSize = 16

// Emit translates every kernel for each API's generic GPU and a launch of modest
// size, without a driver.
func Emit(program *imp.Program, apis []backend.API, options Options) ([]Module, error) {
	groupSizes := fixedGroupSizes(program)
	modules := make([]Module, len(apis)*len(program.Kernels))
	failures := make([]error, len(modules))
	options.context().Tasks("")(len(program.Kernels), func(k int) {
		kernel := program.Kernels[k]
		statics := list.Map(kernel.Statics, func(static imp.Static) int64 { return static.Typical })
		args := slices.Repeat([]backend.Arg{{Bits: typicalSize}}, len(kernel.Params))
		specialise := backend.SpecialiserFor(program, kernel, cmp.Or(groupSizes[kernel.Name], typicalGroupSize), statics, typicalSize, args)
		for a, api := range apis {
			i := k*len(apis) + a
			failures[i] = Guard(api.Name()+", kernel "+kernel.Name, func() (err error) {
				modules[i], err = emit(specialise, api, options.Verify)
				return err
			})
		}
	})
	if err := cmp.Or(failures...); err != nil { // the first in the program, not in time
		return nil, err
	}
	return modules, nil
}

func emit(specialise func(backend.Info) (*backend.Specialised, error), api backend.API, verify bool) (Module, error) {
	specialised, err := specialise(api.Generic())
	if err == nil && verify {
		err = specialised.Verify(api.Generic())
	}
	if err != nil {
		return Module{}, err
	}
	code, extension := api.Emit(specialised)
	return Module{url.PathEscape(specialised.Kernel.Name) + "." + strings.TrimPrefix(extension, "."), code, specialised.SharedBytes()}, nil
}

func fixedGroupSizes(program *imp.Program) map[string]int64 {
	sizes := map[string]int64{}
	walker := imp.Walker{OnLaunch: func(launch *imp.Launch) bool {
		if size, ok := launch.GroupSize.(*imp.Const); ok {
			sizes[launch.Kernel] = size.Value.Int()
		}
		return false
	}}
	walker.OnExpr = func(imp.Expr) bool { return false } // none holds a launch
	for _, fun := range program.Funs {
		walker.StmtList(fun.Body)
	}
	return sizes
}
