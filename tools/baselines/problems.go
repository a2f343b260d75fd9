package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

// A shape is a choice of a shader's constants.
type shape struct{ group, items, across, depth int64 }

func (s shape) String() string {
	text := fmt.Sprintf("%d threads, %d items", s.group, s.items)
	if s.across > 0 {
		text += fmt.Sprintf(", %d across, depth %d", s.across, s.depth)
	}
	return text
}

// A problem is one computation, as a shader and as entry points in Futhark.
type problem struct {
	name string
	// sizes are by the name of the set.
	sizes  map[string]int64
	shapes []shape
	rivals []rival
	// pose returns the inputs of a size, and the right result.
	pose   func(n int64) (inputs []values.Value, want values.Value)
	groups func(n int64, s shape) int64
	// clearsResult and hasBoard say what must be zeroed before each launch. A board is one
	// more buffer, with two words for each group.
	clearsResult, hasBoard bool
}

// A rival is an entry point that takes some scalars and then a problem's inputs.
type rival struct {
	row, file, entry string
	scalars          []values.Value
}

var problems = []problem{{
	name:   "copy",
	sizes:  map[string]int64{"tiny": 70_001, "cpu": 10_000_000, "gpu": 250_000_000},
	shapes: []shape{{group: 256, items: 1}, {group: 256, items: 4}, {group: 32, items: 16}, {group: 8, items: 16}},
	rivals: []rival{
		{row: "copy", file: "glsl/copy.fut", entry: "main"},
		{row: "copy by a map", file: "glsl/copy.fut", entry: "mapped", scalars: []values.Value{values.Scalar(prim.IntValue(prim.I32, 0))}},
	},
	groups: vectorGroups,
	pose: func(n int64) ([]values.Value, values.Value) {
		xs := integers(n)
		return []values.Value{xs}, xs
	},
}, {
	name:   "reduce",
	sizes:  map[string]int64{"tiny": 70_001, "cpu": 20_000_000, "gpu": 250_000_000},
	shapes: []shape{{group: 256, items: 8}, {group: 256, items: 32}, {group: 32, items: 256}, {group: 8, items: 2048}},
	rivals: []rival{{row: "reduce", file: "reduce.fut", entry: "main"}},
	groups: vectorGroups, clearsResult: true,
	pose: func(n int64) ([]values.Value, values.Value) {
		xs := integers(n)
		return []values.Value{xs}, values.Scalar(prefixSums(xs).At(int(n - 1)))
	},
}, {
	name:   "scan",
	sizes:  map[string]int64{"tiny": 70_001, "cpu": 10_000_000, "gpu": 100_000_000},
	shapes: []shape{{group: 256, items: 4}, {group: 512, items: 4}, {group: 64, items: 16}, {group: 8, items: 16}},
	rivals: []rival{{row: "scan", file: "scan.fut", entry: "main"}},
	groups: vectorGroups, hasBoard: true,
	pose: func(n int64) ([]values.Value, values.Value) {
		xs := integers(n)
		return []values.Value{xs}, prefixSums(xs)
	},
}, {
	name:  "matmul",
	sizes: map[string]int64{"tiny": 70, "cpu": 400, "gpu": 3000},
	shapes: []shape{
		{group: 256, items: 8, across: 16, depth: 8}, {group: 256, items: 4, across: 16, depth: 16},
		{group: 64, items: 8, across: 8, depth: 8}, {group: 8, items: 8, across: 8}, {group: 8, items: 4, across: 8},
	},
	rivals: []rival{{row: "matrix product", file: "matmul.fut", entry: "main"}},
	groups: func(n int64, s shape) int64 {
		return ceilDiv(n, s.across*s.items) * ceilDiv(n, s.group/s.across*s.items)
	},
	pose: matrices,
}}

func ceilDiv(x, y int64) int64 { return (x + y - 1) / y }

// vectorGroups is for a shader whose items are vectors of four elements.
func vectorGroups(n int64, s shape) int64 { return ceilDiv(n, 4*s.group*s.items) }

func integers(n int64) values.Value {
	random, data := rand.New(rand.NewPCG(1, 2)), make([]byte, 0, 4*n)
	for range n {
		data = binary.LittleEndian.AppendUint32(data, random.Uint32())
	}
	return values.Value{Elem: prim.I32, Shape: []int64{n}, Data: data}
}

func prefixSums(xs values.Value) values.Value {
	sum, data := uint32(0), make([]byte, 0, len(xs.Data))
	for i := 0; i < len(xs.Data); i += 4 {
		sum += binary.LittleEndian.Uint32(xs.Data[i:])
		data = binary.LittleEndian.AppendUint32(data, sum)
	}
	xs.Data = data
	return xs
}

// matrices holds small integers, whose product is exact in any order of addition.
func matrices(n int64) ([]values.Value, values.Value) {
	random := rand.New(rand.NewPCG(1, 2))
	left, right, product := make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)
	for i := range left {
		left[i], right[i] = float32(1+random.IntN(16)), float32(1+random.IntN(16))
	}
	for i := range n {
		for k, x := range left[i*n:][:n] {
			row := product[i*n:][:n]
			for j, y := range right[int64(k)*n:][:n] {
				row[j] += x * y
			}
		}
	}
	matrix := func(elements []float32) values.Value {
		data := make([]byte, 0, 4*len(elements))
		for _, x := range elements {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
		return values.Value{Elem: prim.F32, Shape: []int64{n, n}, Data: data}
	}
	return []values.Value{matrix(left), matrix(right)}, matrix(product)
}
