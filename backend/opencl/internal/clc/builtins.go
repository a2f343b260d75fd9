package clc

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// builtin notes the use of one overload of a function of OpenCL C, and returns its name.
func (p *Program) builtin(attributes, result, name string, params ...string) string {
	prototype := fmt.Sprintf("%s __attribute__((overloadable%s)) %s(%s);", result, attributes, name, strings.Join(params, ", "))
	p.define(&p.prototypes, prototype, "%s", prototype)
	return name
}

// Attributes for builtin.
const (
	pure       = ", const"
	convergent = ", convergent"
	effectful  = ""
)

// callBuiltin applies an operator by calling the function of this name.
func (f *function) callBuiltin(name string, e *imp.Apply) string {
	if e.Op == prim.Mad {
		return f.invoke(f.mad(f.valueType(e.Type, f.isVector(e))), e.Args)
	}
	return f.invoke(f.overload(name, e), e.Args)
}

// overload is builtin for the function of this name that applies an operator.
func (f *function) overload(name string, e *imp.Apply) string {
	vector := f.isVector(e)
	result := f.valueType(e.Type, vector)
	params := make([]string, len(e.Args))
	for i := range params {
		params[i] = f.valueType(e.Op.Operand(e.Type, i), vector)
	}
	if e.Op == prim.IsNaN || e.Op == prim.IsInf {
		result = "int"
	}
	return f.builtin(pure, result, name, params...)
}

// mad names a function that is fused where that is fast. The built-in of that name may be
// inexact, and PoCL cannot vectorise it.
func (p *Program) mad(typeName string) string {
	name := "mad_" + typeName
	return p.helper(name, "static inline %[1]s %[2]s(%[1]s x, %[1]s y, %[1]s z) {\n#pragma OPENCL FP_CONTRACT ON\n  return x * y + z;\n}", typeName, name)
}

// bitcast names the built-in macro that reads bits as a type.
func (p *Program) bitcast(typeName string) string {
	return p.define(&p.prototypes, "as_"+typeName, "#define as_%[1]s(x) __builtin_astype((x), %[1]s)", typeName)
}

// SelfContained is Source for a compiler based on Clang that has not read its
// standard header: it declares the few built-ins that it uses, and so leaves out the vendors' extensions.
func (p *Program) SelfContained() string {
	return p.source(basics + p.prototypes.String())
}

const basics = `#define PORTABLE
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;
#define INT_MIN (-2147483647 - 1)
#define LONG_MIN (-9223372036854775807L - 1)
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
`
