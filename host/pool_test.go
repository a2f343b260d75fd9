package host

import (
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
)

func TestAStatementTakesBackItsOwnBlock(t *testing.T) {
	c, _ := start(t, "program{}", Config{})
	shrinking, other := &imp.Alloc{}, &imp.Alloc{}
	blocksAfter := func(stmt *imp.Alloc, bytes int64) int {
		b, err := c.pool.allocateFor(stmt, bytes)
		if err != nil {
			t.Fatal(err)
		}
		c.pool.takeBack(b)
		return len(c.pool.owned)
	}
	first := blocksAfter(shrinking, 8000)
	if n := blocksAfter(shrinking, 4000); n != first {
		t.Errorf("a shrinking array took %d new blocks", n-first)
	}
	if n := blocksAfter(other, 2000); n != first+1 {
		t.Error("another statement took a block four times too large")
	}
	c.resetCounters()
	if n := blocksAfter(shrinking, 4000); n != first+2 {
		t.Error("a later call took a block twice too large")
	}
}
