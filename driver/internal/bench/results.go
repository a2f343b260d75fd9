package bench

import (
	"encoding/json"
	"time"
)

// Results encode as JSON that the reference compiler's benchcmp reads. A dataset that
// failed has its error as a string:
//
//	{"sum.fut:total": {"datasets": {
//	  "big": {"runtimes": [412, 398], "bytes": {"device": 4096}},
//	  "bad": "Error: division by zero"}}}
type Results map[string]entryResults

type entryResults struct {
	Datasets map[string]Result `json:"datasets"`
}

// Result is the measurement of a dataset, unless Err is set.
type Result struct {
	Times     []time.Duration
	PeakBytes int64
	Profile   *Profile
	Err       error
}

// A Profile is what the reference compiler's `profile` reads of one further run.
type Profile struct {
	Report json.RawMessage `json:"profiling"`
	Log    string          `json:"stderr"`
}

// Title names an entry point of a program.
func Title(path, entry string) string {
	if entry == "main" {
		return path
	}
	return path + ":" + entry
}

// Add records a result under the Title of its entry point.
func (r Results) Add(title, dataset string, result Result) {
	if r[title].Datasets == nil {
		r[title] = entryResults{map[string]Result{}}
	}
	r[title].Datasets[dataset] = result
}

// MarshalJSON gives times in whole microseconds, as the format demands.
func (r Result) MarshalJSON() ([]byte, error) {
	if r.Err != nil {
		return json.Marshal(r.Err.Error())
	}
	runtimes := make([]int64, len(r.Times))
	for i, t := range r.Times {
		runtimes[i] = t.Round(time.Microsecond).Microseconds()
	}
	return json.Marshal(struct {
		Runtimes []int64          `json:"runtimes"`
		Bytes    map[string]int64 `json:"bytes"`
		*Profile
	}{runtimes, map[string]int64{"device": r.PeakBytes}, r.Profile})
}
