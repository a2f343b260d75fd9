package script

import (
	"fmt"
	"maps"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// Program is what a script can use.
type Program struct {
	Entries []*imp.Signature
	// Call takes and yields the leaves of a signature, and changes none.
	Call     func(entry *imp.Signature, args []values.Value) ([]values.Value, error)
	ReadFile func(path string) ([]byte, error)
}

type scope struct {
	Program
	variables map[string]value
}

// Arguments evaluates a script to the leaves of an entry point's parameters. A tuple
// stands for its components, unless there is one parameter.
func (p Program) Arguments(script string, entry *imp.Signature) ([]values.Value, error) {
	e, err := parse(script)
	if err != nil {
		return nil, err
	}
	v, err := e(&scope{p, map[string]value{}})
	if err != nil {
		return nil, err
	}
	return fit([]value{v}, entry)
}

// fit takes tuples apart for as long as there are too few arguments.
func fit(args []value, entry *imp.Signature) (leaves []values.Value, err error) {
	for unpacked := true; unpacked && (len(args) < len(entry.Params) || len(entry.Params) == 0); {
		packed := args
		args, unpacked = nil, false
		for _, arg := range packed {
			if parts, isTuple := componentsOf(arg); isTuple {
				args, unpacked = append(args, parts...), true
			} else {
				args = append(args, arg)
			}
		}
	}
	if len(args) != len(entry.Params) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", entry.Name, len(entry.Params), len(args))
	}
	for i, arg := range args {
		part, err := arg.as(entry.Params[i].Type)
		if err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, entry.Name, err)
		}
		leaves = append(leaves, part...)
	}
	return leaves, nil
}

func (s *scope) all(list []expression) (_ []value, err error) {
	results := make([]value, len(list))
	for i, e := range list {
		if results[i], err = e(s); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// call without arguments may also be the use of a variable.
func call(name string, operands []expression) expression {
	return func(s *scope) (value, error) {
		args, err := s.all(operands)
		switch variable := s.variables[name]; {
		case err != nil:
			return nil, err
		case variable != nil && len(args) == 0:
			return variable, nil
		case variable != nil:
			return nil, fmt.Errorf("the variable %s is not a function", name)
		case name != "" && name[0] == '$':
			return s.builtin(name, args)
		}
		for _, entry := range s.Entries {
			if entry.Name == name {
				return s.callEntry(entry, args)
			}
		}
		return nil, fmt.Errorf("%q is neither a variable nor an entry point", name)
	}
}

func (s *scope) callEntry(entry *imp.Signature, args []value) (value, error) {
	leaves, err := fit(args, entry)
	if err != nil {
		return nil, err
	}
	if leaves, err = s.Call(entry, leaves); err != nil {
		return nil, fmt.Errorf("%s fails: %w", entry.Name, err)
	}
	return tupleOf(split(entry.Results, leaves)), nil
}

func let(names []string, bound, body expression) expression {
	return func(s *scope) (value, error) {
		v, err := bound(s)
		if err != nil {
			return nil, err
		}
		parts, matches := []value{v}, true
		if len(names) != 1 {
			parts, matches = componentsOf(v)
		}
		if !matches || len(parts) != len(names) {
			return nil, fmt.Errorf("the value bound to %v is not a tuple of %d", names, len(names))
		}
		inner := &scope{s.Program, maps.Clone(s.variables)}
		for i, name := range names {
			inner.variables[name] = parts[i]
		}
		return body(inner)
	}
}

func makeRecord(names []string, parts []expression) expression {
	return func(s *scope) (value, error) {
		results, err := s.all(parts)
		fields := record{}
		for i, v := range results {
			if fields[names[i]] != nil {
				return nil, fmt.Errorf("the field %s is given twice", names[i])
			}
			fields[names[i]] = v
		}
		return fields, err
	}
}

func makeArray(rows []expression) expression {
	return func(s *scope) (value, error) {
		results, err := s.all(rows)
		return array(results), err
	}
}

func project(whole expression, field string) expression {
	return func(s *scope) (value, error) {
		v, err := whole(s)
		if err != nil {
			return nil, err
		}
		if part := fieldsOf(v)[field]; part != nil {
			return part, nil
		}
		return nil, fmt.Errorf("the value has no field %s", field)
	}
}

func index(whole expression, indices []expression) expression {
	return func(s *scope) (value, error) {
		results, err := s.all(append([]expression{whole}, indices...))
		if err != nil {
			return nil, err
		}
		v := results[0]
		for _, index := range results[1:] {
			at, err := integer(index)
			if err == nil {
				v, err = rowOf(v, at)
			}
			if err != nil {
				return nil, err
			}
		}
		return v, nil
	}
}
