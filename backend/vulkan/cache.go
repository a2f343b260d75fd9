//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"fmt"
	"time"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
)

// cacheHeaderBytes is the size of a pipeline cache that holds nothing. lavapipe's never
// holds more; Mesa keeps the machine code in a cache of its own.
const cacheHeaderBytes = 32

func (d *device) Configure(settings backend.Settings) { d.settings = settings }

// createPipeline gives each module a pipeline cache of its own, so that a process reads
// only what it needs, and two processes never have to merge theirs. A driver ignores data
// that another has written.
func (d *device) createPipeline(name string, words []uint32, fullSubgroups bool) (vk.Pipeline, vk.Result) {
	start, cache := time.Now(), d.settings.Cache
	var key string
	var known []byte
	if cache != nil {
		key = fmt.Sprintf("vulkan 1 %q %q %v\n%s", d.info.Name, d.info.Driver, fullSubgroups, spirv.Bytes(words))
		known = cache.Load(key)
	}
	pipeline, learnt, result := shim.CreatePipeline(d.handle, d.layout, words, fullSubgroups, known)
	if cache != nil && len(learnt) > cacheHeaderBytes && len(learnt) != len(known) {
		cache.Save(key, learnt)
	}
	if log := d.settings.Log; log != nil {
		_, _ = fmt.Fprintf(log, "Made the pipeline of %s in %d µs, with %d bytes from the kernel cache.\n", name, time.Since(start).Microseconds(), len(known))
	}
	return pipeline, result
}
