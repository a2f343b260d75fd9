package ranges

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// fork lets many kernels be worked on at once. They share the host's table, in which each
// writes only the entries of its own names, and narrows copies of the host's.
type fork struct {
	host *Facts
	// groups is the number of the last group that the host had bound.
	groups int32
	copies map[ir.Name]*variable
	// newer has the names beyond the host's table.
	newer ir.Table[variable]
}

// Fork returns facts for a kernel in the open scope. They keep what holds there, and can be
// used once f is at rest, in that scope or one around it, and [Facts.Share] has been called.
func (f *Facts) Fork() *Facts {
	forked := &Facts{
		fun: f.fun, globalParams: f.globalParams, nearby: f.nearby, groups: f.groups, nonNegativeSizes: map[ir.Name]bool{},
		comparisons: slices.Clone(f.comparisons), extents: slices.Clone(f.extents),
		fork: &fork{host: f, groups: f.groups, copies: map[ir.Name]*variable{}},
	}
	for _, narrowed := range f.undo {
		if name := narrowed.name; name >= 0 {
			forked.fork.copies[name] = new(*f.lookup(name))
		} else {
			*forked.global(name) = *f.global(name)
		}
	}
	return forked
}

// Share makes room for all the function's names, since its forks cannot.
func (f *Facts) Share() {
	f.shared = ir.Name(f.fun.Names)
	f.locals.Share(f.shared)
}

func (k *fork) entry(name ir.Name) *variable {
	if name <= k.host.shared {
		return k.host.locals.At(name)
	}
	return k.newer.At(name - k.host.shared)
}

func (k *fork) lookup(name ir.Name) *variable {
	v := k.entry(name)
	if v.group > k.groups {
		return v
	}
	if k.copies[name] == nil {
		k.copies[name] = new(*v)
	}
	return k.copies[name]
}

// binder returns the entry of a name that is being bound.
func (f *Facts) binder(name ir.Name) *variable {
	if f.fork != nil {
		return f.fork.entry(name)
	}
	return f.lookup(name)
}
