#!/bin/sh
# Usage: tools/strict.sh [MODE...]
# Runs the backends' contract and the test programs on devices that forgive less than the
# software drivers do; see CONTRIBUTING.md. Without a mode it runs all but race-all.
# $APIS and $PROGRAMS narrow it, and $STRATEGIES, to "own" or "gpu".
set -eu
cd "$(dirname "$0")/.."

modes='validate minimal staging no-subgroups no-f64 no-i8 no-i16 no-atomics64 no-float-atomics no-shared-layout gc race'
: "${APIS:=vulkan opencl}" "${STRATEGIES:=own gpu}" "${PROGRAMS:=driver/testdata/programs driver/testdata/subgroups.fut}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
failed=0
export FUTHGO_VULKAN_VALIDATE=1

# report LABEL COMMAND... shows the output of a command that fails.
report() {
	label=$1 start=$(date +%s)
	shift
	if "$@" >"$scratch/log" 2>&1; then
		echo "ok    $label ($(($(date +%s) - start)) s) $(grep 'cases:' "$scratch/log" || true)"
	else
		failed=$((failed + 1))
		echo "FAIL  $label"
		sed 's/^/      /' "$scratch/log"
	fi
}

# programs API SETTING... runs the programs under a preference for each kind of kernel.
programs() {
	api=$1
	shift
	for strategies in $STRATEGIES; do
		# A minimal Vulkan device is a GPU anyway.
		[ "$mode $api $strategies $STRATEGIES" != 'minimal vulkan own own gpu' ] || continue
		for prefer in flat intra; do
			# shellcheck disable=SC2086 # a list of words
			report "$mode: $api, $strategies strategies, --prefer $prefer" env FUTHGO_STRATEGIES="${strategies#own}" "$@" \
				bin/futhgo test --no-terminal --backend "$api" --prefer $prefer $paths
		done
	done
}

# on API SETTING... runs the contract and the programs.
on() {
	case " $APIS " in *" $1 "*) ;; *) return ;; esac
	api=$1
	shift
	report "$mode: $api, contract" env "$@" go test -count 1 -run '^TestContract$' "./backend/$api"
	programs "$api" "$@"
}

on_both() {
	on vulkan "$@"
	on opencl "$@"
}

# The passes run in parallel when a program has several functions, and so do the programs of a test.
race() {
	report "race: backends, host and driver/futhark" go test -race -timeout 60m \
		./backend/... ./backend/vulkan/... ./backend/opencl/... ./backend/golang/... ./host/... ./driver/futhark
	report "race: build" go build -race -o "$scratch/futhgo" ./driver/cmd/futhgo
	report "race: passes" "$scratch/futhgo" test -C --backend vulkan --verify -j 8 applications driver/testdata/programs/calls driver/testdata/programs/nesting
}

# shellcheck disable=SC2086 # a list of words
[ $# -gt 0 ] || set -- $modes
for mode; do
	case " $modes race-all " in
	*" $mode "*) ;;
	*) echo "strict: there is no mode $mode, only $modes race-all" >&2 && exit 2 ;;
	esac
done
for mode; do
	paths=$PROGRAMS
	case $mode in
	validate) on vulkan ;;
	minimal)
		on vulkan FUTHGO_VULKAN_MINIMAL=1
		on opencl FUTHGO_WITHOUT=large-groups,atomics64,float-atomics FUTHGO_SUBGROUPS=0
		;;
	staging) on vulkan FUTHGO_VULKAN_STAGING=1 ;;
	no-subgroups) on_both FUTHGO_SUBGROUPS=0 ;;
	no-f64)
		# shellcheck disable=SC2086 # a list of words
		paths=$(grep -rL --include='*.fut' f64 $PROGRAMS | sort)
		on_both FUTHGO_WITHOUT=f64
		;;
	no-i8 | no-i16 | no-shared-layout) on vulkan FUTHGO_WITHOUT="${mode#no-}" ;;
	no-atomics64 | no-float-atomics) on_both FUTHGO_WITHOUT="${mode#no-}" ;;
	gc) on_both GOGC=1 ;;
	race) race ;;
	race-all) report "race-all" go test -race -timeout 120m work ;;
	esac
done
[ $failed = 0 ] || { echo "strict: $failed runs failed" >&2 && exit 1; }
