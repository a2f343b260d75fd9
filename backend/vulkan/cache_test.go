//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
)

// foreignCache holds, for every key, the pipeline cache of a device that does not exist.
type foreignCache struct{ keys []string }

func (c *foreignCache) Save(string, []byte) {}

func (c *foreignCache) Load(key string) []byte {
	c.keys = append(c.keys, key)
	return append([]byte{cacheHeaderBytes, 0, 0, 0, 1, 0, 0, 0}, make([]byte, 100)...)
}

func TestAForeignPipelineCacheIsIgnored(t *testing.T) {
	d, cache := contract.Open(t, New()), &foreignCache{}
	d.Configure(backend.Settings{Cache: cache})
	if reason := probeLoops(d); reason != "" {
		t.Error(reason)
	}
	if len(cache.keys) != 1 || !strings.Contains(cache.keys[0], d.Info().Driver) {
		t.Errorf("looked for %.200q", cache.keys)
	}
}
