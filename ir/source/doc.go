// Package source holds positions in Futhark source, with the chain of calls that led
// to them, and what its readers share: the decoding of saved text and of strings.
package source
