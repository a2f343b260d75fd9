//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
)

// PrepareModule builds SPIR-V from elsewhere, so that a benchmark can launch it through the
// same queue as a kernel of ours. Its push constants are the u32 number of the dispatch's
// first group, so many u32 arguments, and then so many addresses of buffers.
func (d *device) PrepareModule(name string, code []byte, groupSize int64, words, buffers int) (backend.Kernel, error) {
	module := make([]uint32, len(code)/4)
	if _, err := binary.Decode(code, binary.LittleEndian, module); err != nil || len(module) == 0 {
		return nil, fmt.Errorf("%s is not SPIR-V", name)
	}
	k := &kernel{name: name, params: words + buffers, groupSize: groupSize, layout: emit.PlainLayout(words, buffers)}
	fullSubgroups := d.info.SubgroupSize > 1 && groupSize%d.info.LockStep == 0
	if err := d.link(k, module, fullSubgroups); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return k, nil
}

// Compile has the first device's driver build a module. It runs nothing, so
// the device may be one that the driver only pretends to have.
func Compile(code []byte) error {
	in, err := theInstance()
	if err != nil {
		return err
	}
	d, err := in.devices[0].create()
	if err != nil {
		return err
	}
	_, err = d.PrepareModule("module", code, 1, 0, 0)
	return errors.Join(err, d.Close())
}
