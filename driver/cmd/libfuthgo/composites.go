package main

// #include "abi.h"
import "C"

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/futhgo/futhgo/host/exports"
)

//export futhgo_assemble
func futhgo_assemble(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, out C.futhgo_out, variables *C.futhgo_in) C.int {
	return with(caller, ctx, func(c *cContext) error {
		t := c.types[typ]
		fields, err := c.read(t.Parts, variables, "field")
		if err != nil {
			return err
		}
		return c.yield(out, func() (exports.Value, error) { return exports.Assemble(c.host, t, fields) })
	})
}

//export futhgo_project
func futhgo_project(caller C.futhgo_text, ctx C.futhgo_id, typ, index C.int, out C.futhgo_out, id C.futhgo_id) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, record exports.Value) error {
		return c.yield(out, func() (exports.Value, error) {
			field, err := record.Project(record.Type.Fields[index].Name)
			return field.Share(c.host), err
		})
	})
}

//export futhgo_construct
func futhgo_construct(caller C.futhgo_text, ctx C.futhgo_id, typ, variant C.int, out C.futhgo_out, variables *C.futhgo_in) C.int {
	return with(caller, ctx, func(c *cContext) error {
		t := c.types[typ]
		payload, err := c.read(t.Payloads[variant], variables, "part")
		if err != nil {
			return err
		}
		return c.yield(out, func() (exports.Value, error) { return exports.Construct(c.host, t, int(variant), payload) })
	})
}

//export futhgo_destruct
func futhgo_destruct(caller C.futhgo_text, ctx C.futhgo_id, typ, wanted C.int, outs *C.futhgo_out, id C.futhgo_id) C.int {
	return withValue(caller, ctx, typ, id, func(c *cContext, sum exports.Value) error {
		variant, payload := sum.Destruct()
		if variants := sum.Type.Variants; variant != int(wanted) {
			return fmt.Errorf("the value is a #%s, not a #%s", variants[variant].Name, variants[wanted].Name)
		}
		variables := unsafe.Slice(outs, len(payload))
		if slices.Contains(variables, nil) {
			return errNoOutput
		}
		for i, part := range payload {
			c.write(variables[i], part.Share(c.host))
		}
		return nil
	})
}

//export futhgo_variant
func futhgo_variant(caller C.futhgo_text, ctx C.futhgo_id, typ C.int, id C.futhgo_id) C.int {
	variant := -1
	withValue(caller, ctx, typ, id, func(_ *cContext, sum exports.Value) error {
		variant, _ = sum.Destruct()
		return nil
	})
	return C.int(variant)
}
