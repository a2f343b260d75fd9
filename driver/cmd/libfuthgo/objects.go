package main

// #include <stdlib.h>
// #include "abi.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
)

// An object is an array or an opaque value that C holds. Once consumed it has no leaves.
type object struct {
	exports.Value
	// shape is in C's memory, if it has been asked for.
	shape unsafe.Pointer
	// origin is the entry point that has returned an array, if one has.
	origin *exports.Entry
}

var (
	errNoOutput = errors.New("the address for the result is NULL")
	errNoValue  = errors.New("the value has been freed, or belongs to another context")
)

// adopt takes over the holds of a value.
func (c *cContext) adopt(v exports.Value) C.futhgo_id {
	id := newID()
	c.objects[id] = &object{Value: v}
	return id
}

func (c *cContext) release(id C.futhgo_id) {
	o := c.objects[id]
	if o.Free(c.host); o.shape != nil {
		C.free(o.shape)
	}
	delete(c.objects, id)
}

// value returns a view of an object, under the name t of its type.
func (c *cContext) value(id C.futhgo_id, t *exports.Type) (exports.Value, error) {
	switch o := c.objects[id]; {
	case id == 0:
		return exports.Value{}, errors.New("the value is NULL")
	case o == nil:
		return exports.Value{}, errNoValue
	case o.Leaves == nil:
		return exports.Value{}, errors.New("the value has been consumed, and can only be freed")
	default:
		return exports.Value{Type: t, Leaves: o.Leaves}, o.Is(t)
	}
}

// withValue is with, for work on one value of a type.
func withValue(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id, work func(*cContext, exports.Value) error) C.int {
	return with(caller, ctx, func(c *cContext) error {
		v, err := c.value(id, c.types[typ])
		if err != nil {
			return err
		}
		return work(c, v)
	})
}

func bytesAt(address unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(address), size) }

// read returns views of the values in a C variable for each type. Errors call each of those a noun.
func (c *cContext) read(types []*exports.Type, variables *C.futhgo_in, noun string) (_ []exports.Value, err error) {
	views := make([]exports.Value, len(types))
	for i, variable := range unsafe.Slice(variables, len(types)) {
		if t := types[i]; t.Class() == exports.Primitive {
			views[i], err = exports.Upload(c.host, t, []values.Value{{Elem: t.Elem, Data: bytesAt(unsafe.Pointer(variable), t.Elem.Size())}})
		} else {
			views[i], err = c.value(*(*C.futhgo_id)(variable), t)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %d: %w", noun, i+1, err)
		}
	}
	return views, nil
}

// write sets a C variable to a value, whose holds it takes over.
func (c *cContext) write(variable C.futhgo_out, v exports.Value) {
	if v.Type.Class() == exports.Primitive {
		v.Leaves[0].Scalar().Append(bytesAt(unsafe.Pointer(variable), v.Type.Elem.Size())[:0])
	} else {
		*(*C.futhgo_id)(variable) = c.adopt(v)
	}
}

// yield writes the value that produce makes. On failure it leaves the variable as it is.
func (c *cContext) yield(variable C.futhgo_out, produce func() (exports.Value, error)) error {
	if variable == nil {
		return errNoOutput
	}
	v, err := produce()
	if err == nil {
		c.write(variable, v)
	}
	return err
}

//export futhgo_free
func futhgo_free(caller C.futhgo_text, ctx, id C.futhgo_id) C.int {
	return with(caller, ctx, func(c *cContext) error {
		if c.objects[id] != nil {
			c.release(id)
		} else if id != 0 {
			return errNoValue
		}
		return nil
	})
}
