package machine

import (
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir"
)

// Preferences returns those that each run other code of a program.
func Preferences(program *ir.Program) []host.Preference {
	found := []host.Preference{host.PreferOuter}
	walker := ir.Walker{OnThreshold: func(threshold *ir.Threshold) bool {
		if found = append(found, host.PreferFlat); threshold.Version == ir.Intra {
			found = append(found, host.PreferIntra)
		} else if threshold.Version == ir.Steps {
			found = append(found, host.ByThreshold)
		}
		return false
	}}
	walker.Program(program)
	slices.Sort(found)
	return slices.Compact(found)
}
