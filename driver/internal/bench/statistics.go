package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Summary is a mean and its 95% confidence interval, in microseconds.
type Summary struct{ Mean, Low, High float64 }

// Summarise finds the interval by the percentile bootstrap, as times are skewed and
// not normal. The same times, of which there must be one, give the same interval.
func Summarise(times []time.Duration) Summary {
	const resamples = 1000
	source := rand.New(rand.NewPCG(0, 0))
	means := make([]float64, resamples)
	for i := range means {
		var total time.Duration
		for range times {
			total += times[source.IntN(len(times))]
		}
		means[i] = float64(total) / float64(len(times))
	}
	slices.Sort(means)
	const tail, microsecond = resamples / 40, float64(time.Microsecond)
	return Summary{mean(times) / microsecond, means[tail] / microsecond, means[resamples-1-tail] / microsecond}
}

func mean(times []time.Duration) float64 {
	var total time.Duration
	for _, t := range times {
		total += t
	}
	return float64(total) / float64(len(times))
}

// relativeError returns the standard error of the mean, as a share of it. Times that
// drift are correlated with their neighbours, and so count as fewer.
func relativeError(times []time.Duration) float64 {
	// Times that are all zero agree only because the clock is too coarse.
	if len(times) < 2 || mean(times) == 0 {
		return math.Inf(1)
	}
	centre, count := mean(times), float64(len(times))
	var squares, products, previous float64
	for _, t := range times {
		deviation := float64(t) - centre
		squares, products, previous = squares+deviation*deviation, products+deviation*previous, deviation
	}
	if squares == 0 {
		return 0
	}
	correlation := max(products/squares, 0)
	independent := max(count*(1-correlation)/(1+correlation), 1)
	return math.Sqrt(squares/(count-1)/independent) / centre
}
