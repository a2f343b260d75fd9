package lanes

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/prim"
)

// A selection is a set of lanes that is not empty.
type selection struct {
	mask uint64
	// first and last are the lowest and highest.
	first, last int
	// list is nil until it is asked for.
	list []uint8
	room [Width]uint8
}

var allLanes = func() (all [Width]uint8) {
	for lane := range all {
		all[lane] = uint8(lane)
	}
	return all
}()

// between returns the mask of the lanes from one below another.
func between(from, to int) uint64 { return math.MaxUint64 >> ((Width - to + from) & 63) << (from & 63) }

func (s *selection) hasGaps() bool { return s.mask != between(s.first, s.last+1) }

func (s *selection) lanes() []uint8 {
	if s.list == nil {
		s.fillList()
	}
	return s.list
}

func (s *selection) fillList() {
	if !s.hasGaps() {
		s.list = allLanes[s.first : s.last+1]
		return
	}
	s.list = s.room[:0]
	for rest := s.mask; rest != 0; rest &= rest - 1 {
		s.list = append(s.list, uint8(bits.TrailingZeros64(rest)))
	}
}

func (g *Group) activate(mask uint64) {
	if s := &g.active; s.mask != mask {
		s.mask, s.first, s.last, s.list = mask, bits.TrailingZeros64(mask), bits.Len64(mask)-1, nil
		g.operands.from, g.operands.to = uint(s.first/4), uint(s.last/4+1)
	}
}

// A waiter is lanes that go on from a position, once no others are before it.
type waiter struct {
	at   int
	mask uint64
}

const nobodyWaits = math.MaxInt

// run takes the active lanes through a routine.
func (g *Group) run(r *routine) {
	if g.kernel.threads == 1 {
		g.runAlone(r)
		return
	}
	// The caller's waiters stay below one that marks the end.
	entered, wakeAt, end := g.active.mask, g.wakeAt, len(r.code)
	g.waiting, g.wakeAt = append(g.waiting, waiter{at: nobodyWaits}), nobodyWaits
	shapes := g.shapes
	for next := 0; ; {
		if next == g.wakeAt {
			g.activate(g.active.mask | g.wake())
		}
		if next == end {
			break
		}
		switch s := &r.steps[next]; s.Code {
		case bytecode.Jump:
			next = g.branch(0, next, int(s.To))
		case bytecode.Finish:
			next = g.branch(0, next, end)
		case bytecode.JumpUnless:
			next = g.branch(g.holding(s.X), next+1, int(s.To))
		case bytecode.Repeat:
			if g.rounds--; g.rounds == 0 {
				g.poll()
			}
			next = g.branch(g.holding(s.X), int(s.To), next+1)
		default:
			from, limit := next, min(end, g.wakeAt)
			for ; next < limit; next++ {
				t := &r.steps[next]
				if t.Code >= bytecode.Escape || (shapes[t.X]|shapes[t.Y]|shapes[t.Z])&^filled != uniform || t.liveUntil >= g.wakeAt {
					break
				}
				shapes[t.To] = uniform
			}
			if next > from {
				bytecode.Run(r.code[:next], g.scalars, from, 1)
			} else {
				s.execute(g, s)
				next++
			}
		}
	}
	g.waiting, g.wakeAt = g.waiting[:len(g.waiting)-1], wakeAt
	g.activate(entered)
}

// runAlone is for a group of one thread, in which all is uniform.
func (g *Group) runAlone(r *routine) {
	for next := 0; next < len(r.code); {
		if s := &r.steps[next]; s.Code == bytecode.Escape {
			s.execute(g, s)
			next++
		} else if next, g.rounds = bytecode.Run(r.code, g.scalars, next, g.rounds); g.rounds == 0 {
			g.poll()
		}
	}
}

func (g *Group) poll() {
	g.rounds = roundsPerPoll
	g.Poll()
}

// branch sends some of the active lanes to the position near, and the rest to far, which is no lower.
// It returns where to go on.
func (g *Group) branch(some uint64, near, far int) int {
	if some == g.active.mask {
		return near
	}
	return g.part(some, near, far)
}

func (g *Group) part(some uint64, near, far int) int {
	if some == 0 && far <= g.wakeAt {
		return far
	}
	g.wait(far, g.active.mask&^some)
	if some == 0 {
		near = g.wakeAt
		some = g.wake()
	}
	g.activate(some)
	return near
}

func (g *Group) wait(at int, mask uint64) {
	i := len(g.waiting) - 1
	for g.waiting[i].at < at {
		i--
	}
	if g.waiting[i].at == at {
		g.waiting[i].mask |= mask
		return
	}
	g.waiting = append(g.waiting, waiter{})
	for j := len(g.waiting) - 1; j > i+1; j-- {
		g.waiting[j] = g.waiting[j-1]
	}
	g.waiting[i+1], g.wakeAt = waiter{at, mask}, min(g.wakeAt, at)
}

// wake returns the lanes that have waited at wakeAt.
func (g *Group) wake() uint64 {
	last := len(g.waiting) - 1
	mask := g.waiting[last].mask
	g.waiting, g.wakeAt = g.waiting[:last], g.waiting[last-1].at
	return mask
}

// holding returns the active lanes in which a bool is true.
func (g *Group) holding(register int32) uint64 {
	if g.isUniform(register) {
		return g.active.mask & -(g.scalars[register] & 1)
	}
	return g.active.mask & maskOf(g.vector(register, prim.Bool))
}

func maskOf(bools *vector) (mask uint64) {
	// The product moves the low bit of each byte into the top byte.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	bytes := elements[uint8](bools)
	for lane := 0; lane < Width; lane += 8 {
		mask |= binary.LittleEndian.Uint64(bytes[lane:]) & lowBits * gather >> 56 << lane
	}
	return mask
}

// shuffle gives each lane the X of lane Y.
func (g *Group) shuffle(s *step) {
	if g.isUniform(s.X) {
		g.setUniform(s, g.scalars[s.X])
		return
	}
	values, from := *elements[uint32](g.vector(s.X, prim.U32)), elements[uint32](g.vector(s.Y, prim.I32))
	to := elements[uint32](g.result(s))
	for _, lane := range g.active.lanes() {
		to[lane%Width] = values[from[lane%Width]%Width]
	}
}
