// Package bench is the statistics of `futhgo bench`. It runs nothing itself.
//
// A [Sampler] is told the time of each run and says when there have been enough.
// [Summarise] gives their mean and its confidence interval, and [Results] holds them
// in the reference compiler's JSON format.
package bench
