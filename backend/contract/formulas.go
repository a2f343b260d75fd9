package contract

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// formula is a scalar expression. It should compute what it folds to when its arguments
// are constants, as the builder folds by prim.Eval and prim.Convert.
type formula struct {
	name     string
	operands []prim.Type
	// build is given no kernel when it is to fold.
	build func(k *kernel, args []value) value
	// close, unless nil, accepts results other than the one wanted.
	close func(got, want prim.Value) bool
}

// unary is a formula of one argument, which needs no statements.
func unary(name string, t prim.Type, of func(value) value) formula {
	return formula{name: name, operands: []prim.Type{t}, build: func(_ *kernel, args []value) value { return of(args[0]) }}
}

// slot is the index, among elements of type t, of an 8-byte cell.
func slot(cell value, t prim.Type) value { return cell.Mul(i32(int64(8 / t.Size()))) }

// operand identifies a column of input.
type operand struct {
	t        prim.Type
	position int
}

// evaluate runs all formulas on all rows in one kernel, and returns each one's
// arguments and results.
func (s session) evaluate(formulas []formula) (columns map[operand][]prim.Value, results [][]prim.Value) {
	k := &kernel{name: "formulas"}
	out, in := k.block(prim.U64), k.block(prim.U64)
	columns = map[operand][]prim.Value{}
	var input []byte
	var types []prim.Type
	atRow := func(row value) {
		// Each column has room for the widest type.
		cell := func(column int, t prim.Type) value { return row.Add(i32(int64(column * rows * 8 / t.Size()))) }
		loaded := map[operand]value{}
		for i, f := range formulas {
			var args []value
			for position, t := range f.operands {
				key := operand{t, position}
				if columns[key] == nil {
					loaded[key] = k.Var("", in.As(t).At(cell(len(columns), t)).Value())
					columns[key] = column(t, position)
					for _, v := range columns[key] {
						input = v.Append(input)
					}
					input = append(input, make([]byte, rows*(8-t.Size()))...)
				}
				args = append(args, loaded[key])
			}
			result := f.build(k, args)
			k.Store(out.As(result.Type).At(cell(i, result.Type)), result)
			types = append(types, result.Type)
		}
	}
	if s.inLanes {
		const each = 21 // which leaves a vector part empty
		from := k.Var("", threadID().Mul(i32(each)))
		k.sideBySide(from, from.Add(i32(each)).Min(i32(rows)), func(row value) {
			atRow(row)
			k.favourLanes(row)
		})
	} else {
		atRow(k.Var("", threadID()))
	}
	output := s.zeros(prim.U64, len(formulas)*rows)
	s.launch(s.prepare(k), rows/groupSize, blockArg(output), blockArg(s.upload(input)))
	data := s.download(output)
	results = make([][]prim.Value, len(formulas))
	for i, t := range types {
		for row := range rows {
			results[i] = append(results[i], prim.Load(t, data[8*i*rows+row*t.Size():]))
		}
	}
	return columns, results
}

// check reports the first few rows that each formula gets wrong.
func (s session) check(formulas []formula) {
	s.Helper()
	// A device may flush the denormals of f32 and f64, which this first formula shows.
	tiny := prim.FromBits(prim.F32, 1)
	columns, results := s.evaluate(append([]formula{s.operator(prim.Add, prim.F32)}, formulas...))
	flushes := results[0][0] != prim.Eval(prim.Add, prim.F32, tiny, tiny)

	for i, f := range formulas {
		wrong := 0
		args, constants := make([]prim.Value, len(f.operands)), make([]value, len(f.operands))
		for row, got := range results[i+1] {
			for position, t := range f.operands {
				args[position] = columns[operand{t, position}][row]
				constants[position] = build.Const(args[position])
			}
			want, _ := f.build(nil, constants).Constant()
			switch {
			case got == want, isNaN(got) && isNaN(want), f.close != nil && f.close(got, want):
			case flushes && (isTiny(want) || slices.ContainsFunc(args, isDenormal)):
			default:
				if wrong++; wrong <= 3 {
					s.Errorf("%s%v is %v, want %v", f.name, args, got, want)
				}
			}
		}
	}
}

func isNaN(v prim.Value) bool { return v.Type.IsFloat() && math.IsNaN(v.Float()) }

// isTiny reports whether a denormal that was flushed on the way to a float would show in it.
func isTiny(v prim.Value) bool {
	size := 0.0
	if v.Type == prim.F32 || v.Type == prim.F64 {
		size = math.Abs(v.Float())
	}
	return size > 0 && (size < 0x1p-969 || v.Type == prim.F32 && size < 0x1p-102)
}

func isDenormal(v prim.Value) bool {
	if v.Type != prim.F32 && v.Type != prim.F64 {
		return false
	}
	return v.Float() != 0 && v.Bits&prim.FloatValue(v.Type, math.Inf(1)).Bits == 0
}

// within accepts a float that is at most so many representable steps away.
func within(ulps uint64) func(got, want prim.Value) bool {
	return func(got, want prim.Value) bool {
		a, b := prim.Eval(prim.Abs, got.Type, got).Bits, prim.Eval(prim.Abs, want.Type, want).Bits
		distance := max(a, b) - min(a, b)
		if math.Signbit(got.Float()) != math.Signbit(want.Float()) {
			distance = a + b
		}
		return !isNaN(got) && !isNaN(want) && distance <= ulps
	}
}
