package driver_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver"
	"github.com/futhgo/futhgo/driver/futhark"
)

// Any fs.FS serves, such as an embed.FS or os.DirFS.
func ExampleCompile() {
	files := fstest.MapFS{
		"stats.fut": {Data: []byte(`def mean [n] (xs: [n]f64) = f64.sum xs / f64.i64 n`)},
		"main.fut": {Data: []byte(`
			import "stats"
			entry centre (xs: []f64) = let m = mean xs in (m, map (\x -> x - m) xs)`)},
	}
	compiled, _, err := driver.Compile(files, "main.fut", driver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	program, err := compiled.Open(futhark.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = program.Close() }()

	var mean float64
	var centred []float64
	if err := program.Call(context.Background(), "centre", []any{[]float64{1, 2, 6}}, &mean, &centred); err != nil {
		log.Print(err)
	}
	fmt.Println(mean, centred)
	// Output: 3 [-2 -1 3]
}

func ExampleCheck() {
	files := fstest.MapFS{"main.fut": {Data: []byte("def main (width: i32) =\n  widht + 1")}}
	diagnostics, _ := driver.Check(files, "main.fut")
	for _, d := range diagnostics {
		fmt.Printf("%v to column %d: %s (%s)\n", d.Start, d.End.Column, d.Message, d.Hint)
	}
	// Output: main.fut:2:3 to column 8: unknown name `widht` (did you mean `width`?)
}
