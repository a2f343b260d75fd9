package script

import "testing"

func FuzzScript(f *testing.F) {
	f.Add(`let (n, xs) = $loaddata "a.in" -- comment` + "\n" + `let r = {a = [1, -2.5f32], b = empty([0]i32)} in f n r.a[0] (true, f32.inf)`)
	f.Fuzz(func(t *testing.T, text string) {
		if e, err := parse(text); e == nil && err == nil {
			t.Error("got neither an expression nor an error")
		}
	})
}
