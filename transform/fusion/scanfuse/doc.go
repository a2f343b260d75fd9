// Package scanfuse lets a scan kernel do the map or scatter that follows it, so that
// the scanned values never go to memory. It turns
//
//	ranks = segScan + i < n { keep xs[i] }
//	ys    = segScatter dest j < n { if keep xs[j] then ranks[j] - 1 else -1, xs[j] }
//	count = ranks[n-1]
//
// into
//
//	ys, last = segScatter dest, scratch [1], j < n, scanning + { keep xs[j] } as rank {
//	    if keep xs[j] then rank - 1 else -1, xs[j]
//	    if j == n-1 then 0 else -1, rank
//	}
//	count = last[0]
//
// A map becomes a scatter to its own indices, and so does a scan that is needed
// later. What the scan only mapped is computed again. If a scan's last element is
// needed first, as in a partition or a radix sort, a reduction provides it, where
// that reads fewer bytes than the scan would have written and read.
//
// It works on the host's kernels over the same space. It gives up if the consumer
// reads the scan at another index, has loops or calls or makes arrays, or if
// something up to it overwrites what the scan reads.
package scanfuse
