package marshal

import (
	"runtime"
	"slices"
	"sync"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// Upload puts the leaves on the device. Whatever the outcome, the caller frees the first
// len(e.Leaves) of to.
func (e Encoded) Upload(context *host.Context, to []host.Value) (err error) {
	for i, leaf := range e.Leaves {
		if to[i], err = context.Allocate(leaf.Elem, leaf.Shape); err != nil {
			return err
		}
	}
	if e.root != nil && e.root.kind == sliceNode && e.bytes() >= overlappedBytes {
		if done, err := context.Overwrite(to[:len(e.Leaves)], e.fill); done || err != nil {
			return err
		}
	}
	return e.send(func(leaf int, offset int64, data []byte) (err error) {
		if len(to[leaf].Shape) == 0 {
			to[leaf], err = context.Upload(values.Value{Elem: to[leaf].Elem, Data: data})
			return err
		}
		return context.Write(&to[leaf], offset, data)
	})
}

// fill writes a slice into the memory of its leaves, a share of its elements on each processor.
func (e Encoded) fill(memory [][]byte) {
	const mostWorkers = 8 // more would only wait for memory
	slice, element := (*sliceHeader)(e.value.start), e.root.parts[0]
	all, row := run{slice.data, element.size, slice.len}, rowBytes(e.Leaves, 1)
	share := (all.count-1)/min(runtime.GOMAXPROCS(0), mostWorkers) + 1
	var workers sync.WaitGroup
	for first := 0; first < all.count; first += share {
		workers.Go(func() {
			s := &sender{leaves: e.Leaves, streams: make([]stream, len(memory), len(memory)+streamsPerCacheLine), inPlace: true}
			for i := range memory {
				s.streams[i].piece = memory[i][first*row[i]:][:0]
			}
			s.send(element, all.from(first, share))
		})
	}
	workers.Wait()
}

// bytes is the size of all leaves together.
func (e Encoded) bytes() (total int64) {
	for _, size := range rowBytes(e.Leaves, 0) {
		total += int64(size)
	}
	return total
}

// copied returns the leaves with data of their own.
func (e Encoded) copied() []values.Value {
	leaves := slices.Clone(e.Leaves)
	_ = e.send(func(leaf int, _ int64, data []byte) error {
		leaves[leaf].Data = append(leaves[leaf].Data, data...)
		return nil
	})
	return leaves
}

// A writer takes the next bytes of a leaf, and does not keep them.
type writer func(leaf int, offset int64, data []byte) error

// A sender walks a value once, and collects a piece of each leaf at a time.
type sender struct {
	leaves  []values.Value
	streams []stream
	write   writer
	err     error
	// queue, unless nil, takes the parcels to another goroutine, which has write and err.
	queue chan parcel
	// inPlace is set if each piece is all the rest of its leaf, in the device's memory.
	inPlace bool
}

type stream struct {
	piece       []byte
	sent, total int64
}

// streamsPerCacheLine keeps apart the streams that different processors advance.
const streamsPerCacheLine = 2

// A parcel is the next bytes of a leaf: a piece, or else a part of the value itself.
type parcel struct {
	leaf    int
	offset  int64
	data    []byte
	isPiece bool
}

// overlappedBytes is the size from which a value is worth more than one goroutine.
const overlappedBytes = 4 * pieceBytes

func (e Encoded) send(write writer) error {
	s := &sender{leaves: e.Leaves, streams: make([]stream, len(e.Leaves)), write: write}
	for i, leaf := range e.Leaves {
		s.streams[i].total, _ = values.Bytes(leaf.Elem, leaf.Shape)
	}
	if e.bytes() < overlappedBytes {
		s.walk(e)
		return s.err
	}
	s.queue = make(chan parcel, 1)
	defer func() {
		for range s.queue { // so that the walk ends even if write panics
		}
	}()
	go func() {
		defer close(s.queue)
		s.walk(e)
	}()
	for next := range s.queue {
		s.deliver(next)
	}
	return s.err
}

func (s *sender) walk(e Encoded) {
	if e.root == nil {
		s.add(0, e.Leaves[0].Data)
		return
	}
	s.send(e.root, e.value)
	for i := range s.streams {
		s.flush(i)
	}
}

func (s *sender) emit(leaf int, data []byte, isPiece bool) {
	if len(data) == 0 {
		return
	}
	next := parcel{leaf, s.streams[leaf].sent, data, isPiece}
	if s.streams[leaf].sent += int64(len(data)); s.queue != nil {
		s.queue <- next
	} else {
		s.deliver(next)
	}
}

func (s *sender) deliver(p parcel) {
	if s.err == nil {
		s.err = s.write(p.leaf, p.offset, p.data)
	}
	if p.isPiece {
		freePiece(p.data)
	}
}

func (s *sender) flush(leaf int) {
	s.emit(leaf, s.streams[leaf].piece, true)
	s.streams[leaf].piece = nil
}

// room returns the next bytes of a leaf, for the caller to fill. They fit a piece.
func (s *sender) room(leaf, bytes int) []byte {
	to := &s.streams[leaf]
	if len(to.piece)+bytes > cap(to.piece) {
		s.flush(leaf)
		to.piece = newPiece(to.total)
	}
	to.piece = to.piece[:len(to.piece)+bytes]
	return to.piece[len(to.piece)-bytes:]
}

// add copies data only if it is a small part of the leaf.
func (s *sender) add(leaf int, data []byte) {
	if s.inPlace || len(data) < pieceBytes/2 && int64(len(data)) != s.streams[leaf].total {
		copy(s.room(leaf, len(data)), data)
		return
	}
	s.flush(leaf)
	s.emit(leaf, data, false)
}

func (s *sender) send(n *node, from run) {
	switch n.kind {
	case scalarNode:
		if from.count == 1 || from.stride == n.size {
			s.add(n.first, bytesAt(from.start, uintptr(from.count)*n.size))
		} else {
			copyScalars(packed(s.room(n.first, from.count*int(n.size)), n.size), from, n.size)
		}
	case sliceNode:
		element := n.parts[0]
		for i := range from.count {
			switch slice := (*sliceHeader)(from.at(i)); {
			case element.kind == scalarNode:
				s.add(n.first, bytesAt(slice.data, uintptr(slice.len)*element.size))
			case element.size > 0 && slice.len > 0:
				s.send(element, run{slice.data, element.size, slice.len})
			}
		}
	case recordNode:
		for i, count := 0, from.blockCount(); i < from.count; i += count {
			s.records(n, from.from(i, count))
		}
	case opaqueNode:
		s.opaques(n, from)
	case unitNode:
	}
}

func (s *sender) records(n *node, block run) {
	if !n.arePixels(block) {
		for _, field := range n.parts {
			s.send(field, block.field(field))
		}
		return
	}
	var channels [4][]byte
	for _, field := range n.parts {
		channels[field.offset] = s.room(field.first, block.count)
	}
	separate(&channels, block.bytes())
}

func (s *sender) opaques(n *node, from run) {
	var sizes string
	var has []values.Value
	wanted := rowBytes(s.leaves[n.first:n.end], n.depth)
	for i := range from.count {
		o := (*Opaque)(from.at(i))
		if has == nil || o.sizes != sizes {
			sizes, has = o.sizes, o.leaves()
		}
		data := o.bytes()
		for part, leaf := range has {
			if len(leaf.Data) == wanted[part] {
				s.add(n.first+part, data[:wanted[part]])
			} else { // an absent payload, which has got its sizes from elsewhere
				for left := wanted[part]; left > 0; left -= pieceBytes {
					clear(s.room(n.first+part, min(left, pieceBytes)))
				}
			}
			data = data[len(leaf.Data):]
		}
	}
}

// rowBytes returns the size of each leaf without its outer dimensions.
func rowBytes(leaves []values.Value, outer int) []int {
	sizes := make([]int, len(leaves))
	for i, leaf := range leaves {
		size, _ := values.Bytes(leaf.Elem, leaf.Shape[outer:])
		sizes[i] = int(size)
	}
	return sizes
}
