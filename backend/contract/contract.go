package contract

import (
	"slices"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

var suite = []struct {
	name string
	run  func(session)
}{
	{"transfers", testTransfers},
	{"copies", testCopies},
	{"many buffers", testManyBuffers},
	{"out of memory", testOutOfMemory},
	{"queue order", testQueueOrder},
	{"steady work allocates nothing", testSteadyWork},
	{"control flow", testControlFlow},
	{"device functions", testDeviceFunctions},
	{"block variables", testBlockVariables},
	{"many arguments", testManyArguments},
	{"huge group counts", testHugeGroupCounts},
	{"long loops", testLongLoops},
	{"loads that no thread reaches", testUnreachedLoads},
	{"shared memory", testSharedMemory},
	{"barriers in branches", testBarriersInBranches},
	{"nests of barriers", testNestsOfBarriers},
	{"arena of mixed types", testArenaOfMixedTypes},
	{"arena pointers", testArenaPointers},
	{"atomics", testAtomics},
	{"atomic loads and stores", testAtomicLoadsAndStores},
	{"atomic sums of floats", testAtomicFloatSums},
	{"locks", testLocks},
	{"shuffles", testShuffles},
	{"integer operators", testIntegerOperators},
	{"constant operands", testConstantOperands},
	{"constants that the driver finds", testFoundConstants},
	{"float operators", testFloatOperators},
	{"float functions", testFloatFunctions},
	{"conversions", testConversions},
	{"division by arguments", testDivisionByArguments},
	{"indices beyond 32 bits", testIndicesBeyond32Bits},
	{"operators in lanes", testOperatorsInLanes},
	{"control flow in lanes", testControlFlowInLanes},
	{"leaving lanes", testLeavingLanes},
}

// Run runs the suite, as subtests, on the API's first usable device. It fails if
// there is none.
func Run(t *testing.T, api backend.API) {
	device := Open(t, api)
	for _, test := range suite {
		t.Run(test.name, func(t *testing.T) { test.run(session{T: t, device: device}) })
	}
}

// Open opens the API's first usable device, until the test ends.
func Open(t testing.TB, api backend.API) backend.Device {
	t.Helper()
	infos, err := api.Devices()
	if err != nil {
		t.Fatal(err)
	}
	index := slices.IndexFunc(infos, func(info backend.Info) bool { return info.Unusable == "" })
	if index < 0 {
		t.Fatalf("%s has no usable device: %+v", api.Name(), infos)
	}
	device, err := api.Open(index)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}

// Samples returns kernels of the suite that between them have every kind of
// statement, for snapshots of what a backend emits.
func Samples(t testing.TB, info backend.Info) []*backend.Specialised {
	t.Helper()
	var samples []*backend.Specialised
	for _, k := range []*kernel{controlFlowKernel(), functionsKernel(), branchedSumKernel(), lockKernel(), leavingKernel()} {
		specialised, err := k.specialise(info)
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, specialised)
	}
	return samples
}

// session is a test with a device. Its methods end the test on any error.
type session struct {
	*testing.T
	device backend.Device
	// inLanes has formulas evaluated by the trips of a loop, rather than by threads.
	inLanes bool
	// only, unless nil, has the types that formulas are tried on.
	only []prim.Type
}

func (s session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// upload returns a buffer that starts with data and lasts until the test ends.
func (s session) upload(data []byte) backend.Buffer {
	s.Helper()
	buffer, err := s.device.Alloc((int64(len(data)) + 7) &^ 7)
	s.must(err)
	s.Cleanup(func() { s.device.Free(buffer) })
	s.must(s.device.Write(buffer, 0, data))
	return buffer
}

func (s session) download(buffer backend.Buffer) []byte {
	s.Helper()
	data := make([]byte, buffer.Bytes())
	s.must(s.device.Read(buffer, 0, data))
	return data
}

func (s session) zeros(t prim.Type, count int) backend.Buffer {
	s.Helper()
	return s.upload(make([]byte, count*t.Size()))
}

// array uploads integers.
func (s session) array(t prim.Type, count int, element func(i int64) int64) backend.Buffer {
	s.Helper()
	var data []byte
	for i := range int64(count) {
		data = prim.IntValue(t, element(i)).Append(data)
	}
	return s.upload(data)
}

// expect compares a buffer's first integers with what they should be.
func (s session) expect(buffer backend.Buffer, t prim.Type, count int, element func(i int64) int64) {
	s.Helper()
	data := s.download(buffer)
	for i := range count {
		if got, want := prim.Load(t, data[i*t.Size():]), prim.IntValue(t, element(int64(i))); got != want {
			s.Fatalf("element %d is %v, want %v", i, got, want)
		}
	}
}

func (s session) prepare(k *kernel) backend.Kernel {
	s.Helper()
	specialised, err := k.specialise(s.device.Info())
	s.must(err)
	prepared, err := s.device.Prepare(specialised)
	s.must(err)
	return prepared
}

func (s session) launch(k backend.Kernel, groups int64, args ...backend.Arg) {
	s.Helper()
	s.must(s.device.Launch(k, groups, args))
}

func blockArg(buffer backend.Buffer) backend.Arg { return backend.Arg{Buffer: buffer} }

func intArg(t prim.Type, n int64) backend.Arg { return backend.Arg{Bits: prim.IntValue(t, n).Bits} }
