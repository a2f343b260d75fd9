// This program uses a generated package as a user's would. It prints what it gets.
package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/futhgo/futhgo/driver/futhark"

	"example.com/consumer/kinds"
)

//go:generate futhgo compile --library kinds.fut

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// An expiring context passes its deadline once it has been asked so many times.
type expiring struct {
	context.Context
	polls int
}

func (*expiring) Done() <-chan struct{} { return make(chan struct{}) }

func (e *expiring) Err() error {
	if e.polls--; e.polls < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func main() {
	log.SetFlags(0)
	ctx := context.Background()
	p := must(kinds.Open(futhark.Options{Backend: os.Args[1]}))
	defer p.Close()
	backend, _ := p.Device()
	fmt.Println(backend)

	fmt.Println(p.Scale(ctx, 2, []float32{1, 2.5}))
	fmt.Println(p.Scalars(ctx, 3, 65535, futhark.ToFloat16(1.25), true, 0.5))
	fmt.Println(p.Cube(ctx, [][][]bool{{{true}, {false}}}))
	fmt.Println(p.Units(ctx, 2, nil))
	fmt.Println(p.Close_2(ctx))
	fmt.Println(p.LessPlusGreater(ctx, 1, 2))
	fmt.Println(p.OrZero_2(ctx, kinds.Program_2{AB: 1}, kinds.Same{AB_2: 2}, kinds.OrZero_2Arg3{}))
	fmt.Println(p.Nested(ctx, kinds.NestedCtx2{Any: kinds.NestedCtx2Any{F0: 1, F1: kinds.NestedCtx2AnyF1{F: 2}}, Rows: [][]int16{{3}, {4}}}))
	at := kinds.Vector{X: 1, XPrime: futhark.ToFloat16(2)}
	fmt.Println(p.Bodies(ctx, []kinds.Body{{Trail: []uint64{3, 4}}, {At: at, Trail: []uint64{5, 6}, Type: kinds.BodyType{F0: -7, F1: true}}}))

	// Opaque values pass through an encoder of the standard library.
	var stored bytes.Buffer
	var shapes []kinds.Shape
	must(0, gob.NewEncoder(&stored).Encode(must(p.Shapes(ctx, 9, at))))
	must(0, gob.NewDecoder(&stored).Decode(&shapes))
	for i := range int64(2) {
		fmt.Println(p.OrZero(ctx, must(p.Radius(ctx, shapes, i))))
	}
	fmt.Println(new(kinds.CounterT).UnmarshalBinary(must(shapes[0].MarshalBinary())))
	fmt.Println(p.OnDevice().Radius(ctx, must(futhark.Upload(ctx, p.Program, []kinds.Shape{})), 0))

	// Sums are made, compared, read and printed in Go, and pass through JSON.
	var request kinds.Request
	text := must(json.Marshal(kinds.Request{Metric: kinds.MetricL2(), Limit: kinds.OptionF32Some(0.5)}))
	must(0, json.Unmarshal(text, &request))
	fmt.Println(string(text), request, request.Metric == kinds.MetricL2(), request.Metric == kinds.MetricDot(), request.Limit.IsNone())
	fmt.Println(must(p.Answer(ctx, request)).AsFound())
	fmt.Println(kinds.AnswerResultRefused().AsFound())
	fmt.Println(shapes[1] == must(kinds.ShapePolygon([]kinds.Vector{at, at, at})), shapes[0])

	// One call takes a value on the device and one from Go, and gives a Go value.
	resident := must(futhark.Upload(ctx, p.Program, []float32{1, 2}))
	fmt.Println(p.ToHost_2().ToHost(ctx, resident, futhark.FromHost([]float32{10, 20})))

	first := must(p.OnDevice().NewCounter(ctx, 4))
	// Wherever a deadline passes, the value lives on until a call returns its successor.
	second, err := p.OnDevice().Bump(&expiring{ctx, 0}, first)
	for polls := 1; errors.Is(err, context.DeadlineExceeded); polls++ {
		second, err = p.OnDevice().Bump(&expiring{ctx, polls}, first)
	}
	must(0, err)
	defer second.Close()
	fmt.Println(p.OnDevice().Total(ctx, second))
	_, err = p.OnDevice().Total(ctx, first)
	fmt.Println(errors.Is(err, futhark.ErrConsumed), err)
	fmt.Println(p.Total(ctx, must(p.Bump(ctx, must(second.Download(ctx))))))
}
