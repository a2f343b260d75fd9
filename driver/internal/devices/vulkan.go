//go:build !futhgo_novulkan

package devices

import "github.com/futhgo/futhgo/backend/vulkan"

func init() { linked["vulkan"] = vulkan.New() }
