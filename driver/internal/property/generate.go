package property

import (
	"fmt"
	"math/rand/v2"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

type generator struct {
	random *rand.Rand
	size   int64
	// sizes are those chosen so far, by their label in the signature.
	sizes map[int]int64
}

// maxElements bounds a candidate of many dimensions.
const maxElements = 1 << 24

func generate(t *imp.ValueType, size int64, random *rand.Rand) ([]values.Value, error) {
	g := generator{random, size, map[int]int64{}}
	for _, leaf := range values.LeafTypes(t) {
		if count, ok := values.Bytes(prim.U8, g.shape(leaf)); !ok || count > maxElements {
			return nil, fmt.Errorf("a random %s of size %d is too large; lower it with #[prop(size(N))]", t.Text, size)
		}
	}
	return g.value(t)
}

func (g generator) shape(leaf *imp.ValueType) (shape []int64) {
	for _, label := range leaf.Sizes {
		if label >= 0 {
			g.sizes[label] = int64(label)
		} else if _, chosen := g.sizes[label]; !chosen {
			g.sizes[label] = g.random.Int64N(g.size + 1)
		}
		shape = append(shape, g.sizes[label])
	}
	return shape
}

func (g generator) zeros(t *imp.ValueType) (leaves []values.Value) {
	for _, leaf := range values.LeafTypes(t) {
		v := values.Value{Elem: leaf.Elem, Shape: g.shape(leaf)}
		size, _ := values.Bytes(v.Elem, v.Shape)
		v.Data = make([]byte, size)
		leaves = append(leaves, v)
	}
	return leaves
}

func (g generator) value(t *imp.ValueType) ([]values.Value, error) {
	switch {
	case t.Kind == imp.Opaque:
		return nil, fmt.Errorf("values of the abstract type %s need a generator: #[prop(gen(NAME))]", t.Text)
	case t.Kind == imp.Record && t.Rank == 0:
		return g.fields(t.Fields)
	}
	leaves := g.zeros(t)
	switch {
	case t.Kind == imp.Empty:
	case t.Kind == imp.Plain:
		for data := leaves[0].Data; len(data) > 0; data = data[t.Elem.Size():] {
			g.scalar(t.Elem).Append(data[:0])
		}
	case t.Rank > 0:
		for i := range int(leaves[0].Shape[0]) {
			row, err := g.value(values.Row(t))
			if err != nil {
				return nil, err
			}
			for j, part := range row {
				copy(leaves[j].Data[i*len(part.Data):], part.Data)
			}
		}
	default:
		index := g.random.IntN(len(t.Variants))
		payload, err := g.fields(t.Variants[index].Payload)
		if err != nil {
			return nil, err
		}
		leaves[0] = values.Scalar(prim.IntValue(leaves[0].Elem, int64(index)))
		for i, slot := range t.Variants[index].Slots {
			leaves[slot] = payload[i]
		}
	}
	return leaves, nil
}

func (g generator) fields(fields []imp.Field) (leaves []values.Value, err error) {
	for _, field := range fields {
		part, err := g.value(field.Type)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, part...)
	}
	return leaves, nil
}

// scalar is mostly within the size, so that equal numbers occur. One integer in eight is
// anywhere in its type, so that overflows do.
func (g generator) scalar(t prim.Type) prim.Value {
	switch {
	case t == prim.Bool:
		return prim.FromBits(t, g.random.Uint64()&1)
	case t.IsFloat():
		return prim.FloatValue(t, (2*g.random.Float64()-1)*float64(g.size))
	case g.random.IntN(8) == 0:
		return prim.IntValue(t, int64(g.random.Uint64()))
	case t.IsSigned():
		return prim.IntValue(t, g.random.Int64N(2*g.size+1)-g.size)
	default:
		return prim.IntValue(t, g.random.Int64N(g.size+1))
	}
}
