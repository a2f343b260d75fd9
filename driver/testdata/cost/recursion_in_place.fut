-- Tail calls in two arms, which update a heap in place.
def swap [n] (heap: *[n]i64) (i: i64) (j: i64) : *[n]i64 = let (x, y) = (heap[i], heap[j]) in heap with [i] = y with [j] = x
def sift [n] (heap: *[n]i64) (i: i64) : *[n]i64 =
  let (l, r) = (2 * i + 1, 2 * i + 2)
  in if r >= n then heap
     else if heap[l] > heap[i] && heap[l] >= heap[r] then sift (swap heap i l) l
     else if heap[r] > heap[i] then sift (swap heap i r) r
     else heap
def main (n: i64) = tabulate n (\i -> sift (tabulate n (\j -> j * (i * 31 + 7) % 101)) 0)
