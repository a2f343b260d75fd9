// Package wholefile writes files so that none is ever left half-written, and none
// replaces a source or an input.
//
// A file is written beside its place under a hidden name, and renamed once it is whole.
// Of several, none is renamed until all are whole, and Ctrl-C takes effect only after
// that. So a full disk leaves what was there before. A new folder is renamed as one.
//
// Two kinds of file cannot be replaced. A device or a pipe, such as /dev/stderr, is simply
// written to. An empty file may be a temporary one that its maker still has open, so it is
// filled where it is, and emptied again if that fails.
//
// Every write is refused if its path, or a link on the way, is named as a source is, or if
// the file is standard input, the running executable, or one that was given to [Protect] or
// [ReadInput]. Those are known by their identity, so another path to them is refused too.
package wholefile
