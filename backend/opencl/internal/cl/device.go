package cl

import (
	"errors"
	"strings"
	"sync"
	"unsafe"
)

// Device is a device of some platform.
type Device uintptr

// Property is something that a device can be asked.
type Property uintptr

// The properties, and the bits of those that are sets.
const (
	Type              Property = 0x1000
	MaxComputeUnits   Property = 0x1002
	MaxWorkGroupSize  Property = 0x1004
	maxWorkItemSizes  Property = 0x1005
	MaxMemAllocSize   Property = 0x1010
	SingleFPConfig    Property = 0x101B
	GlobalMemSize     Property = 0x101F
	LocalMemSize      Property = 0x1023
	EndianLittle      Property = 0x1026
	Available         Property = 0x1027
	CompilerAvailable Property = 0x1028
	Name              Property = 0x102B
	DriverVersion     Property = 0x102D
	Profile           Property = 0x102E
	Version           Property = 0x102F
	Extensions        Property = 0x1030
	platform          Property = 0x1031
	NativeFloatWidth  Property = 0x103A
	NVIDIAGeneration  Property = 0x4000

	TypeCPU                    = 1 << 1
	TypeGPU                    = 1 << 2
	CorrectlyRoundedDivideSqrt = 1 << 7
)

// listing keeps a second caller from a driver that is still starting: PoCL would tell it of no device, or of half of one.
var listing sync.Mutex

// Devices loads the library and lists the devices of all platforms. A platform
// that fails hides no other's devices.
func Devices() (devices []Device, err error) {
	if err := load(); err != nil {
		return nil, err
	}
	listing.Lock()
	defer listing.Unlock()
	defer keepSignalHandlers()()
	const most, allTypes = 64, 0xFFFFFFFF
	var platforms [most]uintptr
	var count uint32
	err = getPlatformIDs.call(most, uintptr(unsafe.Pointer(&platforms)), uintptr(unsafe.Pointer(&count)))
	if errors.Is(err, noPlatform) {
		return nil, nil
	}
	for _, platform := range platforms[:min(count, most)] {
		var found [most]Device
		switch failure := getDeviceIDs.call(platform, allTypes, most, uintptr(unsafe.Pointer(&found)), uintptr(unsafe.Pointer(&count))); {
		case failure == nil:
			devices = append(devices, found[:min(count, most)]...)
		case !errors.Is(failure, deviceNotFound):
			err = failure
		}
	}
	if len(devices) > 0 {
		return devices, nil
	}
	return nil, err
}

// Number returns an integer property, or zero if the device does not know it.
// Like the rest of the backend, it assumes a little-endian host.
func (d Device) Number(property Property) int64 {
	var n int64
	if getDeviceInfo.call(uintptr(d), uintptr(property), 8, uintptr(unsafe.Pointer(&n)), 0) != nil {
		return 0
	}
	return n
}

// LongestGroup returns the most threads along the first axis of a group, which some
// devices hold below MaxWorkGroupSize.
func (d Device) LongestGroup() int64 {
	var sizes [16]uintptr
	if getDeviceInfo.call(uintptr(d), uintptr(maxWorkItemSizes), unsafe.Sizeof(sizes), uintptr(unsafe.Pointer(&sizes)), 0) != nil {
		return d.Number(MaxWorkGroupSize)
	}
	return int64(sizes[0])
}

// Text returns a string property, or "" if the device does not know it.
func (d Device) Text(property Property) string {
	return getDeviceInfo.text(uintptr(d), uintptr(property))
}

// PlatformName names the driver.
func (d Device) PlatformName() string {
	const platformName = 0x0902
	return getPlatformInfo.text(uintptr(d.Number(platform)), platformName)
}

// IsOclgrind reports whether the driver is that simulator.
func (d Device) IsOclgrind() bool { return strings.HasPrefix(d.PlatformName(), "Oclgrind") }

// text asks one of the functions that end in a size, a buffer and the size needed.
func (f *function) text(subject ...uintptr) string {
	size := new(uintptr)
	ask := func(room uintptr, buffer *byte) error {
		if len(subject) == 2 {
			return f.call(subject[0], subject[1], room, uintptr(unsafe.Pointer(buffer)), uintptr(unsafe.Pointer(size)))
		}
		return f.call(subject[0], subject[1], subject[2], room, uintptr(unsafe.Pointer(buffer)), uintptr(unsafe.Pointer(size)))
	}
	if ask(0, nil) != nil {
		return ""
	}
	text := make([]byte, *size+1)
	if ask(*size, &text[0]) != nil {
		return ""
	}
	return strings.Trim(string(text), "\x00 \n")
}
