// Package text holds what the text forms of both IRs share: punctuation, layout,
// names and leaves. The generated printers and parsers are built on it.
//
// A struct is "kind{field: value, ...}" and a list "[a, b]". A name is its hint
// and number, as in xs_3, and a global has an @ before that. In text written by
// hand a local may leave out the number. "--" starts a comment.
package text
