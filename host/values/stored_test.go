package values

import (
	"encoding/hex"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// choice is `#a [n]u8 | #b [n][2]u8`.
func choice() *imp.ValueType {
	leaf := func(sizes ...int) imp.Field {
		return imp.Field{Name: "0", Type: &imp.ValueType{Elem: prim.U8, Rank: len(sizes), Sizes: sizes}}
	}
	return &imp.ValueType{Kind: imp.Sum, Text: "choice", Fields: []imp.Field{leaf(), leaf(-1), leaf(-1, 2)}, Variants: []imp.Variant{
		{Name: "a", Payload: []imp.Field{leaf(-1)}, Slots: []int{1}},
		{Name: "b", Payload: []imp.Field{leaf(-1, 2)}, Slots: []int{2}},
	}}
}

func firstChoice(t *testing.T) []Value {
	leaves, err := Blanks(choice(), 0, [][]int64{{1}})
	if err != nil {
		t.Fatal(err)
	}
	leaves[1].Data = []byte{7}
	return leaves
}

// Users keep stored values, so these bytes must stay readable.
func TestStoredFormIsFixed(t *testing.T) {
	const fixed = "0066757468676f2076616c75650136000000000000000600000063686f6963656ec213d6321e5c8b200b5b8f363a1b49000100000000000000070100000000000000020000000000000000005483cc4b"
	leaves := firstChoice(t)
	if got := hex.EncodeToString(Store(choice(), leaves)); got != fixed {
		t.Fatalf("got %s", got)
	}
	data, _ := hex.DecodeString(fixed)
	if got, err := Restore(choice(), data); err != nil || !reflect.DeepEqual(got, leaves) {
		t.Errorf("got %v, %v; want %v", got, err, leaves)
	}
}

func TestRestoreNoticesAnyDamage(t *testing.T) {
	data := Store(choice(), firstChoice(t))
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 0x80
		if _, err := Restore(choice(), changed); err == nil {
			t.Errorf("byte %d may be changed", i)
		}
		if _, err := Restore(choice(), data[:i]); err == nil {
			t.Errorf("%d bytes are enough", i)
		}
	}
}

func TestRestoreNamesTheCause(t *testing.T) {
	for want, change := range map[string]func(stored *imp.ValueType, leaves []Value){
		"no variant number 2":      func(_ *imp.ValueType, leaves []Value) { leaves[0].Data[0] = 2 },
		"its [1][2]u8 must be 2":   func(_ *imp.ValueType, leaves []Value) { leaves[1] = Value{prim.U8, []int64{2}, []byte{1, 2}} },
		"defines choice otherwise": func(stored *imp.ValueType, _ []Value) { stored.Variants[1].Name = "c" },
		`has type "other"`:         func(stored *imp.ValueType, _ []Value) { stored.Kind, stored.Text = imp.Record, "other" },
	} {
		stored, leaves := choice(), firstChoice(t)
		change(stored, leaves)
		if _, err := Restore(choice(), Store(stored, leaves)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	future := Store(choice(), firstChoice(t))
	future[len(storedMark)] = 9
	if _, err := Restore(choice(), future); err == nil || !strings.Contains(err.Error(), "version 9") {
		t.Errorf("got %v for an unknown version", err)
	}
}
