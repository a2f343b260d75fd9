package values

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/prim"
)

func within(t *testing.T, elem prim.Type, text string) Value {
	t.Helper()
	bounds, err := ParseBounds(text, elem)
	if err != nil {
		t.Fatal(err)
	}
	return bounds.Fill(Value{Elem: elem, Shape: []int64{200}}, rand.New(rand.NewPCG(1, 2)))
}

func TestBoundsAreInclusive(t *testing.T) {
	for _, test := range []struct {
		elem         prim.Type
		bounds, want string
	}{
		{prim.I8, "-1:1", "-1i8 0i8 1i8"},
		{prim.U16, "65534:65535", "65534u16 65535u16"},
		{prim.U64, "9223372036854775807:9223372036854775808", "9223372036854775807u64 9223372036854775808u64"},
		{prim.Bool, "true:true", "true"},
		{prim.F32, "0.1:0.1", "0.1f32"},
	} {
		v, seen := within(t, test.elem, test.bounds), map[string]bool{}
		for i := range int(v.Shape[0]) {
			seen[v.At(i).String()] = true
		}
		if got := strings.Join(slices.Sorted(maps.Keys(seen)), " "); got != test.want {
			t.Errorf("%s within %s: got %s, want %s", test.elem, test.bounds, got, test.want)
		}
	}
}

func TestWidestBoundsDoNotOverflow(t *testing.T) {
	for elem, bounds := range map[prim.Type]string{prim.F64: "-1.7e308:1.7e308", prim.I64: "-9223372036854775808:9223372036854775807"} {
		v, negative := within(t, elem, bounds), 0
		for i := range int(v.Shape[0]) {
			x := prim.Convert(prim.F64, v.At(i)).Float()
			if math.Abs(x) >= 1.7e308 {
				t.Fatalf("%s: got %v", elem, x)
			} else if x < 0 {
				negative++
			}
		}
		if negative < 70 || negative > 130 {
			t.Errorf("%s: %d of 200 are negative", elem, negative)
		}
	}
}
