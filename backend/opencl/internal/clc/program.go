// Package clc translates specialised kernels to OpenCL C 1.2.
//
//	__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
//	void main_map_k0(long n_1, __global stored_f32 *xs_2) {
//	  long i_3 = add_i64(mul_i64((long)group_id(256), 256L), (long)local_id());
//	  if (i_3 < n_1) {
//	    xs_2[i_3] = sqrt(xs_2[i_3]);
//	  }
//	}
//
// Each expression has the C type of its IR type. Where C's operator would overflow
// or widen, as in add_i64, a small function stands in for it.
//
// vectors.go writes the vectors that only a CPU's kernels have.
//
// Names from the source are only hints. A variable ends in _N, a function in _fN
// and a kernel in _kN, so none can meet another, a keyword or a built-in.
package clc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
)

// Program gathers kernels into one source text. The zero Program is empty.
type Program struct {
	// VolatileShared is for a compiler that would move a load of shared memory over a barrier.
	VolatileShared bool

	pragmas, prototypes, helpers strings.Builder
	code                         bytes.Buffer
	defined                      map[string]bool
	kernels, funs                int
}

// Source returns the text of all that has been added.
func (p *Program) Source() string { return p.source("") }

func (p *Program) source(declarations string) string {
	return "// Every operation rounds, so that all devices agree.\n#pragma OPENCL FP_CONTRACT OFF\n" +
		p.pragmas.String() + declarations + "\n" + p.helpers.String() + p.code.String()
}

// Add translates a kernel with its functions, and returns its name in the source.
func (p *Program) Add(kernel *backend.Specialised) string {
	u := &unit{Program: p, groupSize: kernel.GroupSize, lanes: int(kernel.Lanes), arenaBytes: kernel.ArenaBytes(), callees: map[string]callee{}}
	u.coherent, u.shuffles = kernel.Needs.Fences, kernel.Needs.Shuffles
	for _, fun := range kernel.Funs {
		u.function(fun)
	}
	return u.kernel(kernel.Kernel)
}

// unit is one kernel with its functions.
type unit struct {
	*Program
	groupSize int64
	lanes     int
	callees   map[string]callee
	// arenaBytes is zero unless there is an arena, which every function is then passed.
	arenaBytes int64
	// coherent makes all device memory volatile. A fence means that groups talk
	// through it, and a GPU would otherwise answer loads from a stale cache.
	coherent bool
	// shuffles is set if the kernel has a Shuffle, which decides how threads are numbered.
	shuffles bool
}

const arenaName = "arena"

// arenaIfAny is the last parameter or argument of a function, if it has that one.
func (u *unit) arenaIfAny(typeName string) []string {
	if u.arenaBytes == 0 {
		return nil
	}
	return []string{typeName + arenaName}
}

type callee struct {
	*imp.Fun
	name string
}

// define returns name, after writing its definition to a part of the source unless that is done.
func (p *Program) define(part *strings.Builder, name, format string, args ...any) string {
	if p.defined == nil {
		p.defined = map[string]bool{}
	}
	if !p.defined[name] {
		p.defined[name] = true
		fmt.Fprintf(part, format+"\n", args...)
	}
	return name
}

func (p *Program) enable(extension string) {
	p.define(&p.pragmas, extension, "#pragma OPENCL EXTENSION %s : enable", extension)
}

// helper returns name, whose definition the program then holds.
func (p *Program) helper(name, format string, args ...any) string {
	return p.define(&p.helpers, name, format, args...)
}

func (u *unit) kernel(kernel *imp.Kernel) string {
	name := fmt.Sprintf("%s_k%d", identifier(kernel.Name), u.kernels)
	u.kernels++
	f := u.newFunction(kernel.Body, kernel.Params, kernel.Variables())
	f.line("")
	f.line("__kernel __attribute__((reqd_work_group_size(%d, 1, 1)))", u.groupSize)
	f.block(fmt.Sprintf("void %s(%s)", name, f.parameters(kernel.Params)), func() {
		if u.arenaBytes > 0 {
			f.line("__local ulong %s[%d];", arenaName, u.arenaBytes/8)
		}
		f.prepareShuffles()
		f.declareLocals(kernel.Locals)
		f.stmts(kernel.Body)
	})
	return name
}

// function returns one result as itself, and several in a struct.
func (u *unit) function(fun *imp.Fun) {
	name := fmt.Sprintf("%s_f%d", identifier(fun.Name), u.funs)
	u.funs++
	u.callees[fun.Name] = callee{fun, name}
	f := u.newFunction(fun.Body, fun.Params, fun.Variables())
	f.line("")
	var fields, values []string
	for i, result := range fun.Results {
		f.vars[result.Name].declaredAt = nil
		fields = append(fields, fmt.Sprintf("%s; ", declarator(f.declaredType(result), fmt.Sprint("r", i))))
		values = append(values, f.vars[result.Name].name)
	}
	resultType := "void"
	switch {
	case len(values) == 1:
		resultType, f.returned = f.declaredType(fun.Results[0]), " "+values[0]
	case len(values) > 1:
		resultType = name + "_results"
		f.line("typedef struct { %s} %s;", strings.Join(fields, ""), resultType)
		f.returned = fmt.Sprintf(" (%s){%s}", resultType, strings.Join(values, ", "))
	}
	// LLVM moves the address of a kernel's shared block into a static function that it does not inline.
	// PoCL gives each group its own block only in the kernel itself, so the function would read other memory.
	qualifier := ""
	switch {
	case fun.NeverInline:
		qualifier = "__attribute__((noinline)) "
	case u.arenaBytes == 0 && !slices.ContainsFunc(fun.Params, func(p imp.Decl) bool { return p.Space == imp.Shared }):
		qualifier = "static "
	}
	f.block(fmt.Sprintf("%s%s(%s)", qualifier, declarator(resultType, name), f.parameters(fun.Params, u.arenaIfAny("__local ulong *")...)), func() {
		f.declareLocals(fun.Results)
		f.declareLocals(fun.Locals)
		f.stmts(fun.Body)
		f.stmt(&imp.Return{})
	})
}

// identifier keeps what is safe of a name. Capitals go, since macros such as
// M_PI_2 look like variables, and so does length, since drivers name files after kernels.
func identifier(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	id := strings.Join(words, "_")
	if id == "" || id[0] <= '9' {
		id = "v" + id
	}
	return strings.TrimSuffix(id[:min(len(id), 40)], "_")
}
