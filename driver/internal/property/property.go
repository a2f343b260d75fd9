package property

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

const (
	candidates  = 100
	defaultSize = 50
	maxSize     = 1 << 24
	// Shrinking ends after so many runs in all, or so many fruitless calls of a shrinker.
	maxShrinks, maxFruitless = 5000, 100
)

type property struct {
	machine             machine.Machine
	entry               *imp.Signature
	t                   *imp.ValueType
	generator, shrinker *imp.Signature
	size                int64
	random              *rand.Rand
}

// Check returns an error that shows a small counterexample, if it finds one. The same
// seed tries the same candidates.
func Check(m machine.Machine, entries machine.Entries, name string, seed uint64) error {
	p := property{machine: m, size: defaultSize, random: rand.New(rand.NewPCG(seed, 0))}
	if err := p.read(entries, name); err != nil {
		return err
	}
	for tried := range candidates {
		candidate, err := p.candidate()
		if err != nil {
			return err
		}
		verdict, err := p.judge(candidate)
		if err != nil {
			return err
		}
		if verdict == "" {
			continue
		}
		smallest := counterexample{candidate, verdict}
		if err := p.shrink(&smallest); err != nil {
			return err
		}
		return fmt.Errorf("with --seed %d, candidate %d is a counterexample; it shrinks to\n%s\nfor which the property %s",
			seed, tried+1, show(p.t, smallest.leaves), smallest.verdict)
	}
	return nil
}

func scalarType(elem prim.Type) *imp.ValueType { return &imp.ValueType{Elem: elem} }

// hasType compares results by their leaves, since a tuple result is several.
func hasType(entry *imp.Signature, result *imp.ValueType, params ...*imp.ValueType) bool {
	same := func(a, b *imp.ValueType) bool { return imp.Structure(a) == imp.Structure(b) }
	return slices.EqualFunc(entry.Params, params, func(field imp.Field, t *imp.ValueType) bool { return same(field.Type, t) }) &&
		slices.EqualFunc(values.LeafTypes(&imp.ValueType{Kind: imp.Record, Fields: entry.Results}), values.LeafTypes(result), same)
}

func (p *property) read(entries machine.Entries, name string) (err error) {
	if p.entry, err = entries.Find(name); err != nil {
		return err
	}
	at := slices.IndexFunc(p.entry.Attrs, func(attr string) bool { return attr == "prop" || strings.HasPrefix(attr, "prop(") })
	if at < 0 || len(p.entry.Params) != 1 || !hasType(p.entry, scalarType(prim.Bool), p.entry.Params[0].Type) {
		return errors.New("a property has the attribute #[prop], one parameter, and a result of type bool")
	}
	p.t = p.entry.Params[0].Type
	words := strings.FieldsFunc(p.entry.Attrs[at], func(c rune) bool { return strings.ContainsRune("(),", c) })
	for pair := range slices.Chunk(words[1:], 2) {
		switch argument := pair[len(pair)-1]; pair[0] {
		case "size":
			if p.size, err = strconv.ParseInt(argument, 10, 64); err != nil || p.size < 0 || p.size > maxSize {
				err = fmt.Errorf("the size must be a number up to %d", maxSize)
			}
		case "gen":
			if p.generator, err = entries.Find(argument); err == nil && !hasType(p.generator, p.t, scalarType(prim.I64), scalarType(prim.U64)) {
				err = fmt.Errorf("%s must have the type i64 -> u64 -> %s", argument, p.t.Text)
			}
		case "shrink":
			if p.shrinker, err = entries.Find(argument); err == nil && !hasType(p.shrinker, p.t, p.t, scalarType(prim.U64)) {
				err = fmt.Errorf("%s must have the type %s -> u64 -> %[2]s", argument, p.t.Text)
			}
		default:
			err = fmt.Errorf("%s is none of gen, shrink and size", pair[0])
		}
		if err != nil {
			return fmt.Errorf("#[%s]: %w", p.entry.Attrs[at], err)
		}
	}
	return nil
}

// seeded calls a generator or a shrinker, whose last argument is a random number.
func (p *property) seeded(entry *imp.Signature, args ...values.Value) ([]values.Value, error) {
	seed := values.Scalar(prim.Value{Type: prim.U64, Bits: p.random.Uint64()})
	outcome, err := p.machine.Run(entry, append(slices.Clip(args), seed), machine.Plan{})
	if err != nil {
		return nil, fmt.Errorf("%s fails: %w", entry.Name, err)
	}
	return outcome.Results, nil
}

func (p *property) candidate() ([]values.Value, error) {
	if p.generator != nil {
		return p.seeded(p.generator, values.Scalar(prim.IntValue(prim.I64, p.size)))
	}
	return generate(p.t, p.size, p.random)
}

// judge says how a candidate breaks the property, or returns "".
func (p *property) judge(candidate []values.Value) (verdict string, err error) {
	outcome, err := p.machine.Run(p.entry, candidate, machine.Plan{})
	if failure, ok := errors.AsType[*source.Failure](err); ok {
		return "fails\n" + failure.Error(), nil
	}
	if err != nil || outcome.Results[0].At(0).Bool() {
		return "", err
	}
	return "is false", nil
}

type counterexample struct {
	leaves  []values.Value
	verdict string
}

func (p *property) shrink(smallest *counterexample) (err error) {
	runs := 0
	try := func(leaves []values.Value) bool {
		if runs >= maxShrinks || err != nil || reflect.DeepEqual(leaves, smallest.leaves) {
			return false
		}
		var verdict string
		runs++
		// Cutting may break a relation between sizes that the signature cannot express.
		if verdict, err = p.judge(leaves); verdict == "" || strings.Contains(verdict, "arguments have invalid sizes") {
			return false
		}
		*smallest = counterexample{leaves, verdict}
		return true
	}
	if p.shrinker == nil {
		// What a generator made may have invariants, which only its own shrinker keeps.
		for progress := p.generator == nil; progress; {
			progress = cutArrays(p.t, smallest, try)
			progress = cutNumbers(p.t, smallest, try) || progress
		}
		return err
	}
	for fruitless := 0; fruitless < maxFruitless && err == nil; fruitless++ {
		var smaller []values.Value
		if smaller, err = p.seeded(p.shrinker, smallest.leaves...); try(smaller) {
			fruitless = 0
		}
	}
	return err
}
