package backend

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
)

func TestEnvironment(t *testing.T) {
	for _, test := range []struct {
		strategies, subgroups string
		cpu                   bool
		isCPU, subgroupSize   int64
		complaint             string
	}{
		{"", "", true, 1, 8, ""},
		{"gpu", "1", true, 0, 8, ""},
		{"gpu", "0", false, 0, 1, ""},
		{"cpu", "", false, 1, 8, ""},
		{"fast", "", true, 1, 8, strategiesVariable},
		{"", "off", true, 1, 8, subgroupsVariable},
	} {
		t.Setenv(strategiesVariable, test.strategies)
		t.Setenv(subgroupsVariable, test.subgroups)
		info := Info{CPU: test.cpu, LockStep: 8, SubgroupSize: 8}.WithEnvironment()
		if info.Query(imp.IsCPU) != test.isCPU || info.Query(imp.SubgroupSize) != test.subgroupSize ||
			!strings.Contains(info.Unusable, test.complaint) || (info.Unusable == "") != (test.complaint == "") {
			t.Errorf("%+v gives %+v", test, info)
		}
	}
}

func TestWithout(t *testing.T) {
	all := Features{Int8: true, Int16: true, Int64: true, Float64: true, Atomics64: true, AtomicAddF32: true, AtomicAddF64: true, SharedLayout: true}
	full := Info{MaxGroupSize: 1024, MaxSharedBytes: 1 << 16, Features: all}
	t.Setenv(withoutVariable, optional)
	if got := full.WithEnvironment(); got.Features != (Features{Int64: true}) || got.MaxGroupSize != 128 || got.MaxSharedBytes != 16<<10 || got.Unusable != "" {
		t.Errorf("without anything, it is %+v", got)
	}
	t.Setenv(withoutVariable, "i8,f65")
	if got := full.WithEnvironment(); !strings.Contains(got.Unusable, `FUTHGO_WITHOUT names "f65"`) {
		t.Errorf("a misspelt name gives %q", got.Unusable)
	}
}
