package pipeline

import "testing"

// A tiled kernel takes any call for one that may fail, but this program has no failure block.
func TestTiledKernelCallsInfallibleFunction(t *testing.T) {
	compile(t, series{first: `#[noinline] def twice (x: i32) = 2 * x
def main (xs: []i32) (ys: []i32) = map (\x -> twice x + (loop s = 0 for y in ys do s + x * y)) xs`}.write(t, 0))
}
