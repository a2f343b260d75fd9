package main

// #include "abi.h"
import "C"

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/futhgo/futhgo/driver/internal/cabi"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/ir/tunables"
)

// A config is a futhark_context_config.
type config struct {
	// load reads the program at its first use, so that making a config is cheap.
	load func() (*program, error)
	// tuning is replaced and never changed, so that a running context can follow it.
	tuning atomic.Pointer[host.Tuning]

	sync.Mutex
	backend, device               string
	options                       devices.Options
	groups                        int64
	debugging, profiling, logging bool
	// refusal is the first setting that could not be made. Setters return nothing, so
	// the making of a context reports it.
	refusal error
}

var configs registry[config]

// A program has its types and entry points in the order that the generated code numbers them.
type program struct {
	*exports.Program
	types   []*exports.Type
	entries []*exports.Entry
}

func loadProgram(source C.futhgo_source) (*program, error) {
	if source.version > cabi.Version {
		return nil, fmt.Errorf("the program needs version %d of libfuthgo's interface, and this one has %d; use a later libfuthgo", source.version, cabi.Version)
	}
	compiled, err := artifact.Decode(strings.Join(goStrings(source.text), ""))
	if err != nil {
		return nil, err
	}
	p := &program{Program: exports.Of(compiled.Program)}
	if p.types, err = lookUp(source.types, p.Type); err == nil {
		p.entries, err = lookUp(source.entries, p.Entry)
	}
	return p, err
}

func lookUp[T any](names *C.futhgo_text, find func(string) *T) (all []*T, err error) {
	for _, name := range goStrings(names) {
		found := find(name)
		if found == nil {
			return nil, fmt.Errorf("the compiled program is damaged: it lacks %q", name)
		}
		all = append(all, found)
	}
	return all, nil
}

// goStrings copies a list that ends with NULL.
func goStrings(list *C.futhgo_text) (texts []string) {
	for ; *list != nil; list = (*C.futhgo_text)(unsafe.Add(unsafe.Pointer(list), unsafe.Sizeof(*list))) {
		texts = append(texts, C.GoString(*list))
	}
	return texts
}

//export futhgo_config_new
func futhgo_config_new(source C.futhgo_source, backend C.futhgo_text) C.futhgo_id {
	c := &config{backend: C.GoString(backend), load: sync.OnceValues(func() (*program, error) { return loadProgram(source) })}
	c.tuning.Store(&host.Tuning{})
	return configs.add(c)
}

//export futhgo_config_free
func futhgo_config_free(cfg C.futhgo_id) { configs.remove(cfg) }

// withConfig does nothing if there is no such config, which futhark_context_new then reports.
func withConfig(cfg C.futhgo_id, work func(*config)) {
	if c := configs.find(cfg); c != nil {
		c.Lock()
		defer c.Unlock()
		work(c)
	}
}

//export futhgo_config_set
func futhgo_config_set(caller C.futhgo_text, cfg C.futhgo_id, setting C.futhgo_text, number C.int64_t, text C.futhgo_text) {
	withConfig(cfg, func(c *config) {
		if err := c.set(C.GoString(setting), int64(number), C.GoString(text)); err != nil {
			c.refusal = cmp.Or(c.refusal, fmt.Errorf("%s: %w", C.GoString(caller), err))
		}
	})
}

func (c *config) set(setting string, number int64, text string) error {
	switch setting {
	case "debugging":
		c.debugging = number != 0
	case "profiling":
		c.profiling = number != 0
	case "logging":
		c.logging = number != 0
	case "backend":
		c.backend = text
	case "device":
		c.device = text
	case "platform":
		c.options.Platform = text
	case "cache_file":
		c.options.CacheFile = text
	case "build_option":
		c.options.BuildOptions = append(c.options.BuildOptions, text)
	case "refusal":
		return unsupported(text)
	default:
		if !c.setDefault(setting, number) {
			return fmt.Errorf("%d is no valid %s", number, strings.ReplaceAll(setting, "_", " "))
		}
	}
	return nil
}

// setDefault sets what serves the tuning parameters that have no value of their own.
func (c *config) setDefault(name string, value int64) (done bool) {
	tuning := *c.tuning.Load()
	switch {
	case value < 0:
		return false
	case name == "default_threshold":
		tuning.DefaultThreshold = value
	case name == "default_thread_block_size", name == "default_group_size":
		tuning.DefaultGroupSize = value
	case name == "default_tile_size":
		tuning.DefaultTileSize = value
	case name == "default_grid_size", name == "default_num_groups":
		c.groups = min(value, math.MaxInt32)
	default:
		return false
	}
	c.tuning.Store(&tuning)
	return true
}

//export futhgo_config_tune
func futhgo_config_tune(cfg C.futhgo_id, name C.futhgo_text, value C.size_t) C.int {
	code := C.int(otherError)
	withConfig(cfg, func(c *config) {
		if c.tune(C.GoString(name), int64(min(uint64(value), math.MaxInt64))) {
			code = success
		}
	})
	return code
}

func (c *config) tune(name string, value int64) (done bool) {
	p, err := c.load()
	if err != nil {
		return false
	}
	settings, unused := tunables.Match(p.Compiled, map[string]int64{name: value})
	if len(unused) > 0 {
		return c.setDefault(name, value)
	}
	tuning, params := *c.tuning.Load(), map[string]int64{}
	maps.Copy(params, tuning.Params)
	maps.Copy(params, settings)
	tuning.Params = params
	c.tuning.Store(&tuning)
	return true
}
