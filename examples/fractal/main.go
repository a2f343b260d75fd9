// Command fractal renders a Julia set on the GPU, and writes it as a PNG file.
//
//	go run ./examples/fractal -o julia.png
package main

import (
	"bytes"
	"context"
	"flag"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/examples/fractal/internal/julia"
)

//go:generate go run github.com/futhgo/futhgo/driver/cmd/futhgo compile --library -o internal/julia julia.fut

func main() {
	var options futhark.Options
	flag.StringVar(&options.Backend, "backend", "auto", "auto, vulkan, opencl or go")
	path := flag.String("o", "julia.png", "the file to write")
	width := flag.Int("width", 1200, "the width in pixels")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), options, *width, *path); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, options futhark.Options, width int, path string) error {
	program, err := julia.Open(options)
	if err != nil {
		return err
	}
	defer func() { _ = program.Close() }()

	// program.Render would give nested slices. An image wants the elements in one.
	height := width * 5 / 8
	pixels, err := program.OnDevice().Render(ctx, int64(width), int64(height), julia.Complex{Re: -0.8, Im: 0.156}, 1000)
	if err != nil {
		return err
	}
	defer func() { _ = pixels.Close() }()
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	if _, err := futhark.DownloadFlat(ctx, pixels, picture.Pix); err != nil {
		return err
	}

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}
