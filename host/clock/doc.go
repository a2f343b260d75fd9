// Package clock times calls that take microseconds. Go's own clock cannot on Windows, where it
// advances every 0.5 to 16 ms.
package clock

import "time"

// Since returns the time that has passed since Now gave start.
func Since(start time.Time) time.Duration { return Now().Sub(start) }
