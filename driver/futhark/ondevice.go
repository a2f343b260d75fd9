package futhark

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An OnDevice is a value in the device memory of a Program. T is the Go type that it is
// uploaded from and downloads to, so a matrix is an *OnDevice[[][]float32]. It is safe
// for concurrent use.
//
// It never changes, but it ends: at Close, or when a call takes it for a consuming
// parameter. A call that fails consumes it only if the program had begun to write to it,
// and one that is cancelled never does.
//
// One that is dropped without Close is freed when the garbage collector finds it, which
// does not know when device memory is short.
type OnDevice[T any] struct {
	_        [0]atomic.Bool // has vet refuse copies, which the cleanup would not know of
	resident *resident
	cleanup  runtime.Cleanup
	// onHost is set instead by FromHost.
	onHost *T
}

// FromHost lets a Go value stand where an entry point takes an *OnDevice. Each call that is
// given it copies the value to the device for itself, and never changes or consumes it. It
// needs no closing, and is good for nothing but to be an argument.
func FromHost[T any](value T) *OnDevice[T] { return &OnDevice[T]{onHost: &value} }

// A handle is any *OnDevice.
type handle interface {
	// argument is the Go value that FromHost was given, or else the handle itself.
	argument() any
	held() *resident
	hold(*resident)
	goType() reflect.Type
}

func (d *OnDevice[T]) argument() any {
	if d != nil && d.onHost != nil {
		return *d.onHost
	}
	return d
}

func (d *OnDevice[T]) held() *resident {
	if d == nil {
		return nil
	}
	return d.resident
}

func (d *OnDevice[T]) hold(r *resident) {
	d.resident, d.cleanup = r, runtime.AddCleanup(d, closeResident, r)
}

func (*OnDevice[T]) goType() reflect.Type { return reflect.TypeFor[T]() }

type resident struct {
	*valueType
	program *Program
	values  []host.Value
	state   atomic.Int32
}

// The states of a resident.
const (
	live = iota
	closed
	consumed
)

var errNoValue = errors.New("the *OnDevice is nil or zero; only Upload or a call makes one")

func (r *resident) usable() error {
	switch r.state.Load() {
	case closed:
		return fmt.Errorf("the value is %w", ErrClosed)
	case consumed:
		return fmt.Errorf("the value is %w", ErrConsumed)
	}
	return nil
}

func (r *resident) end(state int32) {
	if r.state.CompareAndSwap(live, state) {
		r.program.discard(r.values)
	}
}

func closeResident(r *resident) { r.end(closed) }

func (r *resident) untouched() bool {
	return !slices.ContainsFunc(r.values, func(v host.Value) bool { return !v.Untouched() })
}

// Close gives the memory back to the program, for reuse. It never waits, and a running
// call that has the value is not disturbed. It does nothing to a value that is nil, closed
// or consumed, and the error is always nil.
func (d *OnDevice[T]) Close() error {
	if r := d.held(); r != nil {
		r.end(closed)
		d.cleanup.Stop()
	}
	return nil
}

// Shape returns the dimensions of an array, or nil for any other value.
func (d *OnDevice[T]) Shape() (shape []int) {
	if r := d.held(); r != nil {
		for _, size := range r.values[0].Shape[:r.Rank] {
			shape = append(shape, int(size))
		}
	}
	return shape
}

// use runs work on the value, with the device to itself.
func (d *OnDevice[T]) use(ctx context.Context, work func(*resident) error) error {
	defer runtime.KeepAlive(d)
	r := d.held()
	switch {
	case r == nil && d != nil && d.onHost != nil:
		return errors.New("what FromHost returns is on no device, and can only be an argument")
	case r == nil:
		return errNoValue
	}
	return r.program.locked(ctx, func() error {
		if err := r.usable(); err != nil {
			return err
		}
		return work(r)
	})
}

// Download returns a copy of the value.
func (d *OnDevice[T]) Download(ctx context.Context) (value T, err error) {
	err = d.use(ctx, func(r *resident) error {
		codec, err := r.codec(d.goType())
		if err != nil {
			return err
		}
		decoded, err := codec.Download(r.program.context, r.values)
		if err == nil {
			value = decoded.Interface().(T)
		}
		return err
	})
	return value, err
}

// DownloadFlat returns the elements of an array of scalars, in row-major order. It uses
// the memory of buffer if that has room. As for [UploadFlat], E may be byte.
func DownloadFlat[T, E any](ctx context.Context, array *OnDevice[T], buffer []E) (elements []E, err error) {
	err = array.use(ctx, func(r *resident) error {
		if err := checkFlat[E](r.valueType); err != nil {
			return err
		}
		size, _ := values.Bytes(r.Elem, r.values[0].Shape)
		count := int(size) / int(reflect.TypeFor[E]().Size())
		elements = slices.Grow(buffer[:0], count)[:count]
		return r.program.context.Read(r.values[0], 0, marshal.Bytes(elements))
	})
	if err != nil {
		return nil, err
	}
	return elements, nil
}

func checkFlat[E any](t *valueType) error {
	element := reflect.TypeFor[E]()
	isBytes := element == reflect.TypeFor[byte]() && t.Elem != prim.Bool // not every byte is a bool
	if t.Kind != imp.Plain || t.Rank == 0 || !isBytes && t.compiled.binder.ScalarOf(element) != t.Elem {
		return fmt.Errorf("a %s is not an array of Go's %s", t.Text, element)
	}
	return nil
}

// Field returns the field of a record or tuple that has this Futhark name, without copying
// it. Of an array of records it gives the array of that field. The two are closed separately.
func Field[F, T any](ctx context.Context, record *OnDevice[T], name string) (field *OnDevice[F], err error) {
	err = record.use(ctx, func(r *resident) error {
		part, err := exports.Value{Type: r.Type, Leaves: r.values}.Project(name)
		if err != nil {
			return err
		}
		t := r.compiled.describe(part.Type)
		if _, err := t.codec(reflect.TypeFor[F]()); err != nil {
			return err
		}
		field = new(OnDevice[F])
		field.hold(r.program.share(t, part.Leaves))
		return nil
	})
	return field, err
}
