package server

import (
	"fmt"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/clock"
	"github.com/futhgo/futhgo/host/exports"
)

func (s *server) entryNamed(name string) (*exports.Entry, error) {
	if e := s.program.Entry(name); e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("unknown entry point %.80q; `entry_points` lists them", name)
}

func (s *server) listEntries([]string) error {
	for _, e := range s.program.Entries {
		s.println(e.Name)
	}
	return nil
}

func (s *server) printType(t *exports.Type, unique bool) {
	if unique {
		s.println("*" + t.Name)
	} else {
		s.println(t.Name)
	}
}

func (s *server) inputs(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for i, param := range e.Params {
		s.printType(e.Inputs[i], param.Unique)
	}
	return nil
}

func (s *server) output(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	s.printType(e.Output, e.FreshOutput())
	return nil
}

func (s *server) outputs(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for i, result := range e.Results {
		s.printType(e.Outputs[i], result.Unique)
	}
	return nil
}

func (s *server) attributes(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for _, attribute := range e.Attrs {
		s.println(attribute)
	}
	return nil
}

func (s *server) call(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	count := len(args) - 1 - len(e.Params)
	if count != 1 && count != len(e.Results) {
		return fmt.Errorf("%s takes a variable for its result and then %d for its arguments, but got %d in all", e.Name, len(e.Params), len(args)-1)
	}
	outputs, inputs := args[1:1+count], args[1+count:]
	if err := s.vacant(outputs...); err != nil {
		return err
	}
	for i, name := range inputs {
		if _, err := s.ofType(name, e.Inputs[i]); err != nil {
			return fmt.Errorf("argument %d of %s: %w", i+1, e.Name, err)
		}
	}
	leaves := s.takeArguments(e, inputs)
	defer s.context.Free(leaves...)
	results, err := s.timedCall(e, leaves)
	if err != nil {
		return err
	}
	defer s.context.Free(results...)
	if count == 1 {
		s.define(outputs, e.Result(results))
	} else {
		s.define(outputs, exports.Split(e.Outputs, results)...)
	}
	return nil
}

// takeArguments returns holds on the arguments, and ends those of the consumed variables.
//
// `futhark bench` passes the arguments of its warm-up again, even if they were consumed.
// It pauses profiling first, so then the variables are kept, and the call consumes copies.
func (s *server) takeArguments(e *exports.Entry, names []string) (leaves []host.Value) {
	for _, name := range names {
		leaves = append(leaves, s.variables[name].Share(s.context).Leaves...)
	}
	for i, name := range names {
		if v := s.variables[name]; e.Params[i].Unique && !s.profile.Paused {
			v.Free(s.context)
			v.Leaves, v.consumed = nil, true
		}
	}
	return leaves
}

// timedCall does not time the copying of a consumed array that something else holds.
func (s *server) timedCall(e *exports.Entry, args []host.Value) ([]host.Value, error) {
	for i, leaf := range host.Leaves(e.Params) {
		if leaf.Unique {
			if err := s.context.Own(&args[i]); err != nil {
				return nil, err
			}
		}
	}
	if err := s.context.Prepare(e.Name); err != nil {
		return nil, err
	}
	s.context.Profile(s.profile.Active())
	start := clock.Now()
	results, err := s.context.Call(e.Name, args)
	elapsed := clock.Since(start)
	if err == nil {
		s.profile.Record(s.context.Counters())
		s.println(fmt.Sprint("runtime: ", elapsed.Microseconds()))
	}
	return results, err
}
