package main

// #include "abi.h"
import "C"

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/devices"
)

// futhgo_config_list_devices uses C's streams, whose buffers the caller shares.
//
//export futhgo_config_list_devices
func futhgo_config_list_devices(cfg C.futhgo_id, ask C.int) {
	withConfig(cfg, func(c *config) {
		type choice struct{ backend, device string }
		var choices []choice
		out := streamOf(C.stdout)
		for _, api := range devices.APIs(c.backend) {
			infos, _ := api.Devices() // making a context says why there are none
			for index, info := range infos {
				if info.Unusable == "" {
					_, _ = fmt.Fprintf(out, "[%d] %s #%d: %s (%s)\n", len(choices), api.Name(), index, info.Name, info.Driver)
					choices = append(choices, choice{api.Name(), fmt.Sprint("#", index)})
				}
			}
		}
		if ask == 0 || len(choices) == 0 {
			return
		}
		_, _ = fmt.Fprint(out, "Which device? ")
		var line [80]C.char
		answer := strings.TrimSpace(C.GoString(C.fgets(&line[0], C.int(len(line)), C.stdin)))
		if i, err := strconv.Atoi(answer); err == nil && 0 <= i && i < len(choices) {
			c.backend, c.device, c.options.Platform = choices[i].backend, choices[i].device, ""
		} else {
			c.refusal = cmp.Or(c.refusal, fmt.Errorf("a device is chosen by a number from 0 to %d, not by %q", len(choices)-1, answer))
		}
	})
}
