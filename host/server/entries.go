package server

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

type entry struct {
	*imp.Signature
	fun    string
	params []*valueType
	// result is the tuple of Results, or else the only one.
	result *valueType
}

func (s *server) newEntry(source *imp.Entry) *entry {
	e := &entry{Signature: source.Signature, fun: source.Fun}
	for _, param := range e.Params {
		e.params = append(e.params, s.types.add(param.Type))
	}
	whole := &imp.ValueType{Kind: imp.Record, Text: e.Tuple}
	for i, result := range e.Results {
		whole.Fields = append(whole.Fields, imp.Field{Name: strconv.Itoa(i), Type: result.Type})
	}
	switch len(e.Results) {
	case 0:
		whole.Kind, whole.Fields = imp.Empty, []imp.Field{{Name: "0", Type: plain(prim.Unit, 0)}}
	case 1:
		whole = e.Results[0].Type
	}
	e.result = s.types.add(whole)
	return e
}

func (s *server) entryNamed(name string) (*entry, error) {
	if e := s.entries[name]; e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("unknown entry point %.80q; `entry_points` lists them", name)
}

func (s *server) listEntries([]string) error {
	for _, e := range s.program.Entries {
		s.println(e.Signature.Name)
	}
	return nil
}

func (s *server) printType(t *valueType, unique bool) {
	if unique {
		s.println("*" + t.name)
	} else {
		s.println(t.name)
	}
}

func (s *server) inputs(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for i, param := range e.Params {
		s.printType(e.params[i], param.Unique)
	}
	return nil
}

func (s *server) output(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	leaves := host.Leaves(e.Results)
	s.printType(e.result, slices.ContainsFunc(leaves, func(l host.Leaf) bool { return l.Unique }) &&
		!slices.ContainsFunc(leaves, func(l host.Leaf) bool { return l.Rank > 0 && !l.Unique }))
	return nil
}

func (s *server) outputs(args []string) error {
	e, err := s.entryNamed(args[0])
	if err != nil {
		return err
	}
	for _, result := range e.Results {
		s.printType(s.types.of(result.Type), result.Unique)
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
		if _, err := s.ofType(name, e.params[i]); err != nil {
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
	switch {
	case count != 1:
		s.scatter(outputs, e.Results, results)
	case len(e.Results) == 0:
		return s.defineFromHost(outputs[0], e.result, []values.Value{{Elem: prim.Unit}})
	default:
		s.define(outputs[0], e.result, results)
	}
	return nil
}

// takeArguments returns holds on the arguments, and ends those of the consumed variables.
//
// `futhark bench` passes the arguments of its warm-up again, even if they were consumed.
// It pauses profiling first, so then the variables are kept, and the call consumes copies.
func (s *server) takeArguments(e *entry, names []string) (leaves []host.Value) {
	for _, name := range names {
		for _, leaf := range s.variables[name].leaves {
			leaves = append(leaves, s.context.Share(leaf))
		}
	}
	for i, name := range names {
		if v := s.variables[name]; e.Params[i].Unique && !s.profile.paused {
			s.context.Free(v.leaves...)
			v.leaves, v.consumed = nil, true
		}
	}
	return leaves
}

// timedCall does not time the copying of a consumed array that something else holds.
func (s *server) timedCall(e *entry, args []host.Value) ([]host.Value, error) {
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
	s.context.Profile(s.profile.active())
	start := time.Now()
	results, err := s.context.Call(e.Name, args)
	elapsed := time.Since(start)
	if err == nil {
		s.profile.record(s.context.Counters())
		s.println(fmt.Sprint("runtime: ", elapsed.Microseconds()))
	}
	return results, err
}
