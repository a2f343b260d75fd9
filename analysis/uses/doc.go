// Package uses finds where names are defined and used: how often, by what last, where
// an array is next overwritten, and what a value needs. A certificate or a size in a
// type is a use like any other. Package lastuse does the like for memory blocks.
package uses
