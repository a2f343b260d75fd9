package host

import (
	"fmt"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Value is a scalar, or an array in a context's device memory.
type Value struct {
	Elem  prim.Type
	Shape []int64
	// Disposable marks an argument that the caller has no use for after the call, so that
	// cancellation need not spare it.
	Disposable bool
	slot       slot
}

func (v Value) bytes() int64 {
	size, _ := values.Bytes(v.Elem, v.Shape)
	return size
}

func (v Value) checkRange(offset int64, data []byte) error {
	if len(v.Shape) == 0 || offset < 0 || offset > v.bytes()-int64(len(data)) {
		return fmt.Errorf("a %s has no %d bytes at offset %d", values.Value{Elem: v.Elem, Shape: v.Shape}.Describe(), len(data), offset)
	}
	return nil
}

// Scalar returns a value that has no dimensions.
func (v Value) Scalar() prim.Value { return prim.Value{Bits: v.slot.bits, Type: v.Elem} }

// Untouched reports whether an argument of the last call is certain to be as it was.
// It tells what is left of a consumed one after a call has failed.
func (v Value) Untouched() bool { return v.slot.block == nil || v.slot.block.state == intact }

// Upload queues the transfer of v to the device.
func (c *Context) Upload(v values.Value) (Value, error) {
	size, ok := values.Bytes(v.Elem, v.Shape)
	if !ok || size != int64(len(v.Data)) {
		return Value{}, fmt.Errorf("%d bytes do not make a %s", len(v.Data), v.Describe())
	}
	uploaded, err := c.Allocate(v.Elem, v.Shape)
	switch {
	case err != nil:
	case len(v.Shape) == 0:
		uploaded.slot.bits = v.At(0).Bits
	case size > 0:
		if err := c.device.Write(uploaded.slot.block.buffer, 0, v.Data); err != nil {
			c.Free(uploaded)
			c.relieve(err)
			return Value{}, err
		}
	}
	return uploaded, err
}

// Allocate returns an array whose elements are yet to be written, or a scalar that is zero.
func (c *Context) Allocate(elem prim.Type, shape []int64) (Value, error) {
	v := Value{Elem: elem, Shape: shape}
	size, ok := values.Bytes(elem, shape)
	if !ok {
		return Value{}, shortage("no array can be a " + values.Value{Elem: elem, Shape: shape}.Describe())
	}
	if len(shape) > 0 {
		b, err := c.pool.allocate(size)
		if err != nil {
			return Value{}, err
		}
		v.slot.point(b)
	}
	return v, nil
}

// UploadAll uploads all of many values, or none.
func (c *Context) UploadAll(all []values.Value) (_ []Value, err error) {
	uploaded := make([]Value, len(all))
	for i, v := range all {
		if uploaded[i], err = c.Upload(v); err != nil {
			c.Free(uploaded...)
			return nil, err
		}
	}
	return uploaded, nil
}

// Download fetches v from the device.
func (c *Context) Download(v Value) (values.Value, error) {
	if len(v.Shape) == 0 {
		return values.Scalar(v.Scalar()), nil
	}
	downloaded := values.Value{Elem: v.Elem, Shape: v.Shape, Data: make([]byte, v.bytes())}
	return downloaded, c.Read(v, 0, downloaded.Data)
}

// DownloadAll fetches each of held.
func (c *Context) DownloadAll(held []Value) (_ []values.Value, err error) {
	all := make([]values.Value, len(held))
	for i, v := range held {
		if all[i], err = c.Download(v); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Read fills data with the bytes of an array from an offset on.
func (c *Context) Read(v Value, offset int64, data []byte) error {
	if err := v.checkRange(offset, data); err != nil {
		return err
	}
	return c.guard(func() { c.readInto(v.slot.block, offset, data) })
}

// Write replaces the bytes of an array from an offset on. If anything else holds the
// array's memory, v first gets a copy of its own.
func (c *Context) Write(v *Value, offset int64, data []byte) error {
	if err := v.checkRange(offset, data); err != nil || len(data) == 0 {
		return err
	}
	if err := c.Own(v); err != nil {
		return err
	}
	return c.guard(func() { c.checkDevice(c.device.Write(c.handOver(v.slot.block), offset, data)) })
}

// Overwrite has fill write all of some new arrays straight into the device's memory. It reports false, and does
// nothing, unless that is also the host's.
func (c *Context) Overwrite(arrays []Value, fill func(memory [][]byte)) (done bool, err error) {
	mapper, is := c.device.(backend.Mapper)
	if !is {
		return false, nil
	}
	err = c.guard(func() {
		memory := make([][]byte, len(arrays))
		for i, v := range arrays {
			buffer := c.handOver(v.slot.block)
			if buffer == nil {
				continue
			}
			mapped, err := mapper.Map(buffer)
			if c.checkDevice(err); mapped == nil {
				return
			}
			defer func() { c.checkDevice(mapper.Unmap(buffer, mapped)) }()
			memory[i] = mapped
		}
		fill(memory)
		done = true
	})
	return done, err
}

// Buffer returns the device's memory for an array, with all queued work on it done. It is
// nil for some empty arrays.
func (c *Context) Buffer(v Value) (buffer backend.Buffer, err error) {
	err = c.guard(func() {
		buffer = c.handOver(v.slot.block)
		c.finish()
	})
	return buffer, err
}

// Own gives v a copy of its memory, if anything else holds that.
func (c *Context) Own(v *Value) error {
	if v.slot.block == nil || v.slot.block.holds == 1 {
		return nil
	}
	return c.guard(func() { c.unshare(&v.slot, v.bytes()) })
}

// unshare points a slot to a copy of the first bytes of its block, or else leaves it alone.
func (c *Context) unshare(s *slot, bytes int64) {
	b, err := c.pool.allocate(bytes)
	c.checkDevice(err)
	var own slot
	own.point(b)
	defer own.point(nil)
	if bytes > 0 {
		c.flush(s.block)
		c.checkDevice(c.device.Copy(b.buffer, 0, s.block.buffer, 0, bytes))
	}
	s.point(b)
}

// Share returns v with a hold of its own, which is freed separately. A call that
// consumes one of the two leaves the other as it is.
func (c *Context) Share(v Value) Value {
	shared := Value{Elem: v.Elem, Shape: v.Shape}
	shared.slot.assign(v.slot)
	return shared
}

// Free gives up the caller's hold on the memory of each value. Every result of
// Upload, Allocate, Share and Call is freed once, even if a call has consumed it.
func (c *Context) Free(held ...Value) {
	for _, v := range held {
		v.slot.point(nil)
	}
}
