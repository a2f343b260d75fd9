package devices

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl"
	"github.com/futhgo/futhgo/backend/vulkan"
)

// Auto stands for every API.
const Auto = "auto"

// APIs returns the named API or, for Auto, all in order of preference. It loads no driver.
func APIs(name string) []backend.API {
	all := []backend.API{vulkan.New(), opencl.New()}
	return slices.DeleteFunc(all, func(api backend.API) bool { return name != Auto && name != api.Name() })
}

// Device is an open device, and the name of its API.
type Device struct {
	backend.Device
	API string
}

// Open opens the best device of the named API that the selector admits. That is a part
// of a device's name, or "#N", or empty. The device uses the shared kernel cache.
func Open(name, selector string) (Device, error) { return OpenWith(name, selector, Options{}) }

// choose opens the first real GPU that the selector admits, or else a software device,
// of the last API that has one: PoCL runs most programs several times as fast as lavapipe.
// It loads an API's driver only if the earlier APIs have no GPU.
func choose(apis []backend.API, selector string) (Device, error) {
	type candidate struct {
		api   backend.API
		index int
		name  string
	}
	var software []candidate
	var reasons strings.Builder
	try := func(c candidate) (Device, bool) {
		device, err := c.api.Open(c.index)
		if err != nil {
			fmt.Fprintf(&reasons, "\n  %s #%d, %s: %v", c.api.Name(), c.index, c.name, err)
		}
		return Device{device, c.api.Name()}, err == nil
	}
	for _, api := range apis {
		infos, err := api.Devices()
		if err != nil {
			fmt.Fprintf(&reasons, "\n  %s: %v", api.Name(), err)
		} else if len(infos) == 0 {
			fmt.Fprintf(&reasons, "\n  %s: no device", api.Name())
		}
		var own []candidate
		for index, info := range infos {
			c := candidate{api, index, info.Name}
			switch {
			case !admits(selector, index, info.Name):
				fmt.Fprintf(&reasons, "\n  %s #%d, %s: does not match %q", api.Name(), index, info.Name, selector)
			case info.Unusable != "":
				fmt.Fprintf(&reasons, "\n  %s #%d, %s: %s", api.Name(), index, info.Name, info.Unusable)
			case info.CPU:
				own = append(own, c)
			default:
				if device, ok := try(c); ok {
					return device, nil
				}
			}
		}
		software = append(own, software...)
	}
	for _, c := range software {
		if device, ok := try(c); ok {
			return device, nil
		}
	}
	return Device{}, fmt.Errorf("no device can run the program:%s", &reasons)
}

func admits(selector string, index int, name string) bool {
	if strings.HasPrefix(selector, "#") {
		return selector == fmt.Sprint("#", index)
	}
	return strings.Contains(strings.ToLower(name), strings.ToLower(selector))
}
