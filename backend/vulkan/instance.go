//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/ir/list"
)

// Environment variables, which are on unless empty or 0.
const (
	validateVariable = "FUTHGO_VULKAN_VALIDATE"
	stagingVariable  = "FUTHGO_VULKAN_STAGING"
	minimalVariable  = "FUTHGO_VULKAN_MINIMAL"
)

func enabled(variable string) bool {
	value := os.Getenv(variable)
	return value != "" && value != "0"
}

const (
	vulkan12      = 1<<22 | 2<<12
	installDriver = "install your GPU's Vulkan driver, or Mesa 25 or later for one that runs on the CPU (Debian, Ubuntu: mesa-vulkan-drivers)"
)

// instance is the process's one Vulkan instance, since vulkan-go keeps its function
// pointers in globals. It is never destroyed.
type instance struct {
	validating bool
	devices    []*physical
}

var theInstance = sync.OnceValues(createInstance)

func (api) Devices() ([]backend.Info, error) {
	in, err := theInstance()
	if err != nil {
		return nil, err
	}
	return list.Map(in.devices, (*physical).describe), nil
}

func (api) Open(index int) (backend.Device, error) {
	in, err := theInstance()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(in.devices) {
		return nil, fmt.Errorf("there is no Vulkan device %d, only %d in all", index, len(in.devices))
	}
	p := in.devices[index]
	if info := p.describe(); info.Unusable != "" {
		return nil, fmt.Errorf("cannot use the Vulkan device %q: %s", info.Name, info.Unusable)
	}
	return p.open()
}

// loaderNames are the names that the loader has where no development package is installed.
func loaderNames() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"vulkan-1.dll"}
	case "darwin":
		return []string{"libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "libMoltenVK.dylib"}
	default:
		return []string{"libvulkan.so.1", "libvulkan.so"}
	}
}

func openLoader() error {
	// By default MoltenVK lets Metal reorder floats, and forget NaN and -0, whatever a module asks for.
	if runtime.GOOS == "darwin" {
		if err := os.Setenv("MVK_CONFIG_FAST_MATH_ENABLED", "0"); err != nil {
			return err
		}
	}
	names := loaderNames()
	for _, name := range names {
		if entry := shim.OpenLoader(name); entry != nil {
			vk.SetGetInstanceProcAddr(entry)
			return vk.Init()
		}
	}
	return fmt.Errorf("the Vulkan loader %s is not installed (Debian, Ubuntu: libvulkan1); also %s", names[0], installDriver)
}

// create asks the loader for an instance. A loader from 2022 on hides the drivers that
// translate to another API, MoltenVK above all, unless it is told of portability.
func (in *instance) create(portability bool) (vk.Instance, vk.Result) {
	const enumeratePortability = 1
	info := vk.InstanceCreateInfo{
		SType:            vk.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vk.ApplicationInfo{SType: vk.StructureTypeApplicationInfo, PEngineName: "futhgo\x00", ApiVersion: vulkan12},
	}
	var extensions []string
	if portability {
		info.Flags, extensions = enumeratePortability, []string{"VK_KHR_portability_enumeration\x00"}
	}
	if in.validating {
		info.EnabledLayerCount, info.PpEnabledLayerNames = 1, []string{"VK_LAYER_KHRONOS_validation\x00"}
		info.PNext = shim.SynchronisationChecks()
		extensions = append(extensions, "VK_EXT_debug_utils\x00", "VK_EXT_validation_features\x00")
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), extensions
	defer info.Free()
	var handle vk.Instance
	result := vk.CreateInstance(&info, nil, &handle)
	return handle, result
}

func createInstance() (*instance, error) {
	if err := openLoader(); err != nil {
		return nil, err
	}
	in := &instance{validating: enabled(validateVariable)}
	handle, result := in.create(true)
	if result == vk.ErrorExtensionNotPresent {
		handle, result = in.create(false)
	}
	switch result {
	case vk.Success:
	case vk.ErrorLayerNotPresent:
		return nil, fmt.Errorf("%s is set, but the validation layer is not installed (Debian, Ubuntu: vulkan-validationlayers)", validateVariable)
	default:
		return nil, fmt.Errorf("no Vulkan driver works (%w); %s", vk.Error(result), installDriver)
	}
	if err := vk.InitInstance(handle); err != nil {
		return nil, err
	}
	shim.Bind(handle)
	if in.validating {
		if err := check("watch the validation layer", shim.WatchMessages(handle)); err != nil {
			return nil, err
		}
	}

	handles := make([]vk.PhysicalDevice, 64)
	count := uint32(len(handles))
	if result := vk.EnumeratePhysicalDevices(handle, &count, handles); result < 0 || count == 0 {
		return nil, errors.New("there is no Vulkan device; " + installDriver)
	}
	// The first usable GPU is the default, and a laptop lists its weaker one first.
	var others []*physical
	for _, device := range handles[:count] {
		if p := in.examine(device); p.discrete {
			in.devices = append(in.devices, p)
		} else {
			others = append(others, p)
		}
	}
	in.devices = append(in.devices, others...)
	return in, nil
}

// check turns the result of an attempt to do something into an error.
func check(what string, result vk.Result) error {
	switch result {
	case vk.Success:
		return nil
	case vk.ErrorOutOfDeviceMemory, vk.ErrorOutOfHostMemory, vk.ErrorTooManyObjects:
		return fmt.Errorf("%w: Vulkan could not %s", backend.ErrOutOfMemory, what)
	case vk.ErrorDeviceLost:
		return fmt.Errorf("%w: a kernel may have run for longer than the system's watchdog allows", backend.ErrDeviceLost)
	default:
		return fmt.Errorf("could not %s: %w", what, vk.Error(result))
	}
}

// complaints returns what the validation layer has objected to since the last call.
func (in *instance) complaints() error {
	if !in.validating {
		return nil
	}
	if text := shim.TakeMessages(); text != "" {
		return errors.New("the Vulkan validation layer reports:\n" + text)
	}
	return nil
}
