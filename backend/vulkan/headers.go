//go:build required

package vulkan

// `go mod vendor` copies only the folders of packages that some file imports, under any tags.
// These hold the C headers that vulkan-go includes. No build sets the tag.
import (
	_ "github.com/vulkan-go/vulkan/moltenVK"
	_ "github.com/vulkan-go/vulkan/vulkan"
)
