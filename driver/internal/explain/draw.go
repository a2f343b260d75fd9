package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A mark is a block's shape in a drawing, by its top left corner or its centre.
type mark struct {
	*Block
	X, Y, Width, Height float64
	// Hue tells the block by the same colour in both drawings.
	Hue int
}

// hueOf steps by the golden angle, which keeps neighbours apart however many there are.
func hueOf(block int) int { return (210 + 137*block) % 360 }

// round keeps the page short.
func round(x float64) float64 { return math.Round(10*x) / 10 }

// MiddleX, MiddleY and HasRoom place a box's label.
func (m mark) MiddleX() float64 { return round(m.X + m.Width/2) }
func (m mark) MiddleY() float64 { return round(m.Y + m.Height/2) }
func (m mark) HasRoom() bool    { return m.Height >= 13 && m.Width >= 7*float64(len(m.Name)) }

type tick struct {
	Y     float64
	Label string
}

// A timeline has time from left to right, and offsets from the bottom up.
type timeline struct {
	Boxes  []mark
	Ticks  []tick
	FloorY float64
}

// The plot's place in the view box that page.html gives it.
const (
	plotLeft, plotWidth = 60.0, 440.0
	plotTop, plotHeight = 14.0, 220.0
)

func drawTimeline(a *Arena) timeline {
	y := func(offset int64) float64 {
		return round(plotTop + plotHeight*(1-float64(offset)/float64(max(1, a.Merged))))
	}
	step := plotWidth / float64(max(1, len(a.Moments)))
	t := timeline{FloorY: y(a.Floor)}
	edges := []int64{0}
	for i := range a.Blocks {
		b := &a.Blocks[i]
		edges = append(edges, b.Offset)
		box := mark{Block: b, Y: y(b.Offset + b.Bytes), Hue: hueOf(i)}
		box.Height = round(max(1, y(b.Offset)-box.Y))
		// A block that is dead for a while, as in the other arm of a branch, gets several boxes.
		live := func(moment int) bool { return moment < len(a.Moments) && slices.Contains(a.Moments[moment], i) }
		for from := 0; from < len(a.Moments); from++ {
			until := from
			for live(until) {
				until++
			}
			if until > from {
				box.X, box.Width = round(plotLeft+step*float64(from)), round(step*float64(until-from))
				t.Boxes, from = append(t.Boxes, box), until
			}
		}
	}
	slices.SortFunc(edges, func(a, b int64) int { return cmp.Compare(b, a) })
	for _, offset := range append([]int64{a.Merged}, edges...) {
		if last := len(t.Ticks) - 1; last < 0 || y(offset)-t.Ticks[last].Y >= 12 {
			t.Ticks = append(t.Ticks, tick{y(offset), fmt.Sprint(offset)})
		}
	}
	return t
}

// A graph has the blocks on a circle, and joins those that are ever live at once.
type graph struct {
	Nodes []mark
	Edges [][2]mark
}

const graphCentreX, graphCentreY, graphRadius = 190.0, 130.0, 92.0

// LabelX, LabelY and LabelSide put a node's name outside the circle, clear of the edges.
func (m mark) LabelX() float64 { return round(m.X + (m.X-graphCentreX)*0.17) }
func (m mark) LabelY() float64 { return round(m.Y + (m.Y-graphCentreY)*0.22) }
func (m mark) LabelSide() string {
	return [...]string{"left", "middle", "right"}[1+cmp.Compare(m.X, graphCentreX)]
}

func drawGraph(a *Arena) (g graph) {
	var placed []int
	for i, b := range a.Blocks {
		if b.Placed {
			placed = append(placed, i)
		}
	}
	for node, i := range placed {
		sin, cos := math.Sincos(2 * math.Pi * float64(node) / float64(len(placed)))
		g.Nodes = append(g.Nodes, mark{Block: &a.Blocks[i], X: round(graphCentreX + graphRadius*sin), Y: round(graphCentreY - graphRadius*cos), Hue: hueOf(i)})
		for earlier, j := range placed[:node] {
			if a.interfere(i, j) {
				g.Edges = append(g.Edges, [2]mark{g.Nodes[earlier], g.Nodes[node]})
			}
		}
	}
	return g
}
