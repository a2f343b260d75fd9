//go:build !(cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm))

package vulkan

import (
	"errors"
	"math/bits"
	"runtime"

	"github.com/futhgo/futhgo/backend"
)

// Outside Linux and Windows vulkan-go links a library that few machines have, such as MoltenVK, or passes flags
// that today's C compilers refuse. A plain build must work everywhere, so there it has to be asked for.
func unavailable() error {
	switch {
	case bits.UintSize < 64:
		return errors.New("the Vulkan backend needs a 64-bit platform")
	case runtime.GOOS == "linux" || runtime.GOOS == "windows":
		return errors.New("this program was built without cgo, so Vulkan is unavailable; install a C compiler and build it with CGO_ENABLED=1")
	default:
		return errors.New("this program was built without Vulkan; install the Vulkan SDK (on macOS, MoltenVK) and build it with CGO_ENABLED=1 and -tags futhgo_linkvulkan")
	}
}

func (api) Devices() ([]backend.Info, error) { return nil, unavailable() }

func (api) Open(int) (backend.Device, error) { return nil, unavailable() }

// Compile would have a driver build a module.
func Compile([]byte) error { return unavailable() }
