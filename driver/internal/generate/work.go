package generate

import (
	"slices"
	"strconv"
)

// largeSizes lie at the widths of subgroups and groups, and at twice the least work of a
// CPU's group. Only one of n and m is ever large, and the other is then small.
var largeSizes = [...]int64{8192, 1024, 256, 128, 32, 8}

const smallSize = 3

// workload estimates steps: for n and then for m, at each of the largeSizes.
type workload [2][len(largeSizes)]int64

var oneStep = workload{{1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}}

// repeats estimates the product of sizes. A name's first letter says which of n and m
// it is at most, and q stands for their product.
func repeats(sizes []string, n, m int64) int64 {
	product := int64(1)
	for _, size := range sizes {
		value, err := strconv.ParseInt(size, 10, 64)
		if err != nil {
			value = max(smallSize, map[byte]int64{'n': n, 'm': m, 'q': n * m}[size[0]])
		}
		product *= value
	}
	return product
}

// affords reports whether work of these sizes here keeps the program quick.
func (s scope) affords(sizes ...string) bool {
	all := slices.Concat(s.around, sizes)
	if s.degree > 0 {
		const large = 64 // which is more than the constant sizes may come to
		return repeats(all, large, large) < 1<<(6*(s.degree+1))
	}
	return repeats(all, 6, 5) <= 300
}

// charge notes work that is done here for each element of an array of these sizes.
func (s scope) charge(sizes []string, each workload) {
	all := slices.Concat(s.around, sizes)
	for i, large := range largeSizes {
		s.work[0][i] += each[0][i] * repeats(all, large, smallSize)
		s.work[1][i] += each[1][i] * repeats(all, smallSize, large)
	}
}

// mostWork bounds the estimate for a large case.
const mostWork = 40000

// Sizes returns values of n and m to try: small ones, then ones at an edge, and last
// the largest that the program can afford.
func (p *Program) Sizes() [3][2]int64 {
	random := p.random(3)
	small := func() int64 { return 2 + random.Int64N(3) }
	edges := [][2]int64{{0, small()}, {small(), 0}, {1, small()}, {small(), 1}, {0, 0}, {1, 1}}
	large, which, i := [2]int64{smallSize, smallSize}, random.IntN(2), random.IntN(4)
	if p.frugal {
		i = max(i, 2) // since a pass that copies may square the work
	}
	for i+1 < len(largeSizes) && p.work[which][i] > mostWork {
		i++
	}
	large[which] = largeSizes[i] - 1 + random.Int64N(3)
	return [...][2]int64{{small(), small()}, edges[random.IntN(len(edges))], large}
}
