package check

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Error is the first broken rule.
type Error struct {
	// In is the function or kernel, as in "kernel main_map_1", or "the program".
	In string
	// Stmt is the statement at fault, if there is one.
	Stmt    imp.Stmt
	Problem string
}

func (e *Error) Error() string {
	if e.Stmt == nil {
		return e.In + ": " + e.Problem
	}
	firstLine, _, _ := strings.Cut(imp.Print(e.Stmt), "\n")
	return fmt.Sprintf("%s: %s, in %.200s", e.In, e.Problem, firstLine)
}

// Device says what specialised code may use.
type Device struct {
	HasType func(prim.Type) bool
	HasOp   func(prim.Op, prim.Type) bool
}

// Program checks a program that is independent of any device.
func Program(prog *imp.Program) (err error) {
	defer catch(&err)
	c := &checker{in: "the program"}
	c.hostFuns = index(c, "function", prog.Funs, funName)
	c.deviceFuns = index(c, "device function", prog.DeviceFuns, funName)
	c.kernels = index(c, "kernel", prog.Kernels, func(k *imp.Kernel) string { return k.Name })
	c.tunables = index(c, "tuning parameter", prog.Tunables, func(t imp.Tunable) string { return t.Name })
	c.globals = map[imp.Name]imp.Decl{}
	for _, constant := range prog.Constants {
		c.constant(constant)
	}
	for _, entry := range prog.Entries {
		c.require(c.hostFuns[entry.Fun] != nil, "an entry point names the unknown function %s", entry.Fun)
	}
	for _, site := range prog.Sites {
		c.message(site.Message, len(site.Values))
	}
	for _, fun := range prog.Funs {
		c.fun(fun, hostFunction)
	}
	for _, fun := range prog.DeviceFuns {
		c.fun(fun, deviceFunction)
	}
	for _, kernel := range prog.Kernels {
		c.kernel(kernel)
	}
	finished := map[string]bool{}
	for _, fun := range prog.DeviceFuns {
		c.forbidRecursion(fun, finished)
	}
	return nil
}

// Specialised checks a kernel that has been specialised to a device, and the functions that
// it calls, callees first. The rules that this adds are listed at backend.Specialised.
func Specialised(kernel *imp.Kernel, funs []*imp.Fun, device Device) (err error) {
	defer catch(&err)
	c := &checker{device: &device, deviceFuns: map[string]*imp.Fun{}, hasArena: kernel.ArenaBytes != nil}
	for _, fun := range funs {
		c.calledBy = " of kernel " + kernel.Name
		c.fun(fun, deviceFunction)
		c.require(c.deviceFuns[fun.Name] == nil, "it is defined twice")
		c.deviceFuns[fun.Name] = fun
	}
	c.kernel(kernel)
	return nil
}

// checker holds what is known of the whole program, and where the check has come to.
type checker struct {
	hostFuns, deviceFuns map[string]*imp.Fun
	kernels              map[string]*imp.Kernel
	tunables             map[string]imp.Tunable
	globals              map[imp.Name]imp.Decl
	// device is nil unless the code is specialised.
	device   *Device
	hasArena bool
	calledBy string

	in   string
	stmt imp.Stmt
	scope
}

func (c *checker) fail(format string, args ...any) {
	panic(&Error{In: c.in, Stmt: c.stmt, Problem: fmt.Sprintf(format, args...)})
}

func (c *checker) require(holds bool, format string, args ...any) {
	if !holds {
		c.fail(format, args...)
	}
}

func catch(err *error) {
	switch reason := recover().(type) {
	case nil:
	case *Error:
		*err = reason
	default:
		panic(reason)
	}
}

func funName(fun *imp.Fun) string { return fun.Name }

func index[T any](c *checker, what string, items []T, nameOf func(T) string) map[string]T {
	byName := make(map[string]T, len(items))
	for _, item := range items {
		_, taken := byName[nameOf(item)]
		c.require(!taken, "the %s %s is defined twice", what, nameOf(item))
		byName[nameOf(item)] = item
	}
	return byName
}

func (c *checker) constant(constant *imp.Constant) {
	fun := c.hostFuns[constant.Fun]
	c.require(fun != nil, "a constant names the unknown function %s", constant.Fun)
	c.require(len(fun.Params) == 0, "the constant %s has parameters", fun.Name)
	c.require(len(fun.Results) == len(constant.Globals), "the constant %s has %d results for %d globals", fun.Name, len(fun.Results), len(constant.Globals))
	for i, global := range constant.Globals {
		_, taken := c.globals[global.Name]
		c.require(global.Name < 0 && !taken, "%s is not a new global name", nameOf(global.Name))
		c.assignable(typeOf(global), typeOf(fun.Results[i]))
		c.globals[global.Name] = global
	}
}

// forbidRecursion follows a device function's calls. Finished is false for those under way.
func (c *checker) forbidRecursion(fun *imp.Fun, finished map[string]bool) {
	if done, seen := finished[fun.Name]; seen {
		c.in = "device function " + fun.Name
		c.require(done, "it is recursive")
		return
	}
	finished[fun.Name] = false
	w := imp.Walker{OnCall: func(call *imp.Call) bool { c.forbidRecursion(c.deviceFuns[call.Fun], finished); return false }}
	w.Fun(fun)
	finished[fun.Name] = true
}

// message checks that a failure's message has a "{}" for each value.
func (c *checker) message(text string, values int) {
	holes := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "{}":
			holes++
			i++
		case "{{", "}}":
			i++
		}
	}
	c.require(holes == values, "the message %q shows %d values, but has %d", text, holes, values)
}
