//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	vk "github.com/vulkan-go/vulkan"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/emit"
	"github.com/futhgo/futhgo/ir/imp"
)

const (
	computeStage = vk.ShaderStageFlags(vk.ShaderStageComputeBit)
	// mostInARow is the groups along an axis that every device takes.
	mostInARow = 65535
)

// kernel is a pipeline, and how to pass it arguments.
type kernel struct {
	name        string
	pipeline    vk.Pipeline
	layout      emit.Layout
	params      int
	groupSize   int64
	sharedBytes int64
	// decls are the parameters, if it is a kernel of ours.
	decls     []imp.Decl
	estimates estimates
}

func (k *kernel) SharedBytes() int64 { return k.sharedBytes }

func (d *device) Prepare(s *backend.Specialised) (backend.Kernel, error) {
	if err := d.info.CheckLimits(s); err != nil {
		return nil, err
	}
	words, layout := emit.Kernel(s, d.options)
	k := &kernel{name: s.Kernel.Name, layout: layout, params: len(s.Kernel.Params), groupSize: s.GroupSize, sharedBytes: s.SharedBytes(), decls: s.Kernel.Params}
	// Unless asked for full subgroups, a driver may report one size and run fewer threads in each.
	if err := d.link(k, words, s.Needs.Shuffles); err != nil {
		return nil, backend.InKernel(s.Kernel, err)
	}
	return k, nil
}

// link gives a kernel the pipeline of a module.
func (d *device) link(k *kernel, words []uint32, fullSubgroups bool) error {
	pipeline, result := d.createPipeline(k.name, words, fullSubgroups)
	if result == vk.Success {
		d.pipelines = append(d.pipelines, pipeline)
	}
	k.pipeline, k.estimates = pipeline, estimates{}
	if err := d.physical.instance.complaints(); err != nil {
		return err
	}
	return check("build a pipeline", result)
}

func (d *device) Launch(prepared backend.Kernel, groups int64, args []backend.Arg) error {
	return d.launch(prepared.(*kernel), groups, args, false)
}

// launch puts the dispatch between two timestamps if it is timed.
func (d *device) launch(k *kernel, groups int64, args []backend.Arg, timed bool) error {
	q := &d.queue
	if groups < 1 || groups > math.MaxInt32 || len(args) != k.params {
		return fmt.Errorf("cannot launch kernel %s, of %d parameters, with %d groups and %d arguments", k.name, k.params, groups, len(args))
	}
	commands, spill, err := q.begin(int64(k.layout.SpilledBytes))
	if err != nil {
		return err
	}
	if q.watched {
		q.expect(k.estimates.at(scaleOf(groups, k.decls, args)))
	}
	k.layout.Encode(d.pushed, q.scratch.mapped[spill:], q.scratch.address+uint64(spill), func(param int) uint64 {
		b, ok := args[param].Buffer.(*buffer)
		if !ok {
			return args[param].Bits
		}
		q.use(b)
		return b.block.address + uint64(b.span.offset)
	})
	vk.CmdBindPipeline(commands, vk.PipelineBindPointCompute, k.pipeline)
	dispatch := func(first, columns, rows int64) {
		binary.LittleEndian.PutUint32(d.pushed[emit.FirstGroupOffset:], uint32(first))
		vk.CmdPushConstants(commands, d.layout, computeStage, 0, uint32(k.layout.PushedBytes), unsafe.Pointer(d.pushed))
		vk.CmdDispatch(commands, uint32(columns), uint32(rows), 1)
	}
	if timed {
		d.stampStart(commands)
	}
	// More groups than an axis can have go as full rows and a remainder, so that no
	// kernel needs to check whether its group is wanted.
	var first int64
	if groups > mostInARow {
		rows := groups / emit.RowGroups
		dispatch(0, emit.RowGroups, rows)
		first = rows * emit.RowGroups
	}
	if first < groups {
		dispatch(first, groups-first, 1)
	}
	if timed {
		d.stampEnd(commands)
	}
	return q.end(groups * k.groupSize)
}
