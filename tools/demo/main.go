// Command demo draws the Mandelbrot set with bin/futhgo on each API, and compares the
// pictures. `make demo` runs it, in the root of the repository.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	example = "examples/mandelbrot.fut"
	limit   = 255
	// The width is a power of two, so that no device rounds a pixel's place in its own way.
	width = 2048
)

func main() {
	if err := demonstrate(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func demonstrate() error {
	fmt.Printf("%s: %d x %d pixels, up to %d steps each\n", example, width, width/2, limit)
	var pictures []values.Value
	for _, backend := range []string{"vulkan", "opencl"} {
		picture, err := draw(backend)
		switch {
		case err == nil:
			pictures = append(pictures, picture)
		case strings.Contains(err.Error(), "no device can run"):
			fmt.Printf("  %-7s has no usable device; `bin/futhgo devices` says why\n", backend)
		default:
			return err
		}
	}
	if len(pictures) == 0 {
		picture, err := draw("go")
		if err != nil {
			return err
		}
		pictures = append(pictures, picture)
	}
	fmt.Print(sketch(pictures[0]))
	if len(pictures) == 2 {
		if difference := values.Difference(pictures[1], pictures[0], 0); difference != "" {
			return errors.New("OpenCL's picture differs from Vulkan's: " + difference)
		}
		fmt.Printf("The results agree in all %d pixels.\n", width*width/2)
	}
	return nil
}

// draw runs the example and prints the device and the time.
func draw(backend string) (values.Value, error) {
	folder, err := os.MkdirTemp("", "futhgo-demo")
	if err != nil {
		return values.Value{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	reportFile := filepath.Join(folder, "report.json")
	run := exec.Command("bin/futhgo", "run", "--backend", backend, "--report", reportFile, "-b", example)
	var complaints bytes.Buffer
	run.Stdin, run.Stderr = strings.NewReader(fmt.Sprint(width, width/2, limit)), &complaints
	out, err := run.Output()
	if err != nil {
		return values.Value{}, fmt.Errorf("%s: %w\n%s", run, err, &complaints)
	}
	var report struct {
		Device string  `json:"device"`
		Micros float64 `json:"runtime_us"`
	}
	text, err := os.ReadFile(reportFile)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	if err != nil {
		return values.Value{}, err
	}
	fmt.Printf("  %-7s %8.1f ms on %s\n", backend, report.Micros/1000, report.Device)
	return values.NewReader(out).Read(values.Type{Elem: prim.I32, Rank: 2})
}

// sketch samples a picture for a terminal, whose cells are twice as high as wide.
func sketch(picture values.Value) string {
	const columns, rows, shades = 76, 19, "   ..,,::;;==+++***"
	const height = width / 2
	var text strings.Builder
	for row := range rows {
		line := make([]byte, columns)
		for column := range line {
			y, x := (2*row+1)*height/(2*rows), (2*column+1)*width/(2*columns)
			steps := int(picture.At(y*width + x).Int())
			if line[column] = shades[min(steps, len(shades)-1)]; steps == limit {
				line[column] = '#'
			}
		}
		fmt.Fprintf(&text, "%s\n", bytes.TrimRight(line, " "))
	}
	return text.String()
}
