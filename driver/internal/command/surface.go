package command

import (
	"fmt"
	"reflect"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/host/artifact"
)

// Surface lists the commands, their flags and the fields of --report, for package surface.
func Surface() (lines []string) {
	add := func(name string, flags []cli.Flag) {
		lines = append(lines, name)
		for _, flag := range flags {
			value := " VALUE"
			if isSwitch(flag) {
				value = ""
			}
			for _, spelling := range spellings(flag) {
				lines = append(lines, name+" "+spelling+value)
			}
		}
	}
	for _, command := range compilerApp().Commands {
		add("futhgo "+command.Name, command.Flags)
	}
	add("executable", standaloneApp(&artifact.Artifact{Backend: machine.Auto}).Flags)
	add("server", standaloneApp(&artifact.Artifact{Backend: machine.Auto, Server: true}).Flags)
	for prefix, object := range map[string]reflect.Type{"": reflect.TypeFor[runReport](), "kernels.": reflect.TypeFor[kernelReport]()} {
		for field := range object.Fields() {
			lines = append(lines, fmt.Sprintf("report %s%s %v", prefix, field.Tag.Get("json"), field.Type.Kind()))
		}
	}
	return lines
}
