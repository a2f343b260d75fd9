package futhark_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/futhark"
)

func construct(typeName, variant string, payload ...any) futhark.Opaque {
	return must(valuesProgram().Construct(typeName, variant, payload...))
}

type trail struct {
	ID    uint16
	Steps []int32
}

func TestSumsAreMadeReadAndCompared(t *testing.T) {
	s := openValues(t, futhark.Options{})
	dot, l2 := construct("metric", "dot"), construct("metric", "l2")
	got := must(call[futhark.Opaque](s, "other", dot))
	s.expect(fmt.Sprint(got == l2, got == dot, got, " ", got.Variant()), "true false #l2 l2")
	s.expect(must(valuesProgram().Restore("metric", must(got.MarshalBinary()))) == l2, "true")

	some, none := construct("option f32", "some", float32(3)), construct("option f32", "none")
	roots := must(call[[]futhark.Opaque](s, "roots", []float32{9, -1, 4}))
	s.expect(roots, "[#some 3.0f32 #none #some 2.0f32]")
	s.expect(fmt.Sprint(roots[0] == some, roots[1] == none, roots[2] == some), "true true false")
	s.expect(must(call[futhark.Opaque](s, "root", float32(-4))) == none, "true")
	var x float32
	s.expect(fmt.Sprint(roots[2].Payload(&x)), "<nil>")
	s.expect(x, "2")
	s.expect(must(call[[]float32](s, "or_zeros", []futhark.Opaque{none, some, roots[2]})), "[0 3 2]")
}

func TestAnAbsentPayloadTakesItsSizesFromTheCall(t *testing.T) {
	s := openValues(t, futhark.Options{})
	weights := []float32{10, 100}
	some, none := construct("option ([]f32)", "some", weights), construct("option ([]f32)", "none")
	clear(weights)
	s.expect(must(call[[]float32](s, "weighted", []float32{1, 2}, []futhark.Opaque{none, some, none})), "[3 210 3]")
	s.expect(must(call[[]float32](s, "weighted", []float32{1, 2, 3}, []futhark.Opaque{none})), "[6]")
	empty := construct("option ([]f32)", "some", []float32{})
	s.expect(errorOf(call[[]float32](s, "weighted", []float32{1, 2}, []futhark.Opaque{some, empty})),
		"weighted: argument weights: the array is ragged: dimension 2 has both size 2 and size 0")
}

func TestSumsPrintAndRoundTripThroughJSON(t *testing.T) {
	s := openValues(t, futhark.Options{})
	hidden := must(call[futhark.Opaque](s, "hide", int32(7)))
	pair := struct {
		A int8
		B bool
	}{-8, true}
	half := construct("option f16", "some", futhark.ToFloat16(-0.1))
	for _, test := range []struct {
		event      futhark.Opaque
		text, json string
	}{
		{construct("event", "idle"), "#idle", `"idle"`},
		{construct("event", "moved", point{1, 2, 0.1, 4}, pair, struct{}{}),
			"#moved {w = 4.0f32, x = 1.0f32, y = 2.0f32, z = 0.1f32} (-8i8, true) ()", `{"moved":[{"w":4,"x":1,"y":2,"z":0.1},[-8,true],{}]}`},
		{construct("event", "scored", half, uint64(math.MaxUint64), construct("metric", "l2")),
			"#scored (#some (-0.099975586f16)) 18446744073709551615u64 #l2", `{"scored":[{"some":-0.099975586},18446744073709551615,"l2"]}`},
		{construct("event", "path", []trail{{1, []int32{2, 3, 4}}, {5, []int32{6, 7, 8}}}, [][]float64{{0.5}, {1e300}}),
			"#path [{id = 1u16, steps = [2i32, 3i32, 4i32]}, {id = 5u16, steps = [6i32, 7i32, 8i32]}] [[0.5f64], [1e+300f64]]",
			`{"path":[[{"id":1,"steps":[2,3,4]},{"id":5,"steps":[6,7,8]}],[[0.5],[1e+300]]]}`},
		{construct("event", "hidden", hidden), "#hidden <opaque secret.t>", `{"hidden":` + string(must(json.Marshal(must(hidden.MarshalBinary())))) + `}`},
		{futhark.Opaque{}, "<opaque zero>", "null"},
	} {
		s.expect(test.event, test.text)
		s.expect(string(must(json.Marshal(test.event))), test.json)
		s.expect(must(valuesProgram().RestoreJSON("event", []byte(test.json))) == test.event, "true")
		if test.event.Variant() != "" {
			s.expect(must(call[[]futhark.Opaque](s, "events", []futhark.Opaque{test.event, test.event}))[1] == test.event, "true")
		}
	}
}

func TestBadSumsNameTheirCause(t *testing.T) {
	made := func(typeName, variant string, payload ...any) error {
		return errorOf(valuesProgram().Construct(typeName, variant, payload...))
	}
	read := func(typeName, text string) error { return errorOf(valuesProgram().RestoreJSON(typeName, []byte(text))) }
	some := construct("option f32", "some", float32(math.NaN()))
	for _, test := range []struct {
		err  error
		want string
	}{
		{made("point", "dot"), `no entry point has an opaque type "point"`},
		{made("metric", "cosine"), `the type metric has no constructor "cosine"`},
		{made("secret.t", "of", int32(1)), `the type secret.t has no constructor "of"`},
		{made("metric", "dot", 1), "#dot: got 1 values, want 0"},
		{made("option f32", "some", 1.0), "#some: Go's float64 does not fit f32"},
		{made("option f32", "some", nil), "#some: nil is no f32"},
		{made("event", "hidden", futhark.Opaque{}), "#hidden: an opaque value is its zero value"},
		{made("event", "path", []trail{{}, {Steps: []int32{1}}}, [][]float64{}), "#path: the array is ragged"},
		{made("event", "path", []trail{}, [][]float64{{1}, {2}}), "#path: the sizes do not make a event"},
		{some.Payload(), "#some holds 1 values, not 0"},
		{some.Payload(float32(0)), "got float32, want the address of a variable"},
		{some.Payload(new(int32)), "Go's int32 does not fit f32"},
		{futhark.Opaque{}.Payload(), "<opaque zero> has no constructor"},
		{errorOf(json.Marshal(some)), "unsupported value: NaN"},
		{json.Unmarshal([]byte(`"dot"`), new(futhark.Opaque)), "cannot tell which type"},
		{read("metric", `"cosine"`), `has no constructor "cosine"`},
		{read("metric", `"dot" "l2"`), "after top-level value"},
		{read("metric", `{}`), "the JSON {} is no metric"},
		{read("option f32", `"some"`), "#some: got 0 values, want 1"},
		{read("option f32", `{"some": null}`), "#some: the JSON null is no f32"},
		{read("option f16", `{"some": 1e6}`), "#some: the JSON 1e6 is no f16"},
		{read("event", `{"scored": ["none", -1, "dot"]}`), "the JSON -1 is no u64"},
		{read("event", `{"moved": [{"w":1,"x":1,"y":1,"q":1}, [1, true], {}]}`), `lacks the field "z"`},
		{read("event", `{"hidden": "AAAA"}`), "not a value that a Futhark program has stored"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got  %v\nwant %s", test.err, test.want)
		}
	}
}
