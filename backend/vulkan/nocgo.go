//go:build !cgo

package vulkan

import (
	"errors"

	"github.com/futhgo/futhgo/backend"
)

var errNoCgo = errors.New("this program was built without cgo, so Vulkan is unavailable; install a C compiler and build it with CGO_ENABLED=1")

func (api) Devices() ([]backend.Info, error) { return nil, errNoCgo }

func (api) Open(int) (backend.Device, error) { return nil, errNoCgo }
