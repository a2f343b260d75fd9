package command

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/futhgo/futhgo/driver/internal/bench"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/host/profile"
)

// A runLog is the log of `bench --profile`. It keeps only what the profiled run writes.
type runLog struct {
	// echo, if set, gets everything.
	echo io.Writer

	mutex sync.Mutex
	kept  *bytes.Buffer
}

func (l *runLog) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.kept != nil {
		l.kept.Write(line)
	}
	if l.echo != nil {
		return l.echo.Write(line)
	}
	return len(line), nil
}

func (l *runLog) keepIn(buffer *bytes.Buffer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.kept = buffer
}

// profile runs a dataset again, and waits around each launch to time it.
func (l *runLog) profile(m machine.Machine, dataset *tester.Dataset) (*bench.Profile, error) {
	var log bytes.Buffer
	outcome, err := dataset.Run(m, machine.Plan{Profile: true, Again: func(time.Duration) bool {
		l.keepIn(&log) // the profiled run is next
		return false
	}})
	if l.keepIn(nil); err != nil {
		return nil, err
	}
	kernels := profile.Profile{Enabled: true}
	kernels.Record(outcome.Counters)
	report, err := kernels.Report()
	return &bench.Profile{Report: []byte(report), Log: log.String()}, err
}
