//go:build !race

package contract

// RaceDetector reports whether this build has the race detector.
const RaceDetector = false
