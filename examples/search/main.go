// Command search is an HTTP service that finds the nearest of many embeddings, which stay on the device.
// They start out random.
//
//	go run ./examples/search -dimensions 2
//	curl -X PUT localhost:8080/rows/7 -d '[3, 4]'
//	curl localhost:8080/search -d '{"queries": [[0.6, 0.8]], "k": 3}'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/futhgo/futhgo/driver/futhark"
)

// These bound a request.
const (
	mostQueries, mostHits = 256, 100
	mostBytes             = 4 << 20
	deadline              = 2 * time.Second
)

func main() {
	var options futhark.Options
	flag.StringVar(&options.Backend, "backend", "auto", "auto, vulkan, opencl or go")
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	rows := flag.Int("rows", 100_000, "how many embeddings there are")
	dimensions := flag.Int("dimensions", 128, "how long each is")
	flag.Parse()
	x, err := openIndex(context.Background(), options, randomRows(1, *rows, *dimensions))
	if err == nil {
		err = x.program.Warm(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
	backend, device := x.program.Device()
	log.Printf("serving on %s, with the %s device %s", *address, backend, device)
	log.Fatal((&http.Server{Addr: *address, Handler: routes(x), ReadTimeout: deadline}).ListenAndServe())
}

func randomRows(seed uint64, count, length int) [][]float32 {
	random, rows := rand.New(rand.NewPCG(seed, 0)), make([][]float32, count)
	for i := range rows {
		rows[i] = make([]float32, length)
		for j := range rows[i] {
			rows[i][j] = 2*random.Float32() - 1
		}
	}
	return rows
}

type searchRequest struct {
	Queries [][]float32
	K       int64
}

func routes(x *index) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /search", withJSON(func(r *http.Request, asked searchRequest) (any, error) {
		if len(asked.Queries) > mostQueries || asked.K < 1 || asked.K > mostHits {
			return nil, fmt.Errorf("a search has up to %d queries, and a k from 1 to %d", mostQueries, mostHits)
		}
		return x.search(r.Context(), asked.Queries, asked.K)
	}))
	mux.Handle("PUT /rows/{row}", withJSON(func(r *http.Request, embedding []float32) (any, error) {
		row, err := strconv.ParseInt(r.PathValue("row"), 10, 64)
		if err != nil {
			return nil, err
		}
		return "updated", x.update(r.Context(), row, embedding)
	}))
	return mux
}

// withJSON gives a handler the decoded body and a deadline, and encodes its answer.
func withJSON[Body any](handle func(*http.Request, Body) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), deadline)
		defer cancel()
		var body Body
		var answer any
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostBytes)).Decode(&body)
		if err == nil {
			answer, err = handle(r.WithContext(ctx), body)
		}
		if err == nil {
			err = json.NewEncoder(w).Encode(answer)
		}
		switch {
		case err == nil:
		case ctx.Err() != nil, errors.Is(err, futhark.ErrOutOfMemory), errors.Is(err, futhark.ErrDeviceLost):
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		default:
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}
