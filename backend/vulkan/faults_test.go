//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"errors"
	"testing"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
)

func TestTheDriversResultsAreClassified(t *testing.T) {
	// The numbers are the specification's.
	for result, want := range map[vk.Result]error{
		-1: backend.ErrOutOfMemory, -2: backend.ErrOutOfMemory, -10: backend.ErrOutOfMemory,
		-4: backend.ErrDeviceLost, -3: nil, -13: nil,
	} {
		err := check("work", result)
		for _, class := range []error{backend.ErrDeviceLost, backend.ErrOutOfMemory} {
			if err == nil || errors.Is(err, class) != (class == want) {
				t.Errorf("result %d gave %v, want %v", result, err, want)
			}
		}
	}
}

func TestAFailedQueueIsALostDevice(t *testing.T) {
	for _, result := range []vk.Result{vk.ErrorDeviceLost, vk.ErrorOutOfDeviceMemory} {
		d, err := New().Open(0)
		if err != nil {
			t.Fatal(err)
		}
		b, err := d.Alloc(16)
		if err != nil {
			t.Fatal(err)
		}
		d.(*device).queue.try("submit commands", result)
		for _, err := range []error{d.Copy(b, 0, b, 8, 8), d.Read(b, 0, make([]byte, 8)), d.Wait(), d.Close()} {
			if !errors.Is(err, backend.ErrDeviceLost) || errors.Is(err, backend.ErrOutOfMemory) {
				t.Errorf("after result %d, got %v", result, err)
			}
		}
	}
}

func TestAllBuffersTogetherAreLimited(t *testing.T) {
	d, err := New().Open(0)
	if err != nil {
		t.Fatal(err)
	}
	d.(*device).memory.heaps = oneHeap(d, 1<<20)
	first, err := d.Alloc(600 << 10)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := d.Alloc(700 << 10); !errors.Is(err, backend.ErrOutOfMemory) {
		t.Errorf("got %v, want ErrOutOfMemory", err)
	}
	d.Free(first)
	if _, err := d.Alloc(700 << 10); errors.Join(err, d.Close()) != nil {
		t.Errorf("after freeing, got %v", err)
	}
}
