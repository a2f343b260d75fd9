//go:build !windows

package clock

import "time"

// Now returns a time that is only for subtracting from a later one.
func Now() time.Time { return time.Now() }
