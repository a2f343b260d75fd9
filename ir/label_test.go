package ir

import "testing"

func TestLabel(t *testing.T) {
	for name, want := range map[string]string{"main_1": "main", "main_2": "main_2", "sum_f32_1": "sum_f32", "f_2_1": "f_2_1", "f_1_sized": "f_1_sized"} {
		if got := (&Fun{Name: name}).Label(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
