package lower

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Program lowers a program at the mem stage. The result does not depend on the
// number of jobs.
func Program(ctx *transform.Context, prog *ir.Program) (*imp.Program, error) {
	if prog.Stage != ir.Mem {
		return nil, fmt.Errorf("lowering takes stage %v, but got stage %v", ir.Mem, prog.Stage)
	}
	ctx = ctx.For("lower")
	roles, err := findRoles(ctx, prog)
	if err != nil {
		return nil, err
	}
	whole := &program{roles: roles, globals: prog.Globals(), options: code.Options{Globals: map[imp.Name]imp.Decl{}}}
	for _, r := range roles {
		whole.options.KernelsFail = whole.options.KernelsFail || r.kernelsFail
	}
	result := &imp.Program{}
	for _, c := range prog.Constants {
		result.Constants = append(result.Constants, whole.constant(c))
	}
	for _, entry := range prog.Entries {
		result.Entries = append(result.Entries, &imp.Entry{Fun: entry.Fun, Signature: entry.Signature})
	}

	prefixes := kernelPrefixes(prog.Funs)
	host, device := make([]*code.Unit, len(prog.Funs)), make([]*code.Unit, len(prog.Funs))
	err = ctx.Each(prog.Funs, func(i int, fun *ir.Fun) error {
		if roles[fun.Name].recursive {
			return errors.New("a kernel calls it, and it is recursive")
		}
		if roles[fun.Name].onHost {
			host[i] = whole.function(fun, imp.OnHost, prefixes[i])
			markNeedless(host[i].Tunables, fun)
		}
		if roles[fun.Name].onDevice {
			device[i] = whole.function(fun, imp.OnDevice, prefixes[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	link(result, host, device)
	return result, nil
}

// program holds what the functions share. They only read it.
type program struct {
	roles   roleTable
	globals map[ir.Name]ir.Param
	options code.Options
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

// kernelPrefixes returns a distinct identifier for each function.
func kernelPrefixes(funs []*ir.Fun) []string {
	prefixes := make([]string, len(funs))
	uses := map[string]int{}
	for i, fun := range funs {
		plain := strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
				return r
			}
			return '_'
		}, fun.Label())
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

// link gathers the units, and the built-in functions that they call, in order.
func link(prog *imp.Program, host, device []*code.Unit) {
	missing := func(u *code.Unit) bool { return u == nil }
	host = slices.DeleteFunc(host, missing)
	written, listed := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(host); i++ {
		unit := host[i]
		prog.Funs = append(prog.Funs, unit.Fun)
		prog.Kernels = append(prog.Kernels, unit.Kernels...)
		prog.Sites = unit.LinkSites(prog.Sites)
		for _, tunable := range unit.Tunables {
			if !listed[tunable.Name] {
				listed[tunable.Name] = true
				prog.Tunables = append(prog.Tunables, tunable)
			}
		}
		for _, builtin := range unit.Builtins {
			if !written[builtin.Name] {
				written[builtin.Name] = true
				b := code.New(builtin.Name, imp.OnHost, code.Options{})
				builtin.Write(b)
				host = append(host, b.Finish())
			}
		}
	}
	for _, unit := range slices.DeleteFunc(device, missing) {
		prog.DeviceFuns = append(prog.DeviceFuns, unit.Fun)
		prog.Sites = unit.LinkSites(prog.Sites)
	}
}
