package clc

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
)

func (f *function) line(format string, args ...any) {
	f.code.WriteString(strings.Repeat("  ", f.indent))
	fmt.Fprintf(&f.code, format, args...)
	f.code.WriteByte('\n')
}

func (f *function) indented(inside func()) {
	f.indent++
	inside()
	f.indent--
}

func (f *function) block(head string, inside func()) {
	f.line("%s {", head)
	f.indented(inside)
	f.line("}")
}

func (f *function) stmts(body []imp.Stmt) {
	for _, stmt := range body {
		f.stmt(stmt)
	}
}

func (f *function) stmt(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		f.line("%s = %s;", f.target(s.Var, s), f.passed(s.Value, *f.vars[s.Var].Decl))
	case *imp.Store:
		if s.Mask != nil && !f.isFullRun(s.To, s.Mask) {
			f.line("%s;", f.moveLanes(s.To, s.Mask, s.Value))
		} else {
			f.line("%s = %s;", f.place(s.To, s.Mask), f.expr(s.Value))
		}
	case *imp.If:
		f.line("if (%s) {", f.expr(s.Cond))
		f.indented(func() { f.stmts(s.Then) })
		if len(s.Else) > 0 {
			f.line("} else {")
			f.indented(func() { f.stmts(s.Else) })
		}
		f.line("}")
	case *imp.For:
		name := f.vars[s.Var].name
		head := fmt.Sprintf("for (%s = %s; %s < %s; %s += %s)", f.target(s.Var, s), f.expr(s.From), name, f.operand(s.To), name, f.expr(s.Step))
		f.block(head, func() { f.stmts(s.Body) })
	case *imp.Loop:
		f.block("for (;;)", func() { f.stmts(s.Body) })
	case *imp.Break:
		f.line("break;")
	case *imp.Return:
		f.line("return%s;", f.returned)
	case *imp.Call:
		f.call(s)
	case *imp.Barrier:
		if f.builtin(convergent, "void", "barrier", "uint"); s.Global {
			f.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
		} else {
			f.line("barrier(CLK_LOCAL_MEM_FENCE);")
		}
	case *imp.Fence:
		f.builtin(effectful, "void", "mem_fence", "uint")
		f.helper("DEVICE_SCOPE", deviceScope)
		f.line("%s();", f.helper("device_fence", deviceFence))
	case *imp.Atomic:
		if call := f.atomicCall(s); s.Old != 0 {
			f.line("%s = %s;", f.vars[s.Old].name, call)
		} else {
			f.line("%s;", call)
		}
	case *imp.Shuffle:
		f.shuffle(s)
	case *imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Mark, *imp.Pack:
		panic(fmt.Sprintf("clc: %T is host code", s))
	}
}

const deviceFence = `#if defined(__NV_CL_C_VERSION)
#define device_fence() __asm__ volatile("membar.gl;" ::: "memory")
#elif defined(__AMDGCN__) && !defined(PORTABLE)
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif defined(DEVICE_SCOPE)
#define device_fence() atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif`

// passed is a value for the variable to.
func (f *function) passed(value imp.Expr, to imp.Decl) string {
	if block, ok := value.(*imp.Ref); ok {
		return f.retyped(f.vars[block.Var].name, *f.vars[block.Var].Decl, to)
	}
	return f.expr(value)
}

func (f *function) retyped(value string, from, to imp.Decl) string {
	if to.Space == imp.Device && from.Type != to.Type {
		return fmt.Sprintf("(%s)%s", f.declaredType(to), value)
	}
	return value
}

func (f *function) call(s *imp.Call) {
	fun := f.callees[s.Fun]
	args := make([]string, len(s.Args))
	for i, arg := range s.Args {
		args[i] = f.passed(arg, fun.Params[i])
	}
	call := fmt.Sprintf("%s(%s)", fun.name, strings.Join(append(args, f.arenaIfAny("")...), ", "))
	receive := func(i int, value string) {
		to := &f.vars[s.Results[i]]
		f.line("%s = %s;", to.name, f.retyped(value, fun.Results[i], *to.Decl))
	}
	switch len(s.Results) {
	case 0:
		f.line("%s;", call)
	case 1:
		receive(0, call)
	default:
		results := f.temporary(fun.name+"_results", call)
		for i := range s.Results {
			receive(i, fmt.Sprintf("%s.r%d", results, i))
		}
	}
}

func (f *function) temporary(typeName, value string) string {
	f.temporaries++
	name := fmt.Sprintf("part_t%d", f.temporaries)
	f.line("%s %s = %s;", typeName, name, value)
	return name
}

func (f *function) element(at imp.Address) string {
	block := &f.vars[at.Block]
	if block.Type == at.Type {
		return fmt.Sprintf("%s[%s]", block.name, f.expr(at.Index))
	}
	return fmt.Sprintf("((%s)%s)[%s]", f.pointerType(block.Space, at.Type), block.name, f.expr(at.Index))
}
