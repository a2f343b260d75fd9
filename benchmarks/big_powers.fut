-- A power of each 256-bit integer, modulo 2²⁵⁶. A thread holds its numbers in small arrays of limbs.
--
-- ==
-- "tiny" input { 1 [[0u32, 1u32, 0u32, 0u32, 0u32, 0u32, 0u32, 0u32], [4294967295u32, 0u32, 0u32, 0u32, 0u32, 0u32, 0u32, 0u32]] }
-- output { [[0u32, 0u32, 1u32, 0u32, 0u32, 0u32, 0u32, 0u32], [1u32, 4294967294u32, 0u32, 0u32, 0u32, 0u32, 0u32, 0u32]] }
-- "small" notest random input { 2i32 [100][8]u32 }
-- "cpu" notest random input { 20i32 [50000][8]u32 }
-- "gpu" notest random input { 100i32 [5000000][8]u32 }

type number = [8]u32

def multiply (a: number) (b: number) : number =
  loop product = replicate 8 0 for i < 8 do
    (loop (product, carry) = (product, 0u64) for j < 8 - i do
       let wide = u64.u32 a[i] * u64.u32 b[j] + u64.u32 product[i + j] + carry
       in (product with [i + j] = u32.u64 wide, wide >> 32)).0

def main [n] (times: i32) (bases: [n]number) : [n]number =
  map (\base -> iterate times (multiply base) base) bases
