package opencl

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

type memoryCache map[string][]byte

func (c memoryCache) Load(key string) []byte       { return c[key] }
func (c memoryCache) Save(key string, data []byte) { c[key] = data }

func TestAKernelIsFoundWhateverItWasBuiltWith(t *testing.T) {
	for _, binaries := range []bool{false, true} {
		cache := memoryCache{}
		run := func(want string, options []string, numbers ...int64) {
			t.Helper()
			var log strings.Builder
			l := newLauncher(t)
			l.Configure(backend.Settings{Cache: cache, SelfSufficient: binaries, BuildOptions: options, Log: &log})
			for _, n := range numbers {
				l.queue(storing("cached", imp.Int(prim.I32, n)))
			}
			if l.expect(numbers[len(numbers)-1]); !strings.Contains(log.String(), want) {
				t.Errorf("binaries %v, kernels %v: %s", binaries, numbers, &log)
			}
			must(t, l.Close())
		}
		run("Compiled 2 kernels and took 0", nil, 1, 2)
		run("Compiled 0 kernels and took 1", nil, 2)
		run("Compiled 1 kernels and took 1", nil, 3, 1)
		run("Compiled 0 kernels and took 2", nil, 2, 3)
		run("Compiled 1 kernels and took 0", []string{"-DOTHER"}, 3)
		for key := range cache {
			if strings.Contains(key, "\nprogram\n") {
				cache[key] = []byte("\x00what another version of the driver wrote")
			}
		}
		run("Compiled 1 kernels and took 0", nil, 3)
		run("Compiled 0 kernels and took 1", nil, 3)
	}
}
