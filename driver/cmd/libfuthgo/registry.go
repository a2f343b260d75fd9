package main

// #include "abi.h"
import "C"

import (
	"sync"
	"sync/atomic"
)

var issued atomic.Uintptr

// newID returns a number that could be an address, since some languages inspect their foreign pointers.
func newID() C.futhgo_id {
	const lowest, alignment = 1 << 20, 16
	return C.futhgo_id(lowest + issued.Add(alignment))
}

// A registry finds things by the numbers that C has for them. It is safe for concurrent use.
type registry[T any] struct{ byID sync.Map }

func (r *registry[T]) add(thing *T) C.futhgo_id {
	id := newID()
	r.byID.Store(id, thing)
	return id
}

// find returns nil for an unknown number.
func (r *registry[T]) find(id C.futhgo_id) *T {
	found, _ := r.byID.Load(id)
	thing, _ := found.(*T)
	return thing
}

// remove is find, for the last time.
func (r *registry[T]) remove(id C.futhgo_id) *T {
	found, _ := r.byID.LoadAndDelete(id)
	thing, _ := found.(*T)
	return thing
}
