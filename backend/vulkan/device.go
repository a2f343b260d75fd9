//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"errors"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
)

// device is an open device. vulkan-go writes results only through pointers to
// memory without Go pointers, so handles are made in locals and then stored.
type device struct {
	physical *physical
	info     backend.Info
	options  emit.Options
	handle   vk.Device
	// layout serves every pipeline, since kernels take only push constants.
	layout    vk.PipelineLayout
	pipelines []vk.Pipeline
	settings  backend.Settings
	// pushed is where a launch assembles its push constants.
	pushed *[emit.PushBytes]byte

	memory memory
	queue  queue
	// staging carries large transfers to and from memory that the host cannot map.
	staging *buffer
	// stamps is made for the first launch that is timed.
	stamps vk.QueryPool
}

// create returns a device that can build pipelines, and has neither memory nor a queue yet.
func (p *physical) create() (*device, error) {
	info := p.describe()
	d := &device{physical: p, info: info, options: emit.Options{Float32: p.details.Float32, Float64: p.details.Float64}, pushed: new([emit.PushBytes]byte)}
	handle, result := shim.CreateDevice(p.handle, uint32(p.details.ComputeFamily), info.Features, info.SubgroupSize > 1)
	if err := check("open the device "+d.info.Name, result); err != nil {
		return nil, err
	}
	d.handle = handle
	if err := d.createLayout(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (p *physical) open() (backend.Device, error) {
	d, err := p.create()
	if err != nil {
		return nil, err
	}
	d.queue.watched, d.memory = !d.info.CPU, newMemory(d.handle, p, d.info.MaxBufferBytes)
	err = d.queue.init(d.handle, uint32(p.details.ComputeFamily), &d.memory)
	if err == nil {
		err = d.learnRounding()
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *device) createLayout() error {
	info := vk.PipelineLayoutCreateInfo{
		SType:                  vk.StructureTypePipelineLayoutCreateInfo,
		PushConstantRangeCount: 1,
		PPushConstantRanges:    []vk.PushConstantRange{{StageFlags: computeStage, Size: emit.PushBytes}},
	}
	defer info.Free()
	var layout vk.PipelineLayout
	result := vk.CreatePipelineLayout(d.handle, &info, nil, &layout)
	d.layout = layout
	return check("create a pipeline layout", result)
}

func (d *device) Info() backend.Info { return d.info }

func (d *device) Alloc(bytes int64) (backend.Buffer, error) {
	b, err := d.memory.alloc(bytes)
	if errors.Is(err, backend.ErrOutOfMemory) && d.queue.busy() {
		// Buffers that were freed may be waiting only for the queue.
		if err = d.Wait(); err == nil {
			b, err = d.memory.alloc(bytes)
		}
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (d *device) Free(b backend.Buffer) { d.queue.freeWhenDone(b.(*buffer)) }

func (d *device) Wait() error {
	if err := d.queue.wait(); err != nil {
		return err
	}
	return d.physical.instance.complaints()
}

func (d *device) Close() error {
	if d.handle == nil {
		return nil
	}
	err := d.queue.wait()
	d.queue.destroy()
	for _, pipeline := range d.pipelines {
		vk.DestroyPipeline(d.handle, pipeline, nil)
	}
	vk.DestroyPipelineLayout(d.handle, d.layout, nil)
	vk.DestroyQueryPool(d.handle, d.stamps, nil)
	d.memory.destroy()
	vk.DestroyDevice(d.handle, nil)
	d.handle = nil
	return errors.Join(err, d.physical.instance.complaints())
}
