//go:build race

package contract

// RaceDetector makes a sync.Pool drop items at random, so allocations cannot be counted.
const RaceDetector = true
