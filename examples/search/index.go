package main

import (
	"context"
	"errors"
	"slices"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/examples/search/internal/nearest"
)

//go:generate go run github.com/futhgo/futhgo/driver/cmd/futhgo compile --library -o internal/nearest nearest.fut

// An index is embeddings that stay on the device. It is safe for concurrent use.
type index struct {
	program *nearest.Program
	// embeddings holds the one current value, which a request takes out and puts back. An update consumes
	// that value, so nothing else may have it then, and unlike a mutex a channel lets a request give up waiting.
	embeddings chan *futhark.OnDevice[[][]float32]
}

func openIndex(ctx context.Context, options futhark.Options, embeddings [][]float32) (*index, error) {
	program, err := nearest.Open(options)
	if err != nil {
		return nil, err
	}
	uploaded, err := futhark.Upload(ctx, program.Program, embeddings)
	if err != nil {
		return nil, errors.Join(err, program.Close())
	}
	x := &index{program, make(chan *futhark.OnDevice[[][]float32], 1)}
	x.embeddings <- uploaded
	return x, nil
}

// search returns the k best hits of each query, or all rows if there are fewer.
func (x *index) search(ctx context.Context, queries [][]float32, k int64) ([][]nearest.Hit, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case embeddings := <-x.embeddings:
		defer func() { x.embeddings <- embeddings }()
		hits, err := x.program.ToHost().Search(ctx, embeddings, futhark.FromHost(queries), k)
		for i := range hits {
			hits[i] = slices.DeleteFunc(hits[i], func(hit nearest.Hit) bool { return hit.Row < 0 })
		}
		return hits, err
	}
}

// update replaces a row. A call that is cancelled or refused leaves the embeddings as they were.
func (x *index) update(ctx context.Context, row int64, embedding []float32) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case embeddings := <-x.embeddings:
		updated, err := x.program.OnDevice().Update(ctx, embeddings, row, futhark.FromHost(embedding))
		if err == nil {
			embeddings = updated
		}
		x.embeddings <- embeddings
		return err
	}
}
