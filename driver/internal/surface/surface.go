package surface

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/command"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Lines returns the list, sorted.
func Lines() []string {
	lines := slices.Concat(command.Surface(), schema(), operators())
	for _, pass := range pipeline.Optional() {
		lines = append(lines, "disable "+pass)
	}
	for version := 1; version <= artifact.Version; version++ {
		lines = append(lines, fmt.Sprint("artifact version ", version))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Nodes returns the structs of the imperative IR that an artifact can hold. A Walker has a hook for each.
func Nodes() (nodes []reflect.Type) {
	for hook := range reflect.TypeFor[imp.Walker]().Fields() {
		node := hook.Type.In(0)
		if node.Kind() == reflect.Pointer {
			node = node.Elem()
		}
		if node.Kind() == reflect.Struct && isStored(node, "") {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// isStored reports whether a node, with the named field set if it has one, is legal before
// kernels are specialised. The fields that are not are all flags or expressions.
func isStored(node reflect.Type, field string) bool {
	sample := reflect.New(node)
	switch value := sample.Elem().FieldByName(field); {
	case value.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.IsValid() && value.Type() == reflect.TypeFor[imp.Expr]():
		value.Set(reflect.ValueOf(imp.Int(prim.I32, 0)))
	}
	if sample.Elem().Type().Implements(reflect.TypeFor[imp.Node]()) {
		sample = sample.Elem()
	}
	x := sample.Interface().(imp.Node)
	return imp.Illegal(x, imp.OnHost) == "" || imp.Illegal(x, imp.OnDevice) == ""
}

// schema lists Go's names, of which the text form's are made.
func schema() (lines []string) {
	for _, node := range Nodes() {
		lines = append(lines, "artifact node "+node.Name())
		for field := range node.Fields() {
			if !isStored(node, field.Name) {
				continue
			}
			lines = append(lines, fmt.Sprintf("artifact field %s.%s %v", node.Name(), field.Name, field.Type))
			for _, name := range constants(field.Type) {
				lines = append(lines, "artifact constant "+field.Type.Name()+" "+name)
			}
		}
	}
	return lines
}

// constants returns the names of an enumeration, whose String panics beyond the last.
func constants(t reflect.Type) (names []string) {
	defer func() { _ = recover() }()
	for i := uint8(0); t.Kind() == reflect.Uint8 && i < 255; i++ {
		names = append(names, reflect.ValueOf(i).Convert(t).Interface().(fmt.Stringer).String())
	}
	return names
}

// operators gives a few rounded results with each name, so that none takes on another meaning.
// The scalar library is linked by these names too, and the backends' tests hold it to prim.Eval.
func operators() (lines []string) {
	integers := [][]int64{{-7, 3, 2}, {12, 5, 1}, {3, -4, 0}}
	floats := [][]float64{{0.375, -1.5, 2}, {-2.75, 0.5, 3}, {1.625, 2, -1}}
	for _, op := range prim.Ops() {
		for t := prim.Bool; t <= prim.F64; t++ {
			if !op.Accepts(t) {
				continue
			}
			words := []string{fmt.Sprintf("artifact operator %v.%v", op, t)}
			for sample := range integers {
				args := make([]prim.Value, op.Arity())
				for i := range args {
					switch operand := op.Operand(t, i); {
					case operand.IsFloat():
						args[i] = prim.FloatValue(operand, floats[sample][i])
					case operand == prim.Bool:
						args[i] = prim.BoolValue(integers[sample][i]%2 == 0)
					default:
						args[i] = prim.IntValue(operand, integers[sample][i])
					}
				}
				words = append(words, rounded(prim.Eval(op, t, args...)))
			}
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func rounded(v prim.Value) string {
	if v.Type.IsFloat() {
		return fmt.Sprintf("%.3g", v.Float())
	}
	return strings.TrimSuffix(v.String(), v.Type.String())
}
