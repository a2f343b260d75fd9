// Package cost estimates what running code takes.
package cost
