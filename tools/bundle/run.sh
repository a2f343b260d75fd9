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
  -limit SECONDS    ends a step (default 520)
  -budget SECONDS   ends them all (default 1180)
  -rounds N         how often the builds of a benchmark take turns (default 1)
  -runs N           the timed runs in one turn (default 5)
  -list             prints the selected steps, and runs nothing
END
}

misuse() {
	echo "run.sh: $*" >&2
	exit 2
}

out='' inputs=gpu device='' limit=520 budget=1180 rounds=1 runs=5 list=false selectors=''
while [ $# -gt 0 ]; do
	case $1 in
	-o | -set | -device | -limit | -budget | -rounds | -runs)
		[ $# -ge 2 ] || misuse "$1 needs a value"
		case $1 in
		-o) out=$2 ;;
		-set) inputs=$2 ;;
		-device) device=$2 ;;
		-limit) limit=$2 ;;
		-budget) budget=$2 ;;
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
for number in "$limit" "$budget" "$rounds" "$runs"; do
	case $number in '' | 0* | *[!0-9]*) misuse "-limit, -budget, -rounds and -runs take a positive number, not '$number'" ;; esac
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
for path in $(grep -ls '^--.*input' benchmarks/*.fut more/*/*.fut); do
	path=${path#*/}
	all="$all bench/${path%.fut}"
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
cuda=${CUDA_HOME:-/usr/local/cuda}
[ ! -d "$cuda/bin" ] || PATH=$PATH:$cuda/bin
[ ! -x peer.sh ] || export FUTHARK="${FUTHARK:-$PWD/peer.sh}"

failures=0 apis='' deadline=$(($(date +%s) + budget))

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
limited() { timeout --foreground --kill-after=10 "$allowed" "$@"; }

list_devices() {
	uname -srm
	grep -s -m 1 'model name' /proc/cpuinfo
	! command -v nvidia-smi >/dev/null || limited nvidia-smi
	limited bin/futhgo devices >"$scratch/devices"
	cat "$scratch/devices"
	for api in vulkan opencl; do
		! grep -q "^$api #" "$scratch/devices" || apis="${apis:+$apis }$api"
	done
	[ -n "$apis" ]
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

# Each benchmark prints the table of all so far, so the last one is the one to keep.
benchmark() {
	builds=$(echo "$apis" | tr ' ' ,)
	case $apis in *opencl*) builds=$builds,peer-opencl ;; esac
	! findable libcuda.so.1 || builds=$builds,peer-cuda
	! command -v nvcc >/dev/null || builds=$builds,library
	folder=benchmarks
	case $1 in */*) folder=more/${1%/*} ;; esac
	limited bin/bench -folder "$folder" -tables run -builds "$builds" -set "$inputs" -device "$device" -rounds "$rounds" -runs "$runs" \
		-cache "$scratch/peer" -record "$out/times.json" "${1##*/}" >"$scratch/table"
	timed=$?
	[ ! -s "$scratch/table" ] || { echo "<!-- $heading -->" && cat "$scratch/table"; } >"$out/bench.md"
	return $timed
}

# needs API STEP reports whether the API has a device, and says so if it has none.
needs() {
	case " $apis " in *" $1 "*) return 0 ;; esac
	say "skipped $2 (there is no $1 device)"
	return 1
}

for step in $steps; do
	rest=${step#*/}
	left=$((deadline - $(date +%s)))
	if [ "$left" -le 0 ]; then
		say "FAILED  $step (not started, since the $budget s are up)"
		failures=$((failures + 1))
		continue
	fi
	allowed=$((left < limit ? left : limit))
	case $step in
	devices)
		attempt devices list_devices
		summarise_devices
		;;
	contract/*) needs "$rest" "$step" && attempt "$step" limited "bin/$rest.test" -test.v -test.run '^TestContract' ;;
	programs/*)
		needs "${rest%/*}" "$step" &&
			attempt "$step" limited bin/futhgo test --backend "${rest%/*}" --prefer "${rest#*/}" ${device:+--device "$device"} programs examples benchmarks
		;;
	bench/*) [ -z "$apis" ] || attempt "$step" benchmark "$rest" ;;
	esac
done

say "failed steps: $failures; the results are in $out"
case $steps in *bench/*) sed '/^Launches, waits/,$d' "$out/bench.md" 2>/dev/null ;; esac
[ $failures = 0 ]
