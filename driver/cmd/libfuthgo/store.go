package main

// #include "abi.h"
import "C"

import (
	"errors"
	"runtime/debug"
	"unsafe"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
)

//export futhgo_store
func futhgo_store(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id, p *unsafe.Pointer, n *C.size_t) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, v exports.Value) error {
		if n == nil {
			return errors.New("the address for the size is NULL")
		}
		if *n = C.size_t(v.StoredSize()); p == nil {
			return nil
		}
		data, err := v.Store(c.host)
		switch {
		case err != nil:
		case *p == nil:
			*p = C.CBytes(data)
		default:
			copy(bytesAt(*p, len(data)), data)
		}
		return err
	})
}

//export futhgo_restore
func futhgo_restore(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, p C.futhgo_in) (id C.futhgo_id) {
	with(caller, ctx, func(c *cContext) error {
		data, err := storedAt(unsafe.Pointer(p))
		if err != nil {
			return err
		}
		return c.yield(C.futhgo_out(&id), func() (exports.Value, error) { return exports.Restore(c.host, c.types[typ], data) })
	})
	return id
}

// storedAt returns the stored value that starts at an address. Only the value says how long it
// is, so one that was cut short may end in memory that is not there.
func storedAt(address unsafe.Pointer) (data []byte, err error) {
	if address == nil {
		return nil, errors.New("the address of the stored value is NULL")
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errors.New("the stored value is cut short")
		}
	}()
	return values.StoredPrefix(func(size int) []byte { return bytesAt(address, size) })
}
