package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/pack"
)

// An Arena is the shared memory of a group kernel, packed as the host will pack it.
type Arena struct {
	Blocks []Block
	// Moments lists, in program order, the sets of blocks that are live at once.
	Moments                 [][]int
	Unmerged, Merged, Floor int64
}

// A Block is a part of an arena.
type Block struct {
	// Name is different from that of every other block in the arena.
	Name string
	Line int
	// Formula gives the bytes in terms of the source's sizes.
	Formula       string
	Bytes, Offset int64
	// Placed is not set for a block that needs no room, since it is written over another.
	Placed bool
}

// IsShared reports whether any two blocks take turns in the same memory.
func (a *Arena) IsShared() bool { return a.Merged < a.Unmerged }

func (a *Arena) interfere(i, j int) bool {
	return slices.ContainsFunc(a.Moments, func(live []int) bool { return slices.Contains(live, i) && slices.Contains(live, j) })
}

// defaultSizes stand in for the sizes that the user does not give: the first at which an
// arena fits the device.
var defaultSizes = []int64{256, 64, 16, 4}

func (d describer) arena(kernel *ir.SegMap) {
	var node *ir.Arena
	var stm *ir.Stm
	if room := kernel.Group.Room; room != nil {
		if stm = d.definitions[room.Bytes.Name]; stm != nil {
			node, _ = stm.Exp.(*ir.Arena)
		}
	}
	if node == nil || len(node.Parts) == 0 {
		d.addf(shared, "none")
		return
	}
	a := &Arena{Blocks: d.blocksOf(stm, kernel)}
	var total ir.Poly
	for i, part := range node.Parts {
		bytes := part.Count.Mul(ir.PolyConst(int64(part.Elem.Size())))
		a.Blocks[i].Formula, total = d.sayPoly(bytes), total.Add(bytes)
	}
	for _, moment := range node.Live {
		a.Moments = append(a.Moments, moment.Parts)
		for _, part := range moment.Parts {
			a.Blocks[part].Placed = true
		}
	}
	var guess *estimate
	limit := d.collector.device.MaxSharedBytes
	for _, size := range defaultSizes {
		guess = d.newEstimate(d.collector, size)
		if a.pack(node, guess); a.Merged <= limit {
			break
		}
	}
	text := fmt.Sprintf("%s bytes unmerged%s, merged to %d; the floor is %d", d.sayPoly(total), guess.gives(a.Unmerged), a.Merged, a.Floor)
	if a.Merged > limit {
		text += fmt.Sprintf("; that does not fit a device with %d", limit)
	}
	d.collector.add(d.pos, Fact{Topic: shared, Version: d.version, Text: text, Arena: a})
}

func (a *Arena) pack(node *ir.Arena, guess *estimate) {
	size := func(name ir.Name) int64 { return guess.of(ir.Var(name)).Int() }
	layout := node.Pack(size)
	a.Unmerged, a.Merged, a.Floor = layout.Unmerged, layout.Total, layout.Floor
	for i, part := range node.Parts {
		a.Blocks[i].Bytes, a.Blocks[i].Offset = pack.Bytes(part.Elem.Size(), part.Count.Eval(size)), layout.Offsets[i]
	}
}

// blocksOf names the parts of an arena: by the allocation, or else by the first array
// that the kernel makes there, or else by the line.
func (d describer) blocksOf(arena *ir.Stm, kernel *ir.SegMap) []Block {
	firstArrays := map[ir.Name]string{} // by offset
	for _, stm := range kernel.Body.Stms {
		if carve, ok := stm.Exp.(*ir.Carve); ok && len(d.tenants[stm.Results[0].Name]) > 0 {
			firstArrays[carve.Offset.Name] = d.binders[d.tenants[stm.Results[0].Name][0]].Hint
		}
	}
	parts := arena.Exp.(*ir.Arena).Parts
	offsets := arena.Results[ir.FirstOffset:]
	blocks, uses := make([]Block, len(parts)), map[string]int{}
	for i, part := range parts {
		line := part.Pos.User().Line
		name := cmp.Or(d.collector.names.of(part.Hint, part.Pos, part.Elem), firstArrays[offsets[i].Name], fmt.Sprintf("line %d", line))
		if uses[name]++; uses[name] > 1 {
			name += fmt.Sprintf(" (%d)", uses[name])
		}
		blocks[i] = Block{Name: name, Line: line}
	}
	return blocks
}

// maxTimelineWidth keeps the lifetimes of a long kernel within a terminal.
const maxTimelineWidth = 40

// writeTable lists the blocks, each with its lifetime as a bar.
func (a *Arena) writeTable(text *strings.Builder) {
	nameWidth, formulaWidth := 0, 0
	for _, b := range a.Blocks {
		nameWidth, formulaWidth = max(nameWidth, len(b.Name)), max(formulaWidth, len(b.Formula))
	}
	for i, b := range a.Blocks {
		bar := []byte(strings.Repeat(".", min(len(a.Moments), maxTimelineWidth)))
		for moment, live := range a.Moments {
			if slices.Contains(live, i) {
				bar[moment*len(bar)/len(a.Moments)] = '#'
			}
		}
		fmt.Fprintf(text, "%20s%-*s  %*s = %5d bytes ", "", nameWidth, b.Name, formulaWidth, b.Formula, b.Bytes)
		if b.Placed {
			fmt.Fprintf(text, "at %5d  live %s\n", b.Offset, bar)
		} else {
			text.WriteString("in place of another\n")
		}
	}
}
