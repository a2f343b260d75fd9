package emit

import (
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// localID numbers the threads subgroup by subgroup where that matters, since
// Vulkan does not say that its own numbers do.
func (f *function) localID() spirv.ID {
	if !f.shuffles {
		return f.code.BuiltIn(spirv.LocalInvocationID, 0)
	}
	first := f.apply(prim.Mul, prim.I32, f.code.SubgroupBuiltIn(spirv.SubgroupID), f.code.SubgroupBuiltIn(spirv.SubgroupSize))
	return f.apply(prim.Add, prim.I32, first, f.code.SubgroupBuiltIn(spirv.SubgroupLocalInvocationID))
}

// shuffle suits any size that the driver picks, as the IR's subgroups are the
// smallest that it has and all sizes are powers of two.
func (f *function) shuffle(s *imp.Shuffle) {
	mask := f.apply(prim.Sub, prim.I32, f.code.SubgroupBuiltIn(spirv.SubgroupSize), f.module.Word(1))
	f.assign(s.Var, f.code.Shuffle(f.expr(s.Value), f.apply(prim.And, prim.I32, f.expr(s.From), mask)))
}
