//go:build !futhgo_noopencl

package devices

import "github.com/futhgo/futhgo/backend/opencl"

func init() { linked["opencl"] = opencl.New() }
