package script

import (
	"fmt"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

func (s *scope) builtin(name string, args []value) (value, error) {
	if name != "$loaddata" && name != "$loadbytes" {
		return nil, fmt.Errorf("a test can use $loaddata and $loadbytes, but not %s", name)
	}
	if len(args) != 1 {
		return nil, fmt.Errorf("%s takes the name of one file", name)
	}
	path, err := text(args[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data, err := s.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if name == "$loadbytes" {
		return plain(values.Value{Elem: prim.U8, Shape: []int64{int64(len(data))}, Data: data}), nil
	}
	var parts []value
	for reader := values.NewReader(data); reader.More(); {
		v, err := reader.ReadAny()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		parts = append(parts, plain(v))
	}
	return tupleOf(parts), nil
}
