package command

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/machine"
)

func devicesCommand() *cli.Command {
	return &cli.Command{
		Name: "devices", Usage: "list the devices of each API, their limits, and why one is unusable",
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return misuse("`futhgo devices` takes no arguments")
			}
			return listDevices(machine.Auto)
		},
	}
}

func listDevices(backend string) error {
	var text strings.Builder
	for _, api := range devices.APIs(backend) {
		infos, err := api.Devices()
		if err != nil {
			fmt.Fprintf(&text, "%s: %v\n", api.Name(), err)
		} else if len(infos) == 0 {
			fmt.Fprintf(&text, "%s: no device\n", api.Name())
		}
		for index, info := range infos {
			fmt.Fprintf(&text, "%s #%d: %s\n", api.Name(), index, info.Name)
			describeDevice(&text, info, whyUnusable(api, index, info))
		}
	}
	_, err := os.Stdout.WriteString(text.String())
	return err
}

// whyUnusable opens the device, since some faults show only then.
func whyUnusable(api backend.API, index int, info backend.Info) string {
	if info.Unusable != "" {
		return info.Unusable
	}
	device, err := api.Open(index)
	if err == nil {
		err = device.Close()
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func describeDevice(text *strings.Builder, info backend.Info, unusable string) {
	kind := "GPU"
	if info.CPU {
		kind = "CPU"
	}
	fmt.Fprintf(text, "  driver:   %s, on a %s\n", info.Driver, kind)
	fmt.Fprintf(text, "  limits:   %d threads and %d KiB of shared memory in a group, %d MiB in an array\n",
		info.MaxGroupSize, info.MaxSharedBytes>>10, info.MaxBufferBytes>>20)
	has := info.Features
	answer := map[bool]string{true: "yes", false: "no"}
	fmt.Fprintf(text, "  features: i8 %s, i16 %s, i64 %s, f64 %s, 64-bit atomics %s\n",
		answer[has.Int8], answer[has.Int16], answer[has.Int64], answer[has.Float64], answer[has.Atomics64])
	if unusable != "" {
		fmt.Fprintf(text, "  unusable: %s\n", unusable)
	}
}
