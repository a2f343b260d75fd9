// Package effects says what a statement does besides yielding its values.
package effects
