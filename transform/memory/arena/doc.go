// Package arena gathers the shared blocks of each group kernel into one arena,
// whose layout the host computes when it knows the sizes.
//
//	need = sharedNeed "k"
//	if need <= limit { segMap group "k" { a = alloc n; ...; b = alloc m; ... } }
//
// becomes
//
//	bytes, unmerged, floor, x, y = arena parts [n, m] live [{0, 1}]
//	need = bytes
//	if need <= limit { segMap group "k" room bytes { a = carve x n; b = carve y m; ... } }
//
// So the guard of a version asks about the very bytes that its launch takes. All
// parts count as live at once until package merge says otherwise.
package arena
