package opencl

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
	"github.com/futhgo/futhgo/backend/opencl/internal/clc"
)

// Which kernels are built together depends on the input, so the cache has two kinds of
// entry. That of a kernel is found by the kernel's own source, and names a program and
// the kernel in it. That of a program holds its options, a zero byte and its binary.
//
// PoCL keeps what it builds, but finds it only by the whole source, and it makes a binary
// by compiling every kernel a second time. There a program's entry holds the source.
type cache struct {
	backend.Cache
	// device starts every key.
	device                      string
	keepsSource, volatileShared bool
	// loaded is zero for a program that could not be loaded.
	loaded map[string]cl.Program
	// unsaved programs wait for their kernels to run, as a driver may finish them only then.
	unsaved []*program
}

// A program is some kernels that were built together.
type program struct {
	handle          cl.Program
	source, options string
	kernels         []*kernel
	names           []string
}

func (d *device) Configure(settings backend.Settings) {
	d.log = settings.Log
	for i, options := range d.options {
		d.options[i] = strings.Join(append([]string{options}, settings.BuildOptions...), " ")
	}
	// Oclgrind's reports quote the source, which its binaries lack.
	if settings.Cache == nil || d.isOclgrind {
		return
	}
	keepsSource := strings.HasPrefix(d.info.Driver, poclName) && !settings.SelfSufficient && os.Getenv("POCL_KERNEL_CACHE") != "0"
	d.cache = &cache{
		Cache: settings.Cache, keepsSource: keepsSource, volatileShared: d.volatileShared, loaded: map[string]cl.Program{},
		device: fmt.Sprintf("opencl 1 %q %q %q %q %v\n", d.info.Name, d.info.Driver, d.version, d.options[0], keepsSource),
	}
}

func (c *cache) kernelKey(k *kernel) string {
	alone := clc.Program{VolatileShared: c.volatileShared}
	alone.Add(k.Specialised)
	return c.device + "kernel\n" + alone.Source()
}

func (c *cache) programKey(id string) string { return c.device + "program\n" + id }

// load reports whether it has readied a kernel from the cache.
func (d *device) load(k *kernel) bool {
	if d.cache == nil {
		return false
	}
	id, name, found := strings.Cut(string(d.cache.Load(d.cache.kernelKey(k))), " ")
	if !found {
		return false
	}
	handle, tried := d.cache.loaded[id]
	if !tried {
		handle = d.loadProgram(id)
		d.cache.loaded[id] = handle
	}
	return handle != 0 && d.take(k, handle, name) == nil
}

// loadProgram returns zero if the entry is gone, or the driver no longer takes it.
func (d *device) loadProgram(id string) (handle cl.Program) {
	options, code, _ := strings.Cut(string(d.cache.Load(d.cache.programKey(id))), "\x00")
	switch {
	case code == "":
	case d.cache.keepsSource:
		handle, _ = d.queue.Build(code, options)
	default:
		handle, _ = d.queue.BuildBinary([]byte(code), options)
	}
	if handle != 0 {
		d.programs = append(d.programs, handle)
	}
	return handle
}

// save writes a program before the entries that name it.
func (c *cache) save() {
	if c == nil {
		return
	}
	for _, p := range c.unsaved {
		code := []byte(p.source)
		if !c.keepsSource {
			if code = p.handle.Binary(); code == nil {
				continue
			}
		}
		id := fmt.Sprintf("%x", sha256.Sum256([]byte(p.options+"\x00"+p.source)))
		c.Save(c.programKey(id), append([]byte(p.options+"\x00"), code...))
		c.loaded[id] = p.handle
		for i, k := range p.kernels {
			c.Save(c.kernelKey(k), []byte(id+" "+p.names[i]))
		}
	}
	c.unsaved = nil
}
