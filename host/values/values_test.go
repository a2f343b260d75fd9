package values

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/prim"
)

func TestReadText(t *testing.T) {
	for _, c := range []struct {
		input string
		want  Type
		text  string
	}{
		{"1", Type{prim.I64, 0}, "1i64"},
		{"-128", Type{prim.I8, 0}, "-128i8"},
		{"18446744073709551615u64", Type{prim.U64, 0}, "18446744073709551615u64"},
		{"1_000", Type{prim.F32, 0}, "1000.0f32"},
		{"0x1f32", Type{prim.I32, 0}, "7986i32"},
		{"0xffu8", Type{prim.U8, 0}, "255u8"},
		{"0xff", Type{prim.I8, 0}, "-1i8"},
		{"-0b101", Type{prim.I16, 0}, "-5i16"},
		{"0x1.8p1f32", Type{prim.F32, 0}, "3.0f32"},
		{"-0.0", Type{prim.F64, 0}, "-0.0f64"},
		{"[1e-2, .5, 2E+1]", Type{prim.F64, 1}, "[0.01f64, 0.5f64, 20.0f64]"},
		{"[f16.nan, -f16.inf, 65504]", Type{prim.F16, 1}, "[f16.nan, -f16.inf, 65504.0f16]"},
		{byteOrderMark + "-- é\r\n[ [true,false] ,\r\n\t[true, true,]]-- end", Type{prim.Bool, 2}, "[[true, false], [true, true]]"},
		{"[1-- one\n,2]", Type{prim.U8, 1}, "[1u8, 2u8]"},
		{"empty ( [2] [0] f32 )", Type{prim.F32, 2}, "empty([2][0]f32)"},
		{`"hi"`, Type{prim.U8, 1}, "[104u8, 105u8]"},
		{`"\n\"\\\65\xe9"`, Type{prim.U8, 1}, "[10u8, 34u8, 92u8, 65u8, 195u8, 169u8]"},
		{`["ab", [1, 2], "cd"]`, Type{prim.U8, 2}, "[[97u8, 98u8], [1u8, 2u8], [99u8, 100u8]]"},
		{`[[1], "a"]`, Type{prim.U8, 2}, "[[1u8], [97u8]]"},
		{`["", ""]`, Type{prim.U8, 2}, "empty([2][0]u8)"},
		{"[empty([1][0]i32), [empty([0]i32)]]", Type{prim.I32, 3}, "empty([2][1][0]i32)"},
		{"+1", Type{prim.I32, 0}, "1i32"},
	} {
		r := NewReader([]byte(c.input))
		v, err := r.Read(c.want)
		if err != nil || v.String() != c.text || r.End() != nil {
			t.Errorf("%q: got %v, %v; want %s", c.input, v, err, c.text)
		}
	}
}

func TestReadAsInTestBlocks(t *testing.T) {
	r := NewReader([]byte("[1u8, 2] 3 [4.5, 6] [255i8, -129] -1u8 [1e39f32, -1e400]"))
	r.Wrap = true
	for _, want := range []string{"[1u8, 2u8]", "3i32", "[4.5f64, 6.0f64]", "[-1i8, 127i8]", "255u8", "[f32.inf, -f32.inf]"} {
		if v, err := r.ReadAny(); err != nil || v.String() != want {
			t.Errorf("got %v, %v; want %s", v, err, want)
		}
	}
}

func TestBadInputIsNamedWithItsPlace(t *testing.T) {
	const dimension = "\x00\x00\x00\x00\x00\x01\x00\x00"
	for _, c := range []struct {
		input   string
		want    Type
		message string
	}{
		{"", Type{prim.I32, 1}, "line 1, column 1: expected []i32, found the end of the input"},
		{"[1,\r\n 128]", Type{prim.I8, 1}, `line 2, column 2: "128" is out of range for i8`},
		{"-1", Type{prim.U32, 0}, `"-1" is out of range for u32`},
		{"99999999999999999999", Type{prim.I64, 0}, "out of range for i64"},
		{"0x100", Type{prim.I8, 0}, "out of range for i8"},
		{"1e39", Type{prim.F32, 0}, "out of range for f32"},
		{"70000", Type{prim.F16, 0}, "out of range for f16"},
		{"[1, 2i64]", Type{prim.I32, 1}, `column 5: expected i32, found "2i64" of type i64`},
		{"1.5", Type{prim.I32, 0}, `expected i32, found "1.5" of type f64`},
		{"1.5i32", Type{prim.I32, 0}, `expected i32, found "1.5i32"`},
		{"1", Type{prim.Bool, 0}, `expected bool, found "1" of type i32`},
		{"banana", Type{prim.F32, 0}, `expected f32, found "banana"`},
		{"[[1, 2], [3]]", Type{prim.I32, 2}, "column 10: the array is ragged: this row has size 1, and the first has size 2"},
		{`["a", "bc"]`, Type{prim.U8, 2}, "column 7: the array is ragged: this row has size 2, and the first has size 1"},
		{`["", [1]]`, Type{prim.U8, 2}, "column 6: the array is ragged: this row has size 1, and the first has size 0"},
		{`["a"]`, Type{prim.I32, 2}, "column 2: expected a row of type []i32, found [1]u8"},
		{`[1, "a"]`, Type{prim.U8, 1}, "column 5: the array is ragged: expected an element"},
		{`"a\q"`, Type{prim.U8, 1}, "column 3: unknown escape sequence"},
		{`"a\"`, Type{prim.U8, 1}, "column 1: the string has no closing quote"},
		{"[[1], 2]", Type{prim.I32, 2}, "column 7: the array is ragged: expected a row"},
		{"[1, [2]]", Type{prim.I32, 1}, "column 5: the array is ragged: expected an element"},
		{"[1, 2]", Type{prim.I32, 2}, "expected [][]i32, found [2]i32"},
		{"[1 2]", Type{prim.I32, 1}, `column 4: expected "," or "]", found "2"`},
		{"[1, 2", Type{prim.I32, 1}, "found the end of the input"},
		{"[]", Type{prim.F32, 1}, "empty([0]f32)"},
		{"(1, 2)", Type{prim.I32, 0}, "a tuple is written as its components"},
		{"empty([2]i32)", Type{prim.I32, 1}, "[2]i32 is not empty"},
		{"empty(i32", Type{prim.I32, 1}, "expected an empty array"},
		{strings.Repeat("[", 1<<20), Type{prim.I32, 1}, "at most 255 dimensions"},
		{"1 2", Type{prim.I32, 0}, `column 3: expected the end of the input, found "2"`},
		{"b\x02\x00  u8\n x", Type{prim.U8, 0}, "line 1, column 10: expected the end"},
		{"b\x01\x00 i32", Type{prim.I32, 0}, "format version 1"},
		{"b\x02\x01 i32\x01", Type{prim.I32, 1}, "ends inside the header"},
		{"b\x02\x00unit", Type{prim.I32, 0}, `unknown type "unit"`},
		{"b\x02\x00bool\x02", Type{prim.Bool, 0}, "neither 0 nor 1"},
		{"b\x02\x01 i32" + dimension, Type{prim.I32, 1}, "needs 4398046511104 bytes, but the input ends after 0"},
		{"b\x02\x02 i32" + dimension + dimension, Type{prim.I32, 2}, "impossible size"},
	} {
		r := NewReader([]byte(c.input))
		_, err := r.Read(c.want)
		if err == nil {
			err = r.End()
		}
		if err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%.40q: got %v; want %s", c.input, err, c.message)
		}
	}
}

func encoded(write func(*bufio.Writer, Value), v Value) []byte {
	var data bytes.Buffer
	w := bufio.NewWriter(&data)
	write(w, v)
	_ = w.Flush()
	return data.Bytes()
}

func random(t testing.TB, description string) Value {
	v, err := Random(description, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestBothNotationsReadBackExactlyFromOneStream(t *testing.T) {
	for elem := prim.Bool; elem <= prim.F64; elem++ {
		for _, shape := range []string{"", "[100]", "[3][1][7]", "[2][0]"} {
			want := random(t, shape+elem.String())
			r := NewReader(append(encoded(WriteBinary, want), encoded(WriteText, want)...))
			for range 2 {
				got, err := r.Read(want.Type())
				if err != nil || !reflect.DeepEqual(got.Shape, want.Shape) || !bytes.Equal(got.Data, want.Data) {
					t.Errorf("got %v, %v; want %v", got, err, want)
				}
			}
		}
	}
}

func TestDifference(t *testing.T) {
	for _, c := range [][3]string{
		{"[1000.1, f64.nan, f64.inf]", "[1000.0, f64.nan, f64.inf]", ""},
		{"[1.1, f64.inf]", "[1.0, f64.inf]", "got 1.1f64, expected 1.0f64 at [0]"},
		// The slack grows with the largest element, and not with a negative one.
		{"[1000.0, 2.5]", "[1000.0, 1.0]", ""},
		{"[[f32.nan, 1000f32], [f32.inf, 2.5f32]]", "[[f32.nan, 1000f32], [f32.inf, 1f32]]", ""},
		{"[-1000.0, 2.5]", "[-1000.0, 1.0]", "got 2.5f64, expected 1.0f64 at [1]"},
		{"[-1000.001, -5.0]", "[-1000.0, -5.0]", ""},
		{"-1001f32", "-1000f32", "got -1001.0f32, expected -1000.0f32"},
		{"[1002.003]", "[1000.0]", "got 1002.003f64, expected 1000.0f64 at [0]"},
		// It is rounded to the type: 0.002 * 1955 is 3.912 in f16, and 3.914 is the next.
		{"[1955f16, 3.912f16]", "[1955f16, 0f16]", ""},
		{"[1955f16, 3.914f16]", "[1955f16, 0f16]", "got 3.9140625f16, expected 0.0f16 at [1]"},
		{"-0.0", "0.0", ""},
		{"-f64.inf", "f64.inf", "got -f64.inf, expected f64.inf"},
		{"f16.inf", "65504f16", "got f16.inf, expected 65504.0f16"},
		{"1e308", "f64.inf", "got 1e+308f64, expected f64.inf"},
		{"1f32", "f32.nan", "got 1.0f32, expected f32.nan"},
		{"empty([0][2]f32)", "empty([0][3]f32)", "got [0][2]f32, expected [0][3]f32"},
		{"f32.nan", "0f32", "got f32.nan, expected 0.0f32"},
		{"[[1, 2], [3, 100000]]", "[[1, 2], [3, 100001]]", "got 100000i32, expected 100001i32 at [1][1]"},
		{"[1]", "[1, 2]", "got [1]i32, expected [2]i32"},
	} {
		got, _ := NewReader([]byte(c[0])).ReadAny()
		want, _ := NewReader([]byte(c[1])).ReadAny()
		if difference := Difference(got, want, 0.002); difference != c[2] {
			t.Errorf("%s against %s: got %q, want %q", c[0], c[1], difference, c[2])
		}
	}
}

func BenchmarkText(b *testing.B) {
	for _, elem := range []string{"i32", "f32"} {
		v := random(b, "[1000000]"+elem)
		text := encoded(WriteText, v)
		b.Run("read a million "+elem, func(b *testing.B) {
			for b.Loop() {
				if _, err := NewReader(text).Read(v.Type()); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("write a million "+elem, func(b *testing.B) {
			for b.Loop() {
				encoded(WriteText, v)
			}
		})
	}
}
