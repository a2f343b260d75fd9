package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/examples/search/internal/nearest"
)

func open(t testing.TB, backend string, embeddings [][]float32) *index {
	x, err := openIndex(t.Context(), futhark.Options{Backend: backend}, embeddings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = x.program.Close() })
	return x
}

// wholeRows have exact dot products, and many equal ones.
func wholeRows(seed uint64, count, length int) [][]float32 {
	rows := randomRows(seed, count, length)
	for _, row := range rows {
		for i := range row {
			row[i] = float32(math.Round(4 * float64(row[i])))
		}
	}
	return rows
}

// searchInGo gives each goroutine a share of the rows, which it reads once for all queries.
func searchInGo(rows, queries [][]float32, k int) [][]nearest.Hit {
	insert := func(best []nearest.Hit, hit nearest.Hit) []nearest.Hit {
		if len(best) == k && hit.Score <= best[k-1].Score {
			return best
		}
		best = slices.Insert(best, sort.Search(len(best), func(i int) bool { return best[i].Score < hit.Score }), hit)
		return best[:min(len(best), k)]
	}
	shares := make([][][]nearest.Hit, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for s := range shares {
		group.Go(func() {
			shares[s] = make([][]nearest.Hit, len(queries))
			for row := s * len(rows) / len(shares); row < (s+1)*len(rows)/len(shares); row++ {
				for q, query := range queries {
					shares[s][q] = insert(shares[s][q], nearest.Hit{Row: int64(row), Score: dot(rows[row], query)})
				}
			}
		})
	}
	group.Wait()
	for _, share := range shares[1:] {
		for q, hits := range share {
			for _, hit := range hits {
				shares[0][q] = insert(shares[0][q], hit)
			}
		}
	}
	return shares[0]
}

// dot takes a multiple of four elements.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	return s0 + s1 + s2 + s3
}

func TestConcurrentSearchesAndUpdates(t *testing.T) {
	for _, backend := range []string{"vulkan", "opencl", "go"} {
		rows := wholeRows(1, 3000, 16)
		x, replacements, queries := open(t, backend, rows), wholeRows(2, 8, 16), wholeRows(3, 20, 16)
		var group sync.WaitGroup
		for i, embedding := range replacements {
			rows[i] = embedding
			group.Go(func() {
				hits, err := x.search(t.Context(), queries, 5)
				if err = errors.Join(err, x.update(t.Context(), int64(i), embedding)); err != nil || len(hits) != len(queries) {
					t.Errorf("%s: %d answers, and the error %v", backend, len(hits), err)
				}
			})
		}
		group.Wait()
		got, err := x.search(t.Context(), replacements, 5)
		if want := searchInGo(rows, replacements, 5); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v\nwant %v", backend, got, err, want)
		}
	}
}

// cancelOnLaunch is a log that ends a context when a kernel is launched.
type cancelOnLaunch context.CancelFunc

func (cancel cancelOnLaunch) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "Launching") {
		cancel()
	}
	return len(line), nil
}

func TestACancelledSearchLeavesTheIndexUsable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	rows, queries := wholeRows(1, 3000, 16), wholeRows(3, 20, 16)
	x, err := openIndex(t.Context(), futhark.Options{Log: cancelOnLaunch(cancel)}, rows)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = x.program.Close() }()
	if _, err := x.search(ctx, queries, 50); !errors.Is(err, context.Canceled) {
		t.Errorf("the search gave %v", err)
	}
	if err := x.update(ctx, 0, queries[0]); !errors.Is(err, context.Canceled) {
		t.Errorf("the update gave %v", err)
	}
	if got, err := x.search(t.Context(), queries, 5); err != nil || !reflect.DeepEqual(got, searchInGo(rows, queries, 5)) {
		t.Errorf("afterwards it gave %v, %v", got, err)
	}
}

func TestRequests(t *testing.T) {
	handler := routes(open(t, "go", [][]float32{{1, 0}, {0, 1}}))
	for _, step := range []struct {
		method, path, body string
		status             int
		answer             string
	}{
		{"PUT", "/rows/1", "[3, 4]", http.StatusOK, "updated"},
		{"PUT", "/rows/2", "[3, 4]", http.StatusBadRequest, "out of bounds"},
		{"PUT", "/rows/0", "[3]", http.StatusBadRequest, "has size 1"},
		{"POST", "/search", `{"queries": [[1, 1]], "k": 0}`, http.StatusBadRequest, "a k from 1"},
		{"POST", "/search", `{"queries": [[1, 1]], "k": 3}`, http.StatusOK, `[[{"Row":1,"Score":7},{"Row":0,"Score":1}]]`},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(step.method, step.path, strings.NewReader(step.body)))
		if response.Code != step.status || !strings.Contains(response.Body.String(), step.answer) {
			t.Errorf("%s %s %s gave %d %s", step.method, step.path, step.body, response.Code, response.Body)
		}
	}
}

// BenchmarkSearch finds the best 10 of 100,000 embeddings of 128 numbers, with the default backend and in plain Go.
func BenchmarkSearch(b *testing.B) {
	rows := randomRows(1, 100_000, 128)
	x := open(b, "auto", rows)
	if err := x.program.Warm(b.Context()); err != nil {
		b.Fatal(err)
	}
	for _, batch := range []int{1, 8, 64} {
		queries := randomRows(2, batch, 128)
		b.Run(fmt.Sprint("futhgo/", batch), func(b *testing.B) {
			for b.Loop() {
				if _, err := x.search(b.Context(), queries, 10); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprint("go/", batch), func(b *testing.B) {
			for b.Loop() {
				searchInGo(rows, queries, 10)
			}
		})
	}
}
