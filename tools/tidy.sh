#!/bin/sh
# Runs `go mod tidy` in every module. The modules require each other at a version that
# may not be tagged yet, and `go install` refuses a go.mod with replace lines, so each is
# tidied through a copy that has them.
set -eu
cd "$(dirname "$0")/.."

modules=$(go list -m -f '{{.Path}}={{.Dir}}')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GOWORK=off

# Calls `go mod edit` on the copy for each module, with its path and folder in the flag.
edit_each() {
	echo "$modules" | while IFS='=' read -r path folder; do
		go mod edit "$("$1" "$path" "$folder")" "$scratch/go.mod"
	done
}
replace() { echo "-replace=$1=$2"; }
drop_replace() { echo "-dropreplace=$1"; }

echo "$modules" | cut -d= -f2- | while read -r module; do
	cp "$module/go.mod" "$scratch/go.mod"
	rm -f "$scratch/go.sum"
	[ ! -f "$module/go.sum" ] || cp "$module/go.sum" "$scratch/go.sum"
	edit_each replace
	go -C "$module" mod tidy -modfile="$scratch/go.mod"
	edit_each drop_replace
	cp "$scratch/go.mod" "$module/go.mod"
	[ ! -s "$scratch/go.sum" ] || cp "$scratch/go.sum" "$module/go.sum"
done
