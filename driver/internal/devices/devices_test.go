package devices

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
)

// listing is an API with devices that this machine lacks. One named "broken" does not open.
type listing struct {
	backend.API
	name  string
	infos []backend.Info
}

type listed struct {
	backend.Device
	info backend.Info
}

func (l listing) Name() string                     { return l.name }
func (l listing) Devices() ([]backend.Info, error) { return l.infos, nil }
func (d listed) Info() backend.Info                { return d.info }

func (l listing) Open(index int) (backend.Device, error) {
	if l.infos[index].Name == "broken" {
		return nil, errors.New("it ends loops early")
	}
	return listed{info: l.infos[index]}, nil
}

func TestTheBuiltInBackendComesLast(t *testing.T) {
	for want, infos := range map[string][]backend.Info{"first": {{Name: "Soft", CPU: true}}, "go": {{Name: "broken", CPU: true}}} {
		if device, err := choose(append([]backend.API{listing{name: "first", infos: infos}}, APIs("go")...), ""); err != nil || device.API != want {
			t.Errorf("took %q (%v), want %q", device.API, err, want)
		}
	}
}

func TestChoose(t *testing.T) {
	soft, gpu := backend.Info{Name: "Soft", CPU: true}, backend.Info{Name: "Big GPU"}
	old, broken := backend.Info{Name: "Old GPU", Unusable: "too old"}, backend.Info{Name: "broken", CPU: true}
	for _, c := range []struct {
		first, second  []backend.Info
		selector, want string
	}{
		{[]backend.Info{soft, old}, []backend.Info{soft, gpu}, "", "second Big GPU"},
		{[]backend.Info{soft, gpu}, []backend.Info{gpu}, "", "first Big GPU"},
		{[]backend.Info{soft}, []backend.Info{soft}, "", "second Soft"},
		{[]backend.Info{soft}, []backend.Info{broken}, "", "first Soft"},
		{[]backend.Info{gpu, soft}, nil, "soft", "first Soft"},
		{[]backend.Info{gpu, soft}, nil, "#1", "first Soft"},
		{[]backend.Info{gpu}, nil, "#1", `first #0, Big GPU: does not match "#1"` + "\n  second: no device"},
		{[]backend.Info{broken}, []backend.Info{old}, "", "second #0, Old GPU: too old\n  first #0, broken: it ends loops early"},
	} {
		device, err := choose([]backend.API{listing{name: "first", infos: c.first}, listing{name: "second", infos: c.second}}, c.selector)
		got := fmt.Sprint(err)
		if err == nil {
			got = device.API + " " + device.Info().Name
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
