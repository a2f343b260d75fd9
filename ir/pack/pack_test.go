package pack

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type moment struct{ Parts []int }

func TestTwoSmallPartsTakeALargeOnesPlace(t *testing.T) {
	got := Parts([]int64{2048, 1024, 1024, 64}, []moment{{[]int{0}}, {[]int{1, 2}}}).Numbers()
	if want := []int64{2048, 4160, 2048, 0, 0, 1024, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBytes(t *testing.T) {
	if got := []int64{Bytes(1, 9), Bytes(4, -3), Bytes(0, 5)}; !slices.Equal(got, []int64{16, 0, 0}) {
		t.Errorf("got %v", got)
	}
	if got := Bytes(8, math.MaxInt64); got < 1<<40 {
		t.Errorf("a huge part takes %d bytes", got)
	}
}

// randomProgram has parts that each live for a few steps.
func randomProgram(random *rand.Rand) (sizes []int64, live []moment) {
	count := 1 + random.IntN(24)
	live = make([]moment, count+6)
	for part := range count {
		sizes = append(sizes, Bytes(1<<random.IntN(4), []int64{0, 1, 128, 256, 256, 256, 257, 1024}[random.IntN(8)]))
		for step := range 1 + random.IntN(6) {
			live[part+step].Parts = append(live[part+step].Parts, part)
		}
	}
	return sizes, live
}

// colouring is the classic method: the first colour that is free, at the cost of its largest member.
func colouring(sizes []int64, live []moment) (total int64) {
	var colours [][]int
	for part := range sizes {
		free := slices.IndexFunc(colours, func(members []int) bool {
			return !slices.ContainsFunc(live, func(m moment) bool {
				return slices.Contains(m.Parts, part) && slices.ContainsFunc(members, func(other int) bool { return slices.Contains(m.Parts, other) })
			})
		})
		if free < 0 {
			free, colours = len(colours), append(colours, nil)
		}
		colours[free] = append(colours[free], part)
	}
	for _, members := range colours {
		total += sizes[slices.MaxFunc(members, func(a, b int) int { return int(sizes[a] - sizes[b]) })]
	}
	return total
}

func TestRandomProgramsPackSoundlyAndTightly(t *testing.T) {
	const programs = 2000
	random, loose := rand.New(rand.NewPCG(1, 2)), 0
	for range programs {
		sizes, live := randomProgram(random)
		layout := Parts(sizes, live)
		for _, m := range live {
			for i, a := range m.Parts {
				end := layout.Offsets[a] + sizes[a]
				if end > layout.Total || layout.Offsets[a]%alignment != 0 || slices.ContainsFunc(m.Parts[:i], func(b int) bool {
					return max(layout.Offsets[a], layout.Offsets[b]) < min(end, layout.Offsets[b]+sizes[b])
				}) {
					t.Fatalf("part %d of %v, live as %v, is misplaced in %+v", a, sizes, live, layout)
				}
			}
		}
		if bound := colouring(sizes, live); layout.Total > bound || layout.Total < layout.Floor {
			t.Fatalf("%v, live as %v: colouring needs %d, but got %+v", sizes, live, bound, layout)
		}
		if layout.Total > layout.Floor+max(256, layout.Floor/10) {
			loose++
		}
	}
	if t.Logf("%d of %d are loose", loose, programs); loose > programs/100 {
		t.Error("too many are over a tenth above the floor")
	}
}
