package devices

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/golang"
	"github.com/futhgo/futhgo/driver/internal/kernelcache"
)

// Options refine the choice of a device, and say how it builds kernels.
type Options struct {
	// Platform is a part of a driver's name, or "#N" for an API's Nth driver.
	Platform string
	// CacheFile, if set, takes the place of the shared kernel cache.
	CacheFile    string
	NoCache      bool
	BuildOptions []string
	// Capacity, if positive, replaces the device's own.
	Capacity int64
	// RequireGPU refuses software drivers and the built-in backend.
	RequireGPU bool
	// Notices is told when Auto takes the built-in backend. If it is nil the standard logger is, once in a process.
	Notices io.Writer
	Log     io.Writer
}

// CapacityOf returns the capacity of a device that so many workgroups fill. A group size of zero is the usual one.
func CapacityOf(groups, groupSize int64) int64 {
	const usualGroup, largestGroup = 256, 1024
	return groups * min(cmp.Or(groupSize, usualGroup), largestGroup)
}

// cacheVariable names the folder of the shared kernel cache, or is "off".
const cacheVariable = "FUTHGO_CACHE"

func (o Options) cache() backend.Cache {
	folder := os.Getenv(cacheVariable)
	switch {
	case o.NoCache:
		return nil
	case o.CacheFile != "":
		return kernelcache.InFile(o.CacheFile)
	case folder == "off":
		return nil
	case folder == "":
		caches, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		folder = filepath.Join(caches, "futhgo")
	}
	return kernelcache.InFolder(folder)
}

// OpenWith is Open with options.
func OpenWith(name, selector string, options Options) (Device, error) {
	if err := Check(name); err != nil {
		return Device{}, err
	}
	apis := APIs(name)
	for i, api := range apis {
		apis[i] = restricted{api, options}
	}
	device, err := choose(apis, selector)
	if err != nil {
		return device, err
	}
	if name == Auto && device.API == golang.Name {
		announceBuiltIn(options.Notices)
	}
	device.Configure(backend.Settings{
		Cache: options.cache(), SelfSufficient: options.CacheFile != "", BuildOptions: options.BuildOptions, Log: options.Log,
	})
	if options.Capacity > 0 {
		device.Device = resized{device.Device, options.Capacity}
	}
	return device, nil
}

var announced sync.Once

func announceBuiltIn(to io.Writer) {
	const message = "futhgo: found no driver to use, so kernels run on goroutines, with the backend go"
	if to != nil {
		_, _ = fmt.Fprintln(to, message)
	} else {
		announced.Do(func() { log.Println(message) })
	}
}

// restricted is an API on which the devices that the options rule out are unusable.
type restricted struct {
	backend.API
	options Options
}

func (api restricted) Devices() ([]backend.Info, error) {
	infos, err := api.API.Devices()
	var drivers []string
	for i, info := range infos {
		if !slices.Contains(drivers, info.Driver) {
			drivers = append(drivers, info.Driver)
		}
		if !admits(api.options.Platform, slices.Index(drivers, info.Driver), info.Driver) {
			infos[i].Unusable = cmp.Or(info.Unusable, fmt.Sprintf("its platform, %s, does not match %q", info.Driver, api.options.Platform))
		} else if info.CPU && api.options.RequireGPU {
			infos[i].Unusable = cmp.Or(info.Unusable, "it runs on the CPU, and a GPU is required")
		}
	}
	return infos, err
}

type resized struct {
	backend.Device
	capacity int64
}

func (d resized) Info() backend.Info {
	info := d.Device.Info()
	info.Capacity = d.capacity
	return info
}

func (d resized) TimeLaunch(kernel backend.Kernel, groups int64, args []backend.Arg) (time.Duration, error) {
	return backend.TimeLaunch(d.Device, kernel, groups, args)
}

// Queue returns the handle of a device that is a backend.Native, or else zero.
func (d Device) Queue() uintptr {
	device := d.Device
	if wrapper, ok := device.(resized); ok {
		device = wrapper.Device
	}
	if native, ok := device.(backend.Native); ok {
		return native.Handle()
	}
	return 0
}
