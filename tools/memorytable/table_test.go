package main

import (
	"slices"
	"strings"
	"testing"
)

func withKernels(peer *peerRun, kernels ...kernel) result {
	return result{example: example{"a", "1"}, runs: []run{{Kernels: kernels, Peak: 1234567}}, peer: peer}
}

func TestMisses(t *testing.T) {
	for name, test := range map[string]struct {
		result result
		want   int
	}{
		"256 bytes over a small floor": {withKernels(nil, kernel{Level: "group", Shared: 356, Floor: 100}), 0},
		"a tenth over a large floor":   {withKernels(&peerRun{shared: 11000}, kernel{Level: "group", Shared: 11000, Floor: 10000}), 0},
		"further over":                 {withKernels(nil, kernel{Level: "group", Shared: 11001, Floor: 10000}), 1},
		"over the reference compiler":  {withKernels(&peerRun{shared: 96}, kernel{Level: "group", Shared: 100, Floor: 100}), 1},
		"no group kernel":              {withKernels(nil, kernel{Level: "thread", Shared: 100}), 1},
	} {
		if got := test.result.misses(); len(got) != test.want {
			t.Errorf("%s: got %v, want %d misses", name, got, test.want)
		}
	}
}

func TestTablesShowTheLargestGroupKernel(t *testing.T) {
	text := tables([]result{withKernels(nil,
		kernel{Level: "group", Shared: 10},
		kernel{Level: "group", Shared: 2048, Unmerged: 5120, Floor: 2000},
		kernel{Level: "thread", Shared: 9999})})
	for _, want := range []string{"| 5,120 | 2,048 | 2,000 | – |", "| all | 2,048 | 0 | 1,234,567 |"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestReadingTheReferenceCompiler(t *testing.T) {
	const log = `now allocated: 700 bytes (new peak).
Kernel f.segscan_1 with
  grid=(8,1,1)
  block=(256,1,1)
  shared memory=9000
Kernel f.segmap_intrablock_2 with
  grid=(8,1,1)
  block=(256,1,1)
  shared memory=5120
now allocated: 900 bytes (new peak).
`
	if got := *readPeerLog(log); got != (peerRun{shared: 5120, peak: 900}) {
		t.Errorf("got %+v", got)
	}
	flags := preferIntra("f.suff_intra_par_1 (threshold)\nf.size_2 (grid_size)\nf.suff_outer_par_0 (threshold)\n")
	if want := []string{"--param", "f.suff_intra_par_1=0", "--param", "f.suff_outer_par_0=2000000000"}; !slices.Equal(flags, want) {
		t.Errorf("got %v, want %v", flags, want)
	}
}
