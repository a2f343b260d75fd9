package driver

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/backend/opencl"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

const subgroupProgram = "testdata/subgroups.fut"

// TestOtherStrategies runs those of a GPU with the Vulkan driver's own subgroups, which the
// smallest device lacks, and looks for races in those of a CPU.
func TestOtherStrategies(t *testing.T) {
	paths := []string{subgroupProgram}
	testPrograms(t, paths, host.PreferFlat, []string{"FUTHGO_VULKAN_VALIDATE=1", "FUTHGO_STRATEGIES=gpu"}, "--backend", "vulkan")
	testPrograms(t, paths, host.PreferFlat, append(oclgrindEnvironment(t), "FUTHGO_STRATEGIES=cpu"), "--backend", "opencl", "--device", "Oclgrind")
}

// wideDevice claims subgroups that it does not have, so that the OpenCL backend passes
// each shuffle through shared memory.
type wideDevice struct {
	backend.Device
	size int64
}

func (d wideDevice) Info() backend.Info {
	info := d.Device.Info()
	info.OtherStrategies, info.SubgroupSize, info.LockStep = info.CPU, d.size, d.size
	return info
}

func TestSubgroupsOfOtherSizes(t *testing.T) {
	source, _, err := pipeline.Load(subgroupProgram, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	program, err := pipeline.Compile(source, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	device := contract.Open(t, opencl.New())
	sizes := []int64{4, 128}
	if own := device.Info().SubgroupSize; own > 1 {
		sizes = []int64{own} // A driver's own shuffles reach no further.
	}
	for _, size := range sizes {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			context := host.NewContext(program, wideDevice{device, size}, host.Config{})
			defer context.Close()
			must := func(v host.Value, err error) host.Value {
				if err != nil {
					t.Fatal(err)
				}
				return v
			}
			number := func(n int64) host.Value { return must(context.Upload(values.Scalar(prim.IntValue(prim.I64, n)))) }
			for _, shape := range [][2]int64{{3, 1100}, {2, 9001}} {
				results, err := context.Call("main", []host.Value{number(shape[0]), number(shape[1])})
				if err != nil {
					t.Fatal(err)
				}
				if right, err := context.Download(results[0]); err != nil || !bytes.Equal(right.Data, bytes.Repeat([]byte{1}, int(shape[0]))) {
					t.Errorf("the rows of %v are right where this is 1: %v (%v)", shape, right.Data, err)
				}
			}
		})
	}
}
