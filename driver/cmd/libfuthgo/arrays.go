package main

// #include "abi.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

// perDimension copies a shape or an index.
func perDimension(sizes C.futhgo_sizes, array *exports.Type) []int64 {
	return slices.Clone(unsafe.Slice((*int64)(unsafe.Pointer(sizes)), array.Rank))
}

// elementsAt returns the memory of a C array.
func elementsAt(address unsafe.Pointer, elem prim.Type, shape []int64) ([]byte, error) {
	size, ok := values.Bytes(elem, shape)
	switch {
	case !ok || slices.Min(shape) < 0 || uintptr(address)+uintptr(size) < uintptr(address):
		return nil, fmt.Errorf("no array can have the shape %v", shape)
	case address == nil && size > 0:
		return nil, errors.New("the address of the elements is NULL")
	}
	return bytesAt(address, int(size)), nil
}

//export futhgo_upload
func futhgo_upload(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, data C.futhgo_in, sizes C.futhgo_sizes) (id C.futhgo_id) {
	with(caller, ctx, func(c *cContext) (err error) {
		t := c.types[typ]
		leaf := values.Value{Elem: t.Elem, Shape: perDimension(sizes, t)}
		if leaf.Data, err = elementsAt(unsafe.Pointer(data), leaf.Elem, leaf.Shape); err != nil {
			return err
		}
		return c.yield(C.futhgo_out(&id), func() (exports.Value, error) { return exports.Upload(c.host, t, []values.Value{leaf}) })
	})
	return id
}

//export futhgo_download
func futhgo_download(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id, data C.futhgo_out) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, array exports.Value) error {
		elements, err := elementsAt(unsafe.Pointer(data), array.Type.Elem, array.Shape())
		if err != nil {
			return err
		}
		if origin := c.objects[id].origin; origin != nil {
			c.resultWasRead[origin] = true
		}
		return c.host.Read(array.Leaves[0], 0, elements)
	})
}

//export futhgo_buffer
func futhgo_buffer(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id) (handle C.uintptr_t) {
	withValue(caller, ctx, typ, id, func(c *cContext, array exports.Value) error {
		if c.device.Queue() == 0 {
			return c.notOpenCL()
		}
		buffer, err := c.host.Buffer(array.Leaves[0])
		if native, ok := buffer.(backend.Native); ok && err == nil {
			handle = C.uintptr_t(native.Handle())
		}
		return err
	})
	return handle
}

//export futhgo_shape
func futhgo_shape(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id) (sizes C.futhgo_sizes) {
	withValue(caller, ctx, typ, id, func(c *cContext, array exports.Value) error {
		o := c.objects[id]
		if shape := array.Shape(); o.shape == nil {
			o.shape = C.CBytes(bytesAt(unsafe.Pointer(&shape[0]), len(shape)*C.sizeof_int64_t))
		}
		sizes = C.futhgo_sizes(o.shape)
		return nil
	})
	return sizes
}

//export futhgo_index
func futhgo_index(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, out C.futhgo_out, id C.futhgo_id, index C.futhgo_sizes) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, array exports.Value) error {
		return c.yield(out, func() (exports.Value, error) { return array.Index(c.host, perDimension(index, array.Type)) })
	})
}

//export futhgo_set
func futhgo_set(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id, elementID C.futhgo_id, index C.futhgo_sizes) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, array exports.Value) error {
		element, err := c.value(elementID, array.Type.Element)
		if err != nil {
			return fmt.Errorf("the element: %w", err)
		}
		return array.Set(c.host, perDimension(index, array.Type), element)
	})
}

//export futhgo_stack
func futhgo_stack(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, out C.futhgo_out, ids C.futhgo_in, sizes C.futhgo_sizes) C.int {
	return with(caller, ctx, func(c *cContext) error {
		t := c.types[typ]
		shape := perDimension(sizes, t)
		oneByteEach, err := elementsAt(unsafe.Pointer(ids), prim.U8, shape)
		if err != nil {
			return err
		}
		var elements []exports.Value
		for i, id := range unsafe.Slice((*C.futhgo_id)(ids), len(oneByteEach)) {
			element, err := c.value(id, t.Element)
			if err != nil {
				return fmt.Errorf("elems[%d]: %w", i, err)
			}
			elements = append(elements, element)
		}
		return c.yield(out, func() (exports.Value, error) { return exports.Stack(c.host, t, shape, elements) })
	})
}
