// This program uses what a release of futhgo stored, and prints what it gets. Its argument is
// a backend. Given a second, it first stores the opaque values.
package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/futhgo/futhgo/driver/futhark"

	"example.com/released/library"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	useLibrary(context.Background())
	useArtifact(context.Background(), "")
	useArtifact(context.Background(), string(must(os.ReadFile("nodes.fut.tuning"))))
}

func useLibrary(ctx context.Context) {
	p := must(library.Open(futhark.Options{Backend: os.Args[1]}))
	defer p.Close()
	fmt.Println(must(p.OnDevice().Double(ctx, must(futhark.Upload(ctx, p.Program, []int32{1, 2})))).Download(ctx))
	for _, stored := range []struct {
		file  string
		level float32
	}{{"alarm.value", 1.5}, {"drift.value", -1}} {
		var journal library.JournalT
		if len(os.Args) > 2 {
			var verdict library.Verdict = must(p.Judge(ctx, library.Reading{Id: 3, Level: futhark.ToFloat16(stored.level)}, []int64{8, 9}))
			journal = must(p.Record(ctx, []int64{10, 20, 30}, verdict))
			must(0, os.WriteFile(stored.file, must(journal.MarshalBinary()), 0o666))
		}
		must(0, journal.UnmarshalBinary(must(os.ReadFile(stored.file))))
		fmt.Println(p.Recall(ctx, journal))
	}
}

func useArtifact(ctx context.Context, tuning string) {
	text := must(io.ReadAll(must(gzip.NewReader(must(os.Open("nodes.artifact.gz"))))))
	p := must(futhark.Load(string(text)).Open(futhark.Options{Backend: os.Args[1], Tuning: tuning, Trace: os.Stdout}))
	defer p.Close()
	var floats []float32
	must(0, p.Call(ctx, "apply", []any{[]int32{0, 1, 2, 3}}, &floats))
	failure, _ := errors.AsType[*futhark.Failure](p.Call(ctx, "apply", []any{[]int32{1, 4}}, &floats))
	fmt.Println(floats, failure.Message, failure.Stack[0])

	var total int32
	var bins []int32
	var places []int64
	must(0, p.Call(ctx, "folds", []any{int64(1000)}, &total, &bins, &places))
	fmt.Println(total, bins, places)

	for _, width := range []int{3, 40} {
		rows := [][]int32{make([]int32, width), make([]int32, width)}
		rows[0][0], rows[1][1] = 1, 2
		must(0, p.Call(ctx, "rows", []any{rows}, &rows))
		fmt.Println(rows[0][:3], rows[1][:3])
	}

	var twice []int64
	must(0, p.Call(ctx, "host", []any{[]int64{0, 10000}, int64(1)}, &twice))
	failure, _ = errors.AsType[*futhark.Failure](p.Call(ctx, "host", []any{[]int64{0}, int64(1)}, &twice))
	fmt.Println(twice, failure.Message)
}
