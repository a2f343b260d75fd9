package lower

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/storage"
)

// role says where a function runs, and whether it can fail on the device.
type role struct {
	fun *ir.Fun
	// own is what it does outside its kernels, and launched what it does in them.
	own, launched effects

	onHost, onDevice bool
	// fallible is set for a device function that can fail, and kernelsFail for a
	// host function with a kernel that can.
	fallible, kernelsFail bool
	// entered is set while the device functions that it calls are being visited, and
	// recursive if they lead back to it.
	entered, recursive bool
}

type effects struct {
	calls   []string
	asserts bool
}

// findRoles follows the calls from the entry points and the constants.
func findRoles(ctx *transform.Context, prog *ir.Program) (roleTable, error) {
	roles := make(roleTable, len(prog.Funs))
	for _, fun := range prog.Funs {
		roles[fun.Name] = &role{fun: fun}
	}
	err := ctx.Each(prog.Funs, func(_ int, fun *ir.Fun) error {
		roles[fun.Name].scan()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, c := range prog.Constants {
		roles.runOnHost(c.Fun)
	}
	for _, entry := range prog.Entries {
		roles.runOnHost(entry.Fun)
	}
	return roles, nil
}

func (r *role) scan() {
	current := &r.own
	var w ir.Walker
	w.OnParam = func(ir.Param) bool { return false }
	w.OnStm = func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) {
		case *ir.Call:
			current.calls = append(current.calls, e.Fun)
		case *ir.Assert:
			current.asserts = true
		default:
		}
		if storage.SpaceOf(stm.Exp) != nil || stm.HasAttr(storage.OneThread) {
			outer := current
			current = &r.launched
			w.InStm(stm)
			current = outer
			return false
		}
		return true
	}
	w.Body(r.fun.Body)
}

type roleTable map[string]*role

func (roles roleTable) runOnHost(name string) {
	r := roles[name]
	if r.onHost {
		return
	}
	r.onHost, r.kernelsFail = true, roles.runOnDevice(r.launched)
	for _, call := range r.own.calls {
		roles.runOnHost(call)
	}
}

// runOnDevice marks what device code calls, and returns whether it can fail.
func (roles roleTable) runOnDevice(code effects) (fallible bool) {
	fallible = code.asserts
	for _, call := range code.calls {
		r := roles[call]
		r.recursive = r.recursive || r.entered
		if !r.onDevice {
			r.onDevice, r.entered = true, true
			r.fallible = roles.runOnDevice(r.own)
			r.entered = false
		}
		fallible = fallible || r.fallible
	}
	return fallible
}
