package futhark_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/futhgo/futhgo/driver"
	"github.com/futhgo/futhgo/driver/futhark"
)

var backends = []string{"vulkan", "opencl", "go"}

var compiled = sync.OnceValue(func() *futhark.Compiled {
	program, _, err := driver.Compile(os.DirFS("testdata"), "calls.fut", driver.Options{})
	return must(program, err)
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A session is a test with a program, by default that of testdata/calls.fut.
type session struct {
	testing.TB
	*futhark.Program
}

func open(t testing.TB, options futhark.Options) session { return openProgram(t, compiled(), options) }

func openProgram(t testing.TB, code *futhark.Compiled, options futhark.Options) session {
	program := must(code.Open(options))
	t.Cleanup(func() { must(0, program.Close()) })
	return session{t, program}
}

func onEachBackend(t *testing.T, test func(session)) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) { test(open(t, futhark.Options{Backend: backend})) })
	}
}

type ints = *futhark.OnDevice[[]int32]

// call runs an entry point that has one result.
func call[R any](s session, name string, args ...any) (result R, err error) {
	err = s.Call(s.Context(), name, args, &result)
	return result, err
}

func (s session) upload(xs ...int32) ints { return must(futhark.Upload(s.Context(), s.Program, xs)) }

func (s session) expect(got any, want string) {
	s.Helper()
	if array, ok := got.(ints); ok {
		got = must(array.Download(s.Context()))
	}
	if text := fmt.Sprint(got); text != want {
		s.Errorf("got  %s\nwant %s", text, want)
	}
}

func (s session) expectError(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Errorf("got %v, want %v", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

type item struct {
	MaxCount int
	Masses   []float32 `futhark:"weights"`
	ID       uint8
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	onEachBackend(t, func(s session) {
		items := [][]item{{{1, []float32{2, 3}, 4}, {5, []float32{6, 7}, 8}}, {{-9, []float32{10, 11}, 12}, {13, []float32{14, 15}, 16}}}
		got := must(call[[][]item](s, "items", items))
		s.expect(got, fmt.Sprint(items))
		_ = append(got[0], item{}) // must not reach the next row
		s.expect(got, fmt.Sprint(items))
		s.expect(must(call[[][]item](s, "items", [][]item{{}, {}})), "[[] []]")

		held := must(futhark.Upload(s.Context(), s.Program, items))
		weights := must(futhark.Field[[][][]float32](s.Context(), held, "weights"))
		s.expect(held.Close(), "<nil>")
		s.expect(fmt.Sprint(held.Shape(), weights.Shape()), "[2 2] [2 2 2]")
		buffer := make([]float32, 9)
		s.expect(must(futhark.DownloadFlat(s.Context(), weights, buffer)), "[2 3 6 7 10 11 14 15]")
		s.expect(buffer[7], "15")

		// An empty slice gets the inner sizes that the other arguments and the types call for.
		var a *futhark.OnDevice[[][]futhark.Float16]
		var b []bool
		var c *futhark.OnDevice[[][]uint8]
		must(0, s.Call(s.Context(), "same_size", []any{[][]futhark.Float16{}, []bool{true, false}, [][]uint8(nil)}, &a, &b, &c))
		s.expect(fmt.Sprint(a.Shape(), b, c.Shape()), "[0 2] [true false] [0 3]")
		c = must(futhark.UploadFlat[[][]uint8](s.Context(), s.Program, []uint8("abcdef"), 2, 3))
		s.expect(must(c.Download(s.Context())), "[[97 98 99] [100 101 102]]")

		large := make([]int32, 300_000)
		large[len(large)-1] = 6
		s.expect(must(call[[]int32](s, "increment", large))[len(large)-2:], "[1 7]")
	})
}

func TestOpaqueValuesMoveBetweenDevices(t *testing.T) {
	from, to := open(t, futhark.Options{Backend: "vulkan"}), open(t, futhark.Options{Backend: "opencl"})
	left, right := must(call[futhark.Opaque](from, "choose", int32(5))), must(call[futhark.Opaque](from, "choose", int32(-1)))
	stored := must(right.MarshalBinary())
	restored := must(compiled().Restore("choice", stored))
	to.expect(errorOf(compiled().Restore("choice", stored[:len(stored)-1])), "the stored value is cut short")
	to.expect(errorOf(compiled().Restore("item", stored)), `no entry point has an opaque type "item"`)
	clear(stored)
	to.expect(must(call[int32](to, "chosen", []futhark.Opaque{left, restored})), "5")
	to.expect(must(call[int32](to, "chosen", must(futhark.Upload(t.Context(), to.Program, []futhark.Opaque{restored, left})))), "2")
}

func TestBadInputNamesItsCause(t *testing.T) {
	s, ctx := open(t, futhark.Options{}), t.Context()
	xs, foreign := s.upload(1, 2), open(t, futhark.Options{}).upload(1)
	sameSize := func(args ...any) error {
		return s.Call(ctx, "same_size", args, new([][]futhark.Float16), new([]bool), new([][]uint8))
	}
	type misnamed struct {
		ID, Count uint8
		Weights   []float32
	}
	type mistyped struct {
		ID, MaxCount uint8
		Weights      []float32
	}
	for _, test := range []struct {
		err  error
		want string
	}{
		{s.Call(ctx, "absent", nil), `the program has no entry point "absent"; it has increment, gather`},
		{s.Call(ctx, "increment", []any{xs}), "increment: got 1 arguments and 0 results, want 1 and 1"},
		{s.Call(ctx, "increment", []any{xs}, []int32{}), "increment: result 1: got []int32, want the address of a variable"},
		{s.Call(ctx, "increment", []any{xs}, xs), "increment: result 1: got *futhark.OnDevice[[]int32], want the address"},
		{errorOf(call[[]int64](s, "increment", xs)), "increment: result 1: Go's []int64 does not fit []i32, which needs []int32"},
		{errorOf(call[*futhark.OnDevice[int32]](s, "increment", xs)), "increment: result 1: Go's int32 does not fit []i32, which needs slices 1 deep"},
		{errorOf(call[ints](s, "increment", nil)), "increment: argument xs: nil is no []i32"},
		{errorOf(call[ints](s, "increment", ints(nil))), "increment: argument xs: the *OnDevice is nil or zero"},
		{errorOf(call[ints](s, "increment", foreign)), "increment: argument xs: the value is on the device of another Program"},
		{errorOf(call[ints](s, "gather", xs, xs)), "gather: argument is: the value has type []i32, not []i64"},
		{errorOf(call[ints](s, "gather", xs, []int64{0, 2})), "gather: Index [2] out of bounds for array of shape [2].\n  at calls.fut:8:51"},
		{sameSize([][]uint16{}, []bool{}, [][]uint8{}), "same_size: argument a: Go's [][]uint16 does not fit [][]f16, which needs [][]futhark.Float16"},
		{sameSize([][]futhark.Float16{{1}, {}}, []bool{}, [][]uint8{}), "same_size: argument a: the array is ragged: dimension 2 has both size 1 and size 0"},
		{sameSize([][]futhark.Float16{{1}}, []bool{}, [][]uint8{}), "same_size: argument b: dimension 1 has size 0, but argument a calls for 1"},
		{sameSize([][]futhark.Float16{}, []bool{}, [][]uint8{{1}}), "same_size: argument c: dimension 2 has size 1, but its type calls for 3"},
		{errorOf(call[[][]item](s, "items", [][]misnamed{})), "whose field max_count needs an exported field of that name or tag"},
		{errorOf(call[[][]item](s, "items", [][]mistyped{})), "whose field max_count needs [][]int64"},
		{errorOf(call[int32](s, "chosen", []futhark.Opaque{{}})), "chosen: argument c: an opaque value is its zero value"},
		{errorOf(call[int32](s, "chosen", []futhark.Opaque{must(call[futhark.Opaque](s, "other"))})), "an opaque value has type other, not choice"},
		{errorOf(call[[][]int32](s, "hollow", 1<<40)), "hollow: result 1: a [1099511627776][0]i32 has too many empty rows"},
		{errorOf(futhark.Upload(ctx, s.Program, "text")), "no entry point has a parameter that Go's string fits"},
		{errorOf(futhark.UploadFlat[[][]uint8](ctx, s.Program, []uint8{1}, -1, -1)), "1 elements in the shape [-1 -1] do not make a [][]u8"},
		{errorOf(futhark.DownloadFlat(ctx, xs, []float32{})), "a []i32 is not an array of Go's float32"},
		{errorOf(futhark.Field[int32](ctx, xs, "x")), `the type []i32 is neither a record nor an array of records`},
		{errorOf(compiled().Open(futhark.Options{Backend: "interp"})), `there is no backend "interp"`},
		{errorOf(compiled().Open(futhark.Options{Tuning: "a=1\nb"})), "tuning: line 2"},
		{errorOf(futhark.Load("futhgo artifact 999\n\n").Open(futhark.Options{})), "has format version 999"},
		{errorOf(futhark.Load(compiled().Encode()[:500]).Open(futhark.Options{})), "the compiled program is"},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got  %v\nwant %s", test.err, test.want)
		}
	}
	s.expectError(errorOf(compiled().Open(futhark.Options{Device: "no such device"})), futhark.ErrNoDevice)
	s.expect(must(call[ints](s, "increment", xs)), "[2 3]")
}

func TestAFailedKernelLeavesTheProgramUsable(t *testing.T) {
	onEachBackend(t, func(s session) {
		for range 2 {
			result := []int32{7}
			failure, _ := errors.AsType[*futhark.Failure](s.Call(s.Context(), "gather", []any{[]int32{5, 6}, []int64{1, -1}}, &result))
			s.expect(fmt.Sprint(failure.Message, failure.Stack[0].Line, result), "Index [-1] out of bounds for array of shape [2].8 [7]")
			s.expect(must(call[[]int32](s, "gather", []int32{5, 6}, []int64{1, 0})), "[6 5]")
		}
	})
}

func TestConsumption(t *testing.T) {
	onEachBackend(t, func(s session) {
		slice := []int32{1, 2}
		s.expect(fmt.Sprint(must(call[[]int32](s, "set", 0, slice)), slice), "[9 2] [1 2]")

		xs := s.upload(1, 2)
		s.expect(errorOf(call[ints](s, "set", 2, xs)) != nil, "true")
		s.expect(xs, "[1 2]") // the call failed before it wrote
		ys := must(call[ints](s, "set", 1, xs))
		s.expect(ys, "[1 9]")
		s.expectError(errorOf(xs.Download(s.Context())), futhark.ErrConsumed)
		s.expect(errorOf(call[ints](s, "set_then_fail", 2, ys)) != nil, "true")
		s.expectError(errorOf(call[ints](s, "increment", ys)), futhark.ErrConsumed)

		// Values that share memory do not see each other's updates.
		xs = s.upload(1, 2)
		var first, second, constant ints
		for range 2 {
			must(0, s.Call(s.Context(), "twice", []any{xs}, &first, &second, &constant))
			s.expect(must(call[ints](s, "set", 0, first)), "[9 2]")
			s.expect(must(call[ints](s, "set", 1, second)), "[1 9]")
			s.expect(constant, "[1 2 3]")
			s.expect(must(call[ints](s, "set", 0, constant)), "[9 2 3]")
		}
		s.expect(must(call[ints](s, "set_from", xs, xs)), "[9 1]")
	})
}

func TestClosing(t *testing.T) {
	s := open(t, futhark.Options{})
	xs, ys := s.upload(1), s.upload(2)
	s.expect(errors.Join(xs.Close(), xs.Close(), ints(nil).Close()), "<nil>")
	s.expectError(errorOf(call[ints](s, "increment", xs)), futhark.ErrClosed)
	s.expect(s.Close(), "<nil>")
	s.expectError(errorOf(ys.Download(t.Context())), futhark.ErrClosed)
	s.expectError(errorOf(call[ints](s, "increment", []int32{})), futhark.ErrClosed)
	s.expect(ys.Close(), "<nil>")
}
