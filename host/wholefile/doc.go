// Package wholefile writes files so that none is ever left half-written.
//
// A file is written beside its place under a hidden name, and renamed once it is whole.
// Of several, none is renamed until all are whole, and Ctrl-C takes effect only after
// that. So a full disk leaves what was there before.
//
// Two kinds of file cannot be replaced. A device or a pipe, such as /dev/stderr, is simply
// written to. An empty file may be a temporary one that its maker still has open, so it is
// filled where it is, and emptied again if that fails.
package wholefile
