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
	i := slices.IndexFunc(s.program.Tunables, func(t imp.Tunable) bool { return t.Name == name })
	if i < 0 {
		return imp.Tunable{}, fmt.Errorf("unknown tuning parameter %.200q; `tuning_params` lists those of an entry point", name)
	}
	return s.program.Tunables[i], nil
}

// tuningParams lists what an entry point and its callees ask for. Constants are
// computed once, so theirs are not worth tuning.
func (s *server) tuningParams(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	unvisited, asked := map[string]*imp.Fun{}, map[string]bool{}
	for _, fun := range s.program.Funs {
		unvisited[fun.Name] = fun
	}
	var walker imp.Walker
	visit := func(name string) bool {
		if fun := unvisited[name]; fun != nil {
			delete(unvisited, name)
			walker.StmtList(fun.Body)
		}
		return true
	}
	ask := func(name string) bool {
		asked[name] = true
		return true
	}
	walker.OnCall = func(call *imp.Call) bool { return visit(call.Fun) }
	walker.OnSetting = func(setting *imp.Setting) bool { return ask(setting.Name) }
	walker.OnEnough = func(test *imp.Enough) bool { return ask(test.Threshold) }
	visit(e.fun)
	for _, tunable := range s.program.Tunables {
		if asked[tunable.Name] {
			s.println(tunable.Name + " " + tunable.Class())
		}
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
	settings, unused := tunables.Match(s.program, map[string]int64{name: value})
	if len(unused) > 0 {
		s.println("warning: " + tunables.Ignored(name))
	}
	maps.Copy(s.tuning.Params, settings)
	s.context.Retune(s.tuning)
	return nil
}
