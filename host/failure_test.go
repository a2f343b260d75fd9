package host

import (
	"errors"
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

// dropping is a device that loses the writes that it has queued, and says so only later.
type dropping struct{ backend.Device }

var errDropped = errors.New("the queue was dropped")

func (dropping) Write(backend.Buffer, int64, []byte) error { return nil }

func (dropping) Launch(backend.Kernel, int64, []backend.Arg) error { return errDropped }

func (dropping) Copy(backend.Buffer, int64, backend.Buffer, int64, int64) error { return errDropped }

func TestAFailureBlockThatWasNeverClearedIsNotBelieved(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "f", `+takesN+`, locals: [decl{name: _3, space: device}], body: [
		failureBlock{var: _3}, launch{kernel: "k", groups: 1i64, groupSize: 8i64, args: [_3]}, assign{var: _2, value: _1}]}],
		kernels: [kernel{name: "k", params: [decl{name: _1, space: device}], mayFail: true}], sites: [site{message: "never"}]}`, Config{})
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) {}}
	c.device = dropping{device}
	expect(t, call(c, "f", 1), errDropped.Error())
	c.device = device
	expect(t, call(c, "f", 1), "1i64")
}

func TestAFailedCopyLeavesAValueAsItWas(t *testing.T) {
	c, device := start(t, "program{}", Config{})
	first, _ := c.Upload(values.Value{Elem: prim.U8, Shape: []int64{2}, Data: []byte{1, 2}})
	second := c.Share(first)
	c.device = dropping{device}
	expect(t, fmt.Sprint(c.Write(&second, 0, []byte{9})), errDropped.Error())
	expect(t, fmt.Sprint(c.Download(second)), "[1u8, 2u8] <nil>")
	c.Free(first, second)
}

func TestVerifyBlamesTheKernelThatBreaksARule(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "f", `+takesN+`, body: [launch{kernel: "k", groups: 1i64, groupSize: 8i64}, assign{var: _2, value: _1}]}],
		kernels: [kernel{name: "k", body: [break{}]}]}`, Config{Verify: true})
	expect(t, call(c, "f", 1), "internal error after specialising: kernel k: there is no loop to leave, in break{}")
	expect(t, fmt.Sprint(device.prepared), "0")
}
