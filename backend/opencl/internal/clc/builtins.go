package clc

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// builtin notes the use of one overload of a function of OpenCL C, and returns its name.
func (p *Program) builtin(attributes, result, name string, params ...string) string {
	prototype := fmt.Sprintf("%s __attribute__((overloadable%s)) %s(%s);\n", result, attributes, name, strings.Join(params, ", "))
	if p.isNew(prototype) {
		p.prototypes.WriteString(prototype)
	}
	return name
}

// Attributes for builtin.
const (
	pure       = ", const"
	convergent = ", convergent"
	effectful  = ""
)

// builtinFor is builtin for a function that has an operator's operands.
func (p *Program) builtinFor(op prim.Op, t prim.Type, name string) string {
	if op == prim.Mad {
		return p.mad(p.typeName(t))
	}
	params := make([]string, op.Arity())
	for i := range params {
		params[i] = p.typeName(op.Operand(t, i))
	}
	result := p.typeName(t)
	if op == prim.IsNaN || op == prim.IsInf {
		result = "int"
	}
	return p.builtin(pure, result, name, params...)
}

// mad names a function that is fused where that is fast. The built-in of that name may be
// inexact, and PoCL cannot vectorise it.
func (p *Program) mad(typeName string) string {
	name := "mad_" + typeName
	if p.defined[name] {
		return name
	}
	return p.helper(name, "static inline %[1]s %[2]s(%[1]s x, %[1]s y, %[1]s z) {\n#pragma OPENCL FP_CONTRACT ON\n  return x * y + z;\n}", typeName, name)
}

// bitcast names the built-in macro that reads bits as the type to.
func (p *Program) bitcast(to prim.Type) string {
	name := "as_" + p.typeName(to)
	if p.isNew(name) {
		fmt.Fprintf(&p.prototypes, "#define %s(x) __builtin_astype((x), %s)\n", name, p.typeName(to))
	}
	return name
}

// SelfContained is Source for a compiler based on Clang that has not read its
// standard header: it declares the few built-ins that it uses.
func (p *Program) SelfContained() string {
	return p.source(basics + p.prototypes.String())
}

const basics = `typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;
#define INT_MIN (-2147483647 - 1)
#define LONG_MIN (-9223372036854775807L - 1)
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
`
