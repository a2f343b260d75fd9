package host

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// cramped takes groups of at most 100 threads, and like OpenCL says so only at the next wait.
type cramped struct {
	*ledger
	refused error
}

func (c *cramped) Launch(k backend.Kernel, _ int64, _ []backend.Arg) error {
	if size := k.(goKernel).GroupSize; size > 100 {
		c.refused = fmt.Errorf("kernel k: %w", backend.GroupRefused{Size: size, Most: size / 2})
	}
	return nil
}

func (c *cramped) Wait() (err error) {
	err, c.refused = c.refused, nil
	return err
}

func (c *cramped) TimeLaunch(k backend.Kernel, groups int64, args []backend.Arg) (time.Duration, error) {
	return time.Hour, errors.Join(c.Launch(k, groups, args), c.Wait())
}

// startCramped has an entry point f that consumes an array, and returns the size of the groups that it has launched.
func startCramped(t *testing.T) (c *Context, call func(disposable bool) (int64, error)) {
	c, device := start(t, `program{funs: [fun{name: "f", params: [decl{name: _1, type: i64}, decl{name: _3, type: u8, space: device}],
		results: [decl{name: _2, type: i64}], body: [assign{var: _2, value: query{property: maxGroupSize}},
		launch{kernel: "k", groups: 1i64, groupSize: _2}]}], kernels: [kernel{name: "k"}]}`, Config{})
	c.device = &cramped{ledger: device}
	c.entries["f"].source.Signature.Params = []imp.Field{{Type: &imp.ValueType{Elem: prim.U8, Rank: 1}, Unique: true}}
	return c, func(disposable bool) (int64, error) {
		arg, err := c.Upload(values.Value{Elem: prim.U8, Shape: []int64{1}, Data: []byte{7}})
		if err != nil {
			t.Fatal(err)
		}
		defer c.Free(arg)
		arg.Disposable = disposable
		results, err := c.Call("f", []Value{arg})
		if err != nil {
			return 0, err
		}
		return results[0].Scalar().Int(), nil
	}
}

func TestARefusedGroupSizeIsLoweredAndTheCallRepeated(t *testing.T) {
	_, call := startCramped(t)
	if size, err := call(false); size != 64 || err != nil {
		t.Errorf("got groups of %d, and %v", size, err)
	}
}

func TestACallThatHasConsumedAnArgumentIsNotRepeated(t *testing.T) {
	_, call := startCramped(t)
	for range 3 {
		if _, err := call(true); !errors.Is(err, ErrCallAgain) {
			t.Fatalf("got %v", err)
		}
	}
	if size, err := call(true); size != 64 || err != nil {
		t.Errorf("got groups of %d, and %v", size, err)
	}
}

func TestAProfileTakesTheDevicesTime(t *testing.T) {
	c, call := startCramped(t)
	c.Profile(true)
	if _, err := call(false); err != nil || c.Counters().Kernels[0].Time != time.Hour {
		t.Errorf("got %v and %+v", err, c.Counters())
	}
}
