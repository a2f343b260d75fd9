#!/bin/sh
# Tests and measures futhgo on this machine's GPU. It runs in the folder that `make gpu-bundle` makes.
set -u

usage() {
	cat <<'END'
usage: run.sh -o FOLDER [FLAG...] [STEP...]

Lists the devices, and runs the steps, or all if none is named. A step is also selected by
its first parts: `contract programs/vulkan bench/scan`. The status is 1 if any failed.

  -o FOLDER         where logs and tables go; they are added to those of earlier runs
  -set SET          the benchmarks' inputs: tiny, cpu or gpu (default gpu)
  -device TEXT      a part of the device's name, for programs and benchmarks
  -limit SECONDS    ends a test step, or one turn of a benchmark (default 540)
  -rounds N         how often the builds of a benchmark take turns (default 3)
  -runs N           the timed runs in one turn (default 5)
  -list             prints the selected steps, and runs nothing
END
}

misuse() {
	echo "run.sh: $*" >&2
	exit 2
}

out='' inputs=gpu device='' limit=540 rounds=3 runs=5 list=false selectors=''
while [ $# -gt 0 ]; do
	case $1 in
	-o | -set | -device | -limit | -rounds | -runs)
		[ $# -ge 2 ] || misuse "$1 needs a value"
		case $1 in
		-o) out=$2 ;;
		-set) inputs=$2 ;;
		-device) device=$2 ;;
		-limit) limit=$2 ;;
		-rounds) rounds=$2 ;;
		-runs) runs=$2 ;;
		esac
		shift
		;;
	-list) list=true ;;
	-h | -help | --help) usage && exit ;;
	-*) misuse "there is no flag $1; see -help" ;;
	*) selectors="$selectors $1" ;;
	esac
	shift
done
case $inputs in tiny | cpu | gpu) ;; *) misuse "-set takes tiny, cpu or gpu, not '$inputs'" ;; esac
for number in "$limit" "$rounds" "$runs"; do
	case $number in '' | 0* | *[!0-9]*) misuse "-limit, -rounds and -runs take a positive number, not '$number'" ;; esac
done
$list || [ -n "$out" ] || misuse "name a folder for the results with -o; see -help"
case $out in /*) ;; *) out=$PWD/$out ;; esac

cd -- "$(dirname -- "$0")" || exit 2
[ -x bin/futhgo ] || misuse "$PWD/bin/futhgo is missing or not executable; run the run.sh that 'make gpu-bundle' puts in gpu-bundle/"

# Times mean nothing where results are wrong, so the tests come first.
all='devices contract/vulkan contract/opencl'
for api in vulkan opencl; do
	all="$all programs/$api/outer programs/$api/intra programs/$api/flat"
done
for path in benchmarks/*.fut; do
	all="$all bench/$(basename "$path" .fut)"
done
set -f

# selects SELECTORS STEPS reports whether any of the first names any of the second.
selects() {
	for prefix in $1; do
		for candidate in $2; do
			case $candidate/ in "${prefix%/}"/*) return 0 ;; esac
		done
	done
	return 1
}

for selector in $selectors; do
	selects "$selector" "$all" || misuse "there is no step $selector; see -list"
done
set +f
steps=
for step in $all; do
	if [ -z "$selectors" ] || selects "devices $selectors" "$step"; then
		steps="$steps $step"
	fi
done
if $list; then
	# shellcheck disable=SC2086 # a list of words
	printf '%s\n' $steps
	exit
fi

mkdir -p "$out" && touch "$out/summary.txt" || exit 2
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

say() { echo "$*" | tee -a "$out/summary.txt"; }

heading="futhgo $(cat VERSION), $(date -u '+%Y-%m-%d %H:%M:%S UTC')"
say "== $heading"
# shellcheck source=tools/bundle/drivers.sh
. ./drivers.sh >"$scratch/supplied"
tee -a "$out/summary.txt" <"$scratch/supplied"
# Vulkan's contract test looks for spirv-val, and by default wants the validation layer.
export PATH="$PATH:$PWD/bin" FUTHGO_VULKAN_VALIDATE="${FUTHGO_VULKAN_VALIDATE:-0}"

failures=0

# attempt STEP COMMAND... adds the command's output to the log of the step's first part.
# There are few files, so that they are easy to fetch from a remote machine.
attempt() {
	name=$1 log=$out/${1%%/*}.log start=$(date +%s)
	shift
	echo "== $name, $heading" >>"$log"
	"$@" >>"$log" 2>&1 </dev/null
	status=$?
	took="$(($(date +%s) - start)) s"
	case $status in
	0) say "ok      $name ($took)" ;;
	124) say "FAILED  $name (stopped at the limit, after $took; see $log)" ;;
	*) say "FAILED  $name (status $status, after $took; see $log)" ;;
	esac
	[ $status = 0 ] || failures=$((failures + 1))
}

# With --foreground, an interrupt from the terminal reaches the command.
limited() { timeout --foreground --kill-after=10 "$limit" "$@"; }

list_devices() {
	uname -srm
	grep -s -m 1 'model name' /proc/cpuinfo
	! command -v nvidia-smi >/dev/null || limited nvidia-smi
	limited bin/futhgo devices >"$scratch/devices"
	listed=$?
	cat "$scratch/devices"
	[ $listed = 0 ] || return $listed
	grep -q '^vulkan #' "$scratch/devices" && grep -q '^opencl #' "$scratch/devices"
}

# futhgo takes a software driver where it finds no GPU, which must not pass for a GPU's result.
summarise_devices() {
	awk '
		/^[a-z]+( #[0-9]+)?: / { api = $1; isGPU = 0; print }
		/^  driver: .* on a GPU$/ { isGPU = 1; gpu[api]++ }
		/^  unusable: / { gpu[api] -= isGPU; print }
		END {
			if (!gpu["vulkan"]) print "WARNING vulkan has no usable GPU"
			if (!gpu["opencl"]) print "WARNING opencl has no usable GPU"
		}' "$scratch/devices" | tee -a "$out/summary.txt"
}

benchmark() {
	echo "<!-- $heading -->" >>"$out/bench.md"
	bin/bench -set "$inputs" -device "$device" -rounds "$rounds" -runs "$runs" -timeout "${limit}s" "$@" >>"$out/bench.md"
}

benchmarks=
for step in $steps; do
	rest=${step#*/}
	case $step in
	devices)
		attempt devices list_devices
		summarise_devices
		;;
	contract/*) attempt "$step" limited "bin/$rest.test" -test.v -test.run '^TestContract' ;;
	programs/*) attempt "$step" limited bin/futhgo test --backend "${rest%/*}" --prefer "${rest#*/}" ${device:+--device "$device"} programs examples benchmarks ;;
	bench/*) benchmarks="$benchmarks $rest" ;;
	esac
done
# The benchmarks share one run of the tool, and so one table. It too carries on after a failure.
# shellcheck disable=SC2086 # a list of words
[ -z "$benchmarks" ] || attempt bench benchmark $benchmarks

say "failed steps: $failures; the results are in $out"
[ $failures = 0 ]
