package main

// #include "abi.h"
import "C"

import (
	"errors"
	"fmt"

	"github.com/futhgo/futhgo/backend"
)

// The codes that functions return. The header has macros for all but otherError.
const (
	success      = 0
	otherError   = 1
	programError = 2
	outOfMemory  = 3
)

var (
	errInternal  = errors.New("internal error, which is a bug in futhgo")
	errNoContext = errors.New("the context is NULL, or has been freed")
)

func unsupported(reason string) error { return fmt.Errorf("%w: %s", errors.ErrUnsupported, reason) }

// codeOf takes misuse for an error of the program, as Futhark's manual does.
func codeOf(err error) C.int {
	switch {
	case errors.Is(err, backend.ErrOutOfMemory):
		return outOfMemory
	case errors.Is(err, backend.ErrDeviceLost), errors.Is(err, errors.ErrUnsupported), errors.Is(err, errInternal):
		return otherError
	}
	return programError
}

//export futhgo_context_error
func futhgo_context_error(ctx C.futhgo_id) *C.char {
	c := contexts.find(ctx)
	if c == nil {
		return C.CString(errNoContext.Error() + "\n")
	}
	if message := c.message.Swap(nil); message != nil {
		return C.CString(*message)
	}
	return nil
}

// fail keeps the message for futhark_context_get_error.
func (c *cContext) fail(caller C.futhgo_text, err error) C.int {
	c.message.Store(new(fmt.Sprintf("%s: %v\n", C.GoString(caller), err)))
	return codeOf(err)
}

//export futhgo_refuse
func futhgo_refuse(caller C.futhgo_text, ctx C.futhgo_id, reason C.futhgo_text) C.int {
	return with(caller, ctx, func(*cContext) error { return unsupported(C.GoString(reason)) })
}
