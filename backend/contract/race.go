//go:build race

package contract

// raceDetector makes a sync.Pool drop items at random, so allocations cannot be counted.
const raceDetector = true
