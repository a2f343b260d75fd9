package main

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/futhgo/futhgo/driver/futhark"
)

func TestThePictureHasTheSymmetryOfAJuliaSet(t *testing.T) {
	for _, backend := range []string{"vulkan", "opencl"} {
		path := filepath.Join(t.TempDir(), "julia.png")
		if err := run(t.Context(), futhark.Options{Backend: backend}, 64, path); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		colours := map[color.Color]bool{}
		for y := range 40 {
			for x := range 64 {
				if colours[picture.At(x, y)] = true; picture.At(x, y) != picture.At(63-x, 39-y) {
					t.Fatalf("%s: the pixel at (%d, %d) differs from its opposite", backend, x, y)
				}
			}
		}
		if len(colours) < 100 {
			t.Errorf("%s: the picture has %d colours", backend, len(colours))
		}
	}
}
