// Package check tells whether code keeps the rules of the imperative IR, so that a broken
// invariant is blamed on the step that broke it and not on a driver. [Program] is for the
// output of lowering, and [Specialised] for what a backend is given.
//
// It checks scopes, types, memory spaces, which nodes may appear in host and device code,
// and that calls and launches fit what they start. What depends on values is beyond it:
// bounds, races, and whether all threads reach a barrier.
package check
