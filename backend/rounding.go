package backend

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/futhgo/futhgo/backend/internal/mathlib"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Rounding says which of a device's own operators were not rounded correctly.
type Rounding struct{ Div, Sqrt, Fma Widths }

// The probe has a thread for each of its rows. A row has three operands, and then a result for each operator.
const (
	probeGroupSize, probeGroups = 64, 16
	probeRows                   = probeGroupSize * probeGroups
	probeOperands               = 3
)

var probed = []prim.Op{prim.Div, prim.Sqrt, prim.Fma}

// ProbeRounding tries a device's own operators on hard cases, for an API that leaves their accuracy open
// and has no query for it. The backend must be able to translate Fma.
func ProbeRounding(device Device) (wrong Rounding, err error) {
	for _, t := range []prim.Type{prim.F32, prim.F64} {
		if t == prim.F64 && !device.Info().Features.Float64 {
			continue
		}
		rows := hardRows(t)
		results, err := runRows(device, t, rows)
		if err != nil {
			return wrong, err
		}
		for i, widths := range []*Widths{&wrong.Div, &wrong.Sqrt, &wrong.Fma} {
			for row, operands := range rows {
				// A device may flush a denormal result.
				if want := prim.Eval(probed[i], t, operands[:probed[i].Arity()]...); results[row][i] != want && isNormal(want) {
					widths.F32, widths.F64 = widths.F32 || t == prim.F32, widths.F64 || t == prim.F64
				}
			}
		}
	}
	return wrong, nil
}

func isNormal(v prim.Value) bool {
	field := prim.FloatValue(v.Type, math.Inf(1)).Bits
	return v.Bits&field != 0 && v.Bits&field != field
}

// hardRows has near ties, and then numbers of any size. The third operand leaves Fma only the product's last digits.
func hardRows(t prim.Type) (rows [][]prim.Value) {
	add := func(x, y prim.Value) {
		if z := prim.Eval(prim.Neg, t, prim.Eval(prim.Mul, t, x, y)); isNormal(x) && isNormal(y) && isNormal(z) {
			rows = append(rows, []prim.Value{x, y, z})
		}
	}
	for _, pair := range slices.Concat(mathlib.NearTies(prim.Div, t), mathlib.NearTies(prim.Sqrt, t)) {
		add(prim.FloatValue(t, pair[0]), prim.FloatValue(t, cmp.Or(pair[1], 3)))
	}
	for random := rand.New(rand.NewPCG(0, 0)); len(rows) < probeRows; {
		add(prim.FromBits(t, random.Uint64()), prim.FromBits(t, random.Uint64()))
	}
	return rows
}

func probeKernel(t prim.Type, width int64) *Specialised {
	var b build.Builder
	block := b.Param("rows", t, imp.Device)
	start := b.Let("start", build.Where(imp.GroupID).Times(probeGroupSize).Add(build.LocalID()).Times(width))
	operands := make([]build.Value, probeOperands)
	for i := range operands {
		operands[i] = b.Load(block.At(start.Plus(int64(i))))
	}
	for i, op := range probed {
		b.Store(block.At(start.Plus(int64(probeOperands+i))), build.Op(op, t, operands[:op.Arity()]...))
	}
	return &Specialised{GroupSize: probeGroupSize, Kernel: b.Kernel("rounding")}
}

// runRows returns each row's results.
func runRows(device Device, t prim.Type, rows [][]prim.Value) (results [][]prim.Value, err error) {
	var data []byte
	for _, row := range rows {
		for _, v := range row {
			data = v.Append(data)
		}
		data = append(data, make([]byte, len(probed)*t.Size())...)
	}
	code := probeKernel(t, int64(probeOperands+len(probed)))
	code.ProductsHidden = device.Info().HideProducts
	kernel, err := device.Prepare(code)
	if err != nil {
		return nil, err
	}
	buffer, err := device.Alloc(int64(len(data)))
	if err != nil {
		return nil, err
	}
	defer device.Free(buffer)
	err = cmp.Or(device.Write(buffer, 0, data), device.Launch(kernel, probeGroups, []Arg{{Buffer: buffer}}), device.Read(buffer, 0, data))
	for row := range slices.Chunk(data, len(data)/len(rows)) {
		var values []prim.Value
		for bytes := range slices.Chunk(row[probeOperands*t.Size():], t.Size()) {
			values = append(values, prim.Load(t, bytes))
		}
		results = append(results, values)
	}
	return results, err
}
