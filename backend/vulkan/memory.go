//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/ir/list"
)

const (
	// A device may allow as few as 4,096 allocations, so small buffers share blocks.
	sharedBlockBytes = 64 << 20
	largestSharing   = sharedBlockBytes / 4
	// bufferAlignment starts each buffer on a cache line of any device.
	bufferAlignment = 128

	usageDeviceAddress = 0x20000

	onDevice = vk.MemoryPropertyDeviceLocalBit
	mappable = vk.MemoryPropertyHostVisibleBit | vk.MemoryPropertyHostCoherentBit
	cached   = vk.MemoryPropertyHostCachedBit
)

// block is one Vulkan allocation, with one Vulkan buffer over all of it.
type block struct {
	memory  vk.DeviceMemory
	handle  vk.Buffer
	address uint64
	bytes   int64
	// heap is nil for a block that holds no arrays.
	heap *heap
	// mapped is nil unless the host reads and writes the block directly.
	mapped []byte
	free   freeRanges
}

// buffer is a part of a block.
type buffer struct {
	block *block
	span  span
	bytes int64
	// lastUse is the number of the last batch that mentions the buffer.
	lastUse uint64
}

func (b *buffer) Bytes() int64 { return b.bytes }

// heap is memory that arrays may take.
type heap struct {
	// types are those of the heap, the best first.
	types []memoryType
	// Drivers that overcommit never refuse an allocation, so the total is counted here.
	used, limit int64
}

// memory hands out buffers.
type memory struct {
	device vk.Device
	types  []memoryType
	// heaps are filled in order.
	heaps []*heap
	// direct says that the device's memory is the host's, and worth mapping.
	direct  bool
	blocks  []*block
	largest int64
}

func newMemory(device vk.Device, p *physical, largest int64) memory {
	// Reading uncached memory is slower than copying it to where it is cached.
	unified := slices.ContainsFunc(p.memoryTypes, func(t memoryType) bool { return t.has(onDevice | mappable | cached) })
	m := memory{device: device, types: p.memoryTypes, direct: unified && !p.discrete && !enabled(stagingVariable), largest: largest}
	kinds := []vk.MemoryPropertyFlagBits{onDevice, mappable}
	if m.direct {
		kinds = slices.Insert(kinds, 0, onDevice|mappable|cached)
	}
	byIndex := map[uint32]*heap{}
	for _, t := range list.Filter(m.typesOf(kinds...), p.holdsArrays) {
		if byIndex[t.heap] == nil {
			byIndex[t.heap] = &heap{limit: t.heapBytes}
			m.heaps = append(m.heaps, byIndex[t.heap])
		}
		byIndex[t.heap].types = append(byIndex[t.heap].types, t)
	}
	return m
}

// typesOf lists the types of each kind in turn.
func (m *memory) typesOf(kinds ...vk.MemoryPropertyFlagBits) []memoryType {
	return list.FlatMap(kinds, func(kind vk.MemoryPropertyFlagBits) []memoryType {
		return list.Filter(m.types, func(t memoryType) bool { return t.has(kind) })
	})
}

func (t memoryType) has(flags vk.MemoryPropertyFlagBits) bool { return t.flags&flags == flags }

func (m *memory) alloc(bytes int64) (*buffer, error) {
	if bytes <= 0 {
		return nil, fmt.Errorf("cannot allocate a buffer of %d bytes", bytes)
	}
	if bytes > m.largest {
		return nil, fmt.Errorf("%w: %d bytes are needed at once, and the device allows %d", backend.ErrOutOfMemory, bytes, m.largest)
	}
	if bytes > largestSharing {
		b, err := m.deviceBlock(bytes)
		if err != nil {
			return nil, err
		}
		return &buffer{block: b, span: span{0, bytes}, bytes: bytes}, nil
	}
	rounded := (bytes + bufferAlignment - 1) &^ (bufferAlignment - 1)
	for _, b := range m.blocks {
		if taken, ok := b.free.take(rounded); ok {
			return &buffer{block: b, span: taken, bytes: bytes}, nil
		}
	}
	b, err := m.deviceBlock(sharedBlockBytes)
	if errors.Is(err, backend.ErrOutOfMemory) {
		b, err = m.deviceBlock(rounded)
	}
	if err != nil {
		return nil, err
	}
	b.free = freeRanges{{0, b.bytes}}
	taken, _ := b.free.take(rounded)
	return &buffer{block: b, span: taken, bytes: bytes}, nil
}

// release takes back a buffer that the device is done with. A block that falls
// empty goes back to the driver, unless it is the only room for small buffers.
func (m *memory) release(b *buffer) {
	home := b.block
	home.free.give(b.span)
	hasRoom := func(other *block) bool { return other != home && len(other.free) > 0 }
	if home.isEmpty() && (b.bytes > largestSharing || slices.ContainsFunc(m.blocks, hasRoom)) {
		m.giveBack(home)
	}
}

func (b *block) isEmpty() bool { return len(b.free) == 1 && b.free[0].bytes == b.bytes }

func (m *memory) giveBack(b *block) {
	m.blocks = slices.DeleteFunc(m.blocks, func(other *block) bool { return other == b })
	b.heap.used -= b.bytes
	m.destroyBlock(b)
}

// deviceBlock takes from the first heap that has room. It gives up the empty block that release keeps, if that is in the way.
func (m *memory) deviceBlock(bytes int64) (b *block, err error) {
	for _, h := range m.heaps {
		if i := slices.IndexFunc(m.blocks, func(b *block) bool { return b.heap == h && b.isEmpty() }); i >= 0 && h.used+bytes > h.limit {
			m.giveBack(m.blocks[i])
		}
		if h.used+bytes > h.limit {
			err = fmt.Errorf("%w: %d more bytes are needed, and %d of the device's %d are in use", backend.ErrOutOfMemory, bytes, h.used, h.limit)
		} else if b, err = m.newBlock(bytes, h.types, m.direct); err == nil {
			b.heap, h.used = h, h.used+bytes
			return b, nil
		}
	}
	return nil, err
}

// hostBlock allocates a mapped block, from which no buffers are taken.
func (m *memory) hostBlock(bytes int64) (*block, error) {
	return m.newBlock(bytes, m.typesOf(mappable|cached, mappable), true)
}

// newBlock allocates memory of the first of some types that suits a buffer, and maps it if that is wanted and possible.
func (m *memory) newBlock(bytes int64, types []memoryType, mapped bool) (*block, error) {
	info := vk.BufferCreateInfo{
		SType: vk.StructureTypeBufferCreateInfo,
		Size:  vk.DeviceSize(bytes),
		Usage: vk.BufferUsageFlags(vk.BufferUsageStorageBufferBit | vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit | usageDeviceAddress),
	}
	defer info.Free()
	var handle vk.Buffer
	if err := check("create a buffer", vk.CreateBuffer(m.device, &info, nil, &handle)); err != nil {
		return nil, err
	}
	b := &block{handle: handle, bytes: bytes}
	if err := m.back(b, types, mapped); err != nil {
		m.destroyBlock(b)
		return nil, err
	}
	b.address = shim.Address(m.device, handle)
	m.blocks = append(m.blocks, b)
	return b, nil
}

// back puts memory behind a block's buffer.
func (m *memory) back(b *block, types []memoryType, mapped bool) error {
	var needs vk.MemoryRequirements
	vk.GetBufferMemoryRequirements(m.device, b.handle, &needs)
	defer needs.Free()
	needs.Deref()
	chosen := slices.IndexFunc(types, func(t memoryType) bool { return needs.MemoryTypeBits>>t.index&1 != 0 })
	if chosen < 0 {
		return errors.New("the Vulkan device has no memory that suits a buffer")
	}
	allocation, result := shim.Allocate(m.device, int64(needs.Size), types[chosen].index)
	if result != vk.Success {
		return check(fmt.Sprintf("allocate %d bytes", b.bytes), result)
	}
	b.memory = allocation
	if err := check("bind a buffer", vk.BindBufferMemory(m.device, b.handle, allocation, 0)); err != nil || !mapped || !types[chosen].has(mappable) {
		return err
	}
	var start unsafe.Pointer
	if err := check("map memory", vk.MapMemory(m.device, allocation, 0, vk.DeviceSize(b.bytes), 0, &start)); err != nil {
		return err
	}
	b.mapped = unsafe.Slice((*byte)(start), b.bytes)
	return nil
}

func (m *memory) destroyBlock(b *block) {
	vk.DestroyBuffer(m.device, b.handle, nil)
	vk.FreeMemory(m.device, b.memory, nil)
}

func (m *memory) destroy() {
	for _, b := range m.blocks {
		m.destroyBlock(b)
	}
	m.blocks = nil
}
