package devices

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/golang"
)

// Auto stands for every API.
const Auto = "auto"

// Names are those of the APIs, in order of preference.
var Names = []string{"vulkan", "opencl", golang.Name}

// linked has the APIs that no build tag has left out, by name.
var linked = map[string]backend.API{golang.Name: golang.New()}

// APIs returns the named API or, for Auto, all in order of preference. It loads no driver.
func APIs(name string) (apis []backend.API) {
	for _, each := range Names {
		if api := linked[each]; api != nil && (name == Auto || name == each) {
			apis = append(apis, api)
		}
	}
	return apis
}

// ForEmitting is APIs, except that Auto leaves out the one whose kernels no driver reads.
func ForEmitting(name string) []backend.API {
	return slices.DeleteFunc(APIs(name), func(api backend.API) bool { return name == Auto && api.Name() == golang.Name })
}

// Check fails unless a name is Auto, or that of an API in this build.
func Check(name string) error {
	switch {
	case name == Auto || linked[name] != nil:
		return nil
	case slices.Contains(Names, name):
		return fmt.Errorf("this program was built with -tags futhgo_no%s, which leaves out the backend %[1]s", name)
	}
	return fmt.Errorf("there is no backend %q; there are %s, %s", name, Auto, strings.Join(Names, ", "))
}

// Device is an open device, and the name of its API.
type Device struct {
	backend.Device
	API string
}

// TimeLaunch implements backend.Timer.
func (d Device) TimeLaunch(kernel backend.Kernel, groups int64, args []backend.Arg) (time.Duration, error) {
	return backend.TimeLaunch(d.Device, kernel, groups, args)
}

// Open opens the best device of the named API that the selector admits. That is a part
// of a device's name, or "#N", or empty. The device uses the shared kernel cache.
func Open(name, selector string) (Device, error) { return OpenWith(name, selector, Options{}) }

// choose opens the first real GPU that the selector admits, or else a software device,
// of the last API that has one: PoCL runs most programs several times as fast as lavapipe.
// The built-in backend comes last.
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
		if api.Name() == golang.Name {
			software = append(software, own...)
		} else {
			software = append(own, software...)
		}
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
