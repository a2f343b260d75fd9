package server

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/tunables"
)

func (s *server) tunable(name string) (imp.Tunable, error) {
	i := slices.IndexFunc(s.program.Compiled.Tunables, func(t imp.Tunable) bool { return t.Name == name })
	if i < 0 {
		return imp.Tunable{}, fmt.Errorf("unknown tuning parameter %.200q; `tuning_params` lists those of an entry point", name)
	}
	return s.program.Compiled.Tunables[i], nil
}

func (s *server) tuningParams(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for _, tunable := range s.program.Tunables(e) {
		s.println(tunable.Name + " " + tunable.Class())
	}
	return nil
}

func (s *server) tuningParamClass(args []string) error {
	tunable, err := s.tunable(args[0])
	if err == nil {
		s.println(tunable.Class())
	}
	return err
}

// setTuningParam does not fail on a name that another release may have given, since a client
// that reads a tuning file would then stop.
func (s *server) setTuningParam(args []string) error {
	if _, err := s.tunable(args[0]); err != nil && !tunables.IsMadeUp(args[0]) {
		return err
	}
	name, value, err := host.ParseParam(args[0] + "=" + args[1])
	if err != nil {
		return err
	}
	settings, unused := tunables.Match(s.program.Compiled, map[string]int64{name: value})
	if len(unused) > 0 {
		s.println("warning: " + tunables.Ignored(name))
	}
	maps.Copy(s.tuning.Params, settings)
	s.context.Retune(s.tuning)
	return nil
}
