package futhark

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
)

// Upload copies a value to the device. Some entry point must have a parameter of its type.
func Upload[T any](ctx context.Context, p *Program, value T) (*OnDevice[T], error) {
	return upload[T](ctx, p, func(t *valueType, codec *marshal.Codec) (marshal.Encoded, error) {
		encoded, err := codec.Encode(reflect.ValueOf(value), p.maxBytes)
		encoded.Settle(t.Leaves)
		return encoded, err
	})
}

// UploadFlat makes an array of scalars from its elements in row-major order:
//
//	matrix, err := futhark.UploadFlat[[][]float32](ctx, p, elements, rows, columns)
//
// Numbers of any type may also be given as their little-endian bytes. So the Pix of an
// image.RGBA makes a [height][width][4]u8, or a [height][width]u32 with red in the low bits.
func UploadFlat[T, E any](ctx context.Context, p *Program, elements []E, shape ...int) (*OnDevice[T], error) {
	return upload[T](ctx, p, func(t *valueType, _ *marshal.Codec) (marshal.Encoded, error) {
		if err := checkFlat[E](t); err != nil {
			return marshal.Encoded{}, err
		}
		leaf := values.Value{Elem: t.Elem, Data: marshal.Bytes(elements)}
		for _, size := range shape {
			leaf.Shape = append(leaf.Shape, int64(size))
		}
		if size, ok := values.Bytes(t.Elem, leaf.Shape); !ok || len(shape) != t.Rank || size != int64(len(leaf.Data)) {
			return marshal.Encoded{}, fmt.Errorf("%d elements in the shape %v do not make a %s", len(elements), shape, t.Text)
		}
		return marshal.Flat(leaf), nil
	})
}

// upload tries encode with each type of parameter that T fits. Only a bare Opaque fits several.
func upload[T any](ctx context.Context, p *Program, encode func(*valueType, *marshal.Codec) (marshal.Encoded, error)) (*OnDevice[T], error) {
	var failure error
	for _, e := range p.compiled.entries {
		for _, param := range e.params {
			codec, err := param.codec(reflect.TypeFor[T]())
			if err != nil {
				continue
			}
			encoded, err := encode(param.valueType, codec)
			if err == nil {
				return place[T](ctx, p, param.valueType, encoded)
			}
			failure = cmp.Or(failure, err)
		}
	}
	return nil, cmp.Or(failure, fmt.Errorf("no entry point has a parameter that Go's %s fits", reflect.TypeFor[T]()))
}

func place[T any](ctx context.Context, p *Program, t *valueType, encoded marshal.Encoded) (d *OnDevice[T], err error) {
	err = p.locked(ctx, func() error {
		uploaded := make([]host.Value, len(encoded.Leaves))
		defer func() { p.context.Free(uploaded...) }()
		if err := encoded.Upload(p.context, uploaded); err != nil {
			return err
		}
		d = new(OnDevice[T])
		d.hold(p.share(t, uploaded))
		return nil
	})
	return d, err
}
