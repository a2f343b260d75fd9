package hunt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/host"
)

// bound is a promise for one program that is stronger than the general one. Its source has a line such as
//
//	-- grows: memory n
//	-- grows: launches 1 preferring intra
type bound struct {
	measure string
	power   int
	// prefer is empty for all preferences.
	prefer string
}

var boundLine = regexp.MustCompile(`^-- grows: (\w+) (1|n|n\^(\d))(?: preferring (outer|intra|flat|nothing))?\s*$`)

func parseBounds(text string) (bounds []bound, err error) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "-- grows:") {
			continue
		}
		match := boundLine.FindStringSubmatch(line)
		if match == nil || !slices.ContainsFunc(measures, func(m measure) bool { return m.name == match[1] }) {
			return nil, fmt.Errorf("%q is not `-- grows: operations|traffic|memory|launches 1|n|n^K [preferring outer|intra|flat|nothing]`", line)
		}
		b := bound{measure: match[1], prefer: match[4]}
		if b.power, err = strconv.Atoi(match[3]); err != nil && match[2] == "n" {
			b.power = 1
		}
		bounds = append(bounds, b)
	}
	return bounds, nil
}

func (b bound) holdsFor(m measure, prefer host.Preference) bool {
	return b.measure == m.name && (b.prefer == "" || b.prefer == spoken(prefer))
}

func (b bound) at(size int64) int64 {
	allowed := int64(1)
	for range b.power {
		allowed *= size
	}
	return allowed
}
