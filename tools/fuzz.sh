#!/bin/sh
# Usage: tools/fuzz.sh TIME [FLAGS OF go test]
# Runs every fuzz target in the tree for TIME, one after the other, since `go test -fuzz` takes
# only one. An input that fails is left in its package's testdata/fuzz, where it is a test.
set -eu
cd "$(dirname "$0")/.."
time=$1
shift
# An allocation of gigabytes then fails, even if its pages are never touched.
# shellcheck disable=SC3045 # dash, bash and BusyBox all have -d
ulimit -d 4000000 || true
status=0
for found in $(grep -r -o --include='*_test.go' '^func Fuzz[A-Za-z]*' . | sed 's/:func /:/' | sort); do
	target=${found##*:}
	echo "== $target in $(dirname "${found%:*}")"
	go test "$(dirname "${found%:*}")" -run '^$' -fuzz "^$target\$" -fuzztime "$time" -fuzzminimizetime 100x "$@" || status=1
done
exit $status
