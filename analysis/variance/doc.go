// Package variance says how values differ between the points of a parallel construct.
package variance
