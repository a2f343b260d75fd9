package futhark_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/driver"
	"github.com/futhgo/futhgo/driver/futhark"
)

var valuesProgram = sync.OnceValue(func() *futhark.Compiled {
	program, _, err := driver.Compile(os.DirFS("testdata"), "values.fut", driver.Options{})
	return must(program, err)
})

// openValues is open for testdata/values.fut.
func openValues(t testing.TB, options futhark.Options) session {
	return openProgram(t, valuesProgram(), options)
}

type point struct{ X, Y, Z, W float32 }

type particle struct {
	Kind   uint8
	ID     int64
	At     struct{ X, Y float32 }
	Charge int16
	Mass   float64
	Alive  bool
}

func tabulate[T any](count int, element func(i int) T) []T {
	xs := make([]T, count)
	for i := range xs {
		xs[i] = element(i)
	}
	return xs
}

// matrix gives each row an allocation of its own.
func matrix(rows, columns int) [][]float32 {
	return tabulate(rows, func(i int) []float32 { return tabulate(columns, func(j int) float32 { return float32(i*columns + j) }) })
}

func points(count int) []point {
	return tabulate(count, func(i int) point { return point{float32(i), float32(-i), float32(i % 7), 1} })
}

func particles(count int) []particle {
	return tabulate(count, func(i int) particle {
		return particle{uint8(i), int64(i) << 20, struct{ X, Y float32 }{float32(i), 1}, int16(-i), float64(i) / 3, i%3 == 0}
	})
}

func pixels(height, width int) [][]color.RGBA {
	return tabulate(height, func(y int) []color.RGBA {
		return tabulate(width, func(x int) color.RGBA { return color.RGBA{uint8(x), uint8(y), uint8(x ^ y), 255} })
	})
}

func roundTrip[T any](s session, entry string, value T) {
	s.Helper()
	if !reflect.DeepEqual(must(call[T](s, entry, value)), value) {
		s.Errorf("%s has changed a %T", entry, value)
	}
}

func TestValuesOfManyPiecesComeBackAsTheyWent(t *testing.T) {
	some, none := construct("event", "scored", construct("option f16", "none"), uint64(5), construct("metric", "l2")), construct("event", "idle")
	unmapped := openValues(t, futhark.Options{})
	new(faulty).install(unmapped) // which cannot map its memory, like a discrete GPU
	sessions := []session{unmapped}
	for _, backend := range backends {
		sessions = append(sessions, openValues(t, futhark.Options{Backend: backend}))
	}
	for _, s := range sessions {
		for _, columns := range []int{1, 333, 150_001, 300_001} {
			roundTrip(s, "matrix", matrix(1_100_000/columns, columns))
		}
		for _, count := range []int{1, 2, 4, 5, 9, 300_001} {
			roundTrip(s, "particles", particles(count))
		}
		roundTrip(s, "pixels", pixels(1100, 1001))
		reds := must(futhark.Field[[][]uint8](s.Context(), must(futhark.Upload(s.Context(), s.Program, pixels(2, 11))), "r"))
		s.expect(must(reds.Download(s.Context()))[1], "[0 1 2 3 4 5 6 7 8 9 10]")
		roundTrip(s, "trails", tabulate(300_003, func(i int) trail { return trail{uint16(i), []int32{int32(i), 1, int32(-i)}} }))
		roundTrip(s, "events", tabulate(50_003, func(i int) futhark.Opaque { return []futhark.Opaque{some, none, none}[i%3] }))
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestATransferMakesNoWholeCopyOnTheHost(t *testing.T) {
	const bytes = 32 << 20
	s, rows, records := openValues(t, futhark.Options{}), matrix(bytes/4/512, 512), points(bytes/16)
	var held *futhark.OnDevice[[]point]
	for _, test := range []struct {
		name   string
		result uint64
		work   func()
	}{
		{"uploading rows", 0, func() { must(futhark.Upload(t.Context(), s.Program, rows)) }},
		{"uploading records", 0, func() { held = must(futhark.Upload(t.Context(), s.Program, records)) }},
		{"downloading records", bytes, func() { must(held.Download(t.Context())) }},
	} {
		if got := allocatedBy(test.work); got > test.result+bytes/6 && !contract.RaceDetector {
			t.Errorf("%s of %d bytes allocates %d", test.name, bytes, got)
		}
	}
}

func TestAnImageGoesAsItIs(t *testing.T) {
	s, ctx := openValues(t, futhark.Options{}), t.Context()
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2))
	picture.SetRGBA(2, 1, color.RGBA{1, 2, 3, 4})
	channels := must(futhark.UploadFlat[[][][]uint8](ctx, s.Program, picture.Pix, 2, 3, 4))
	s.expect(must(channels.Download(ctx))[1][2], "[1 2 3 4]")
	words := must(futhark.UploadFlat[[][]uint32](ctx, s.Program, picture.Pix, 2, 3))
	must(futhark.DownloadFlat(ctx, must(call[*futhark.OnDevice[[][]uint32]](s, "reds", words)), picture.Pix))
	s.expect(picture.RGBAAt(2, 1), "{1 0 0 4}")
	s.expect(errorOf(futhark.UploadFlat[[][]uint32](ctx, s.Program, picture.Pix, 2, 2)), "24 elements in the shape [2 2] do not make a [][]u32")
	s.expect(errorOf(futhark.UploadFlat[[]bool](ctx, s.Program, []byte{2}, 1)), "a []bool is not an array of Go's uint8")
}

func TestAValueFromTheHostIsNeverConsumed(t *testing.T) {
	s, slice := open(t, futhark.Options{}), []int32{1, 2}
	xs := futhark.FromHost(slice)
	s.expect(must(call[ints](s, "set", 0, xs)), "[9 2]")
	s.expect(fmt.Sprint(must(call[[]int32](s, "set_from", xs, s.upload(5))), slice, xs.Close()), "[9 5] [1 2] <nil>")
	s.expect(errorOf(xs.Download(t.Context())), "what FromHost returns is on no device, and can only be an argument")
}

// BenchmarkTransfers moves 64 MiB, and reports the least time of each way as a multiple of
// that of a plain copy: for an upload into memory that exists, and for a download into new memory.
func BenchmarkTransfers(b *testing.B) {
	const bytes = 64 << 20
	for _, api := range backends {
		s := openValues(b, futhark.Options{Backend: api})
		run := func(name string, measure func(*testing.B)) { b.Run(api+"/"+name, measure) }
		run("rows of 128", func(b *testing.B) { transfers(b, s, matrix(bytes/4/128, 128), bytes) })
		run("rows of 8", func(b *testing.B) { transfers(b, s, matrix(bytes/4/8, 8), bytes) })
		run("one row", func(b *testing.B) { transfers(b, s, matrix(1, bytes/4), bytes) })
		run("points", func(b *testing.B) { transfers(b, s, points(bytes/16), bytes) })
		run("particles", func(b *testing.B) { transfers(b, s, particles(bytes/int(reflect.TypeFor[particle]().Size())), bytes) })
		run("pixels", func(b *testing.B) { transfers(b, s, pixels(4096, 4096), bytes) })
	}
}

func transfers[T any](b *testing.B, s session, value T, bytes int) {
	ctx, from, to := context.Background(), slices.Repeat([]byte{1}, bytes), make([]byte, bytes)
	var held *futhark.OnDevice[T]
	ways := []func(){
		func() { copy(to, from) },
		func() { _, held = held.Close(), must(futhark.Upload(ctx, s.Program, value)) },
		func() { to = slices.Clone(from) },
		func() { must(held.Download(ctx)) },
	}
	least := slices.Repeat([]float64{math.Inf(1)}, len(ways))
	for b.Loop() {
		for i, way := range ways {
			start := time.Now()
			way()
			least[i] = min(least[i], time.Since(start).Seconds())
		}
	}
	_ = held.Close()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(least[0]*1e3, "copy-ms")
	b.ReportMetric(least[1]/least[0], "upload/copy")
	b.ReportMetric(least[2]*1e3, "clone-ms")
	b.ReportMetric(least[3]/least[2], "download/clone")
}
