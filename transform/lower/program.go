package lower

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Program lowers a program at the mem stage. It also returns the name that users see for each
// of the array IR's thresholds. The result does not depend on the number of jobs.
func Program(ctx *transform.Context, prog *ir.Program) (result *imp.Program, tuningNames map[string]string, err error) {
	return WithProbes(ctx, prog, nil)
}

// WithProbes is Program, with marks in the host's code.
func WithProbes(ctx *transform.Context, prog *ir.Program, probes Probes) (result *imp.Program, tuningNames map[string]string, err error) {
	if prog.Stage != ir.Mem {
		return nil, nil, fmt.Errorf("lowering takes stage %v, but got stage %v", ir.Mem, prog.Stage)
	}
	ctx = ctx.For("lower")
	whole := &program{ctx: ctx, probes: probes, globals: prog.Globals(), entries: map[string]string{}, options: code.Options{Globals: map[imp.Name]imp.Decl{}}}
	whole.roles, whole.options.KernelsFail = findRoles(prog)
	whole.mayHaveSolo = sync.OnceValue(func() bool { return mayHaveSolo(prog) })
	result = &imp.Program{Constants: list.Map(prog.Constants, whole.constant)}
	for _, entry := range prog.Entries {
		result.Entries = append(result.Entries, &imp.Entry{Fun: entry.Fun, Signature: entry.Signature})
		whole.entries[entry.Fun] = cmp.Or(whole.entries[entry.Fun], entry.Signature.Name)
	}

	var functions, launches []task
	for i, prefix := range kernelPrefixes(prog.Funs) {
		fun := prog.Funs[i]
		if whole.roles[fun.Name].onHost {
			functions = append(functions, task{whole.newLowerer(fun, imp.OnHost, prefix), (*lowerer).function})
		}
		if whole.roles[fun.Name].onDevice {
			functions = append(functions, task{whole.newLowerer(fun, imp.OnDevice, prefix), (*lowerer).function})
		}
	}
	if err := runAll(ctx, functions); err != nil {
		return nil, nil, err
	}
	var builders []*code.Builder
	for _, f := range functions {
		builders, launches = append(builders, f.b), append(launches, f.launches...)
	}
	if err := runAll(ctx, launches); err != nil {
		return nil, nil, err
	}
	builders, tuningNames = code.Link(result, builders)
	code.MarkRepeats(result.Kernels, ctx.Tasks(""))
	for i, launch := range launches {
		rename := launch.b.Adopt()
		launches[i].run = func(*lowerer) { rename() }
	}
	if err := runAll(ctx, launches); err != nil {
		return nil, nil, err
	}
	for _, b := range builders {
		if b.OnDevice() {
			result.DeviceFuns = append(result.DeviceFuns, b.Finish())
		} else {
			result.Funs = append(result.Funs, b.Finish())
		}
	}
	return result, tuningNames, nil
}

// task is work on a function, or on a statement in it.
type task struct {
	*lowerer
	run func(*lowerer)
}

func runAll(ctx *transform.Context, tasks []task) error {
	funs := list.Map(tasks, func(t task) *ir.Fun { return t.fun })
	return ctx.Each(funs, func(i int, _ *ir.Fun) error {
		tasks[i].run(tasks[i].lowerer)
		return nil
	})
}

// program holds what the functions share. They only read it.
type program struct {
	ctx     *transform.Context
	roles   map[string]*role
	globals map[ir.Name]ir.Param
	// entries has the public name of each function that is an entry point.
	entries map[string]string
	options code.Options
	probes  Probes
	// mayHaveSolo is only worked out for a program with intra-group kernels.
	mayHaveSolo func() bool
}

func (p *program) constant(c *ir.Constant) *imp.Constant {
	lowered := &imp.Constant{Fun: c.Fun}
	for _, global := range c.Globals {
		if t, space, ok := variableType(global.Type); ok {
			decl := imp.Decl{Name: imp.Name(global.Name), Hint: global.Hint, Type: t, Space: space}
			p.options.Globals[decl.Name] = decl
			lowered.Globals = append(lowered.Globals, decl)
		}
	}
	return lowered
}

func inIdentifier(r rune) rune {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return r
	}
	return '_'
}

// kernelPrefixes returns a distinct identifier for each function.
func kernelPrefixes(funs []*ir.Fun) []string {
	prefixes := make([]string, len(funs))
	uses := map[string]int{}
	for i, fun := range funs {
		plain := strings.Map(inIdentifier, fun.Label())
		if plain == "" || plain[0] <= '9' {
			plain = "f" + plain
		}
		prefix := plain
		for uses[prefix] > 0 {
			uses[plain]++
			prefix = fmt.Sprintf("%s_%d", plain, uses[plain])
		}
		uses[prefix]++
		prefixes[i] = prefix
	}
	return prefixes
}
