#!/bin/sh
# Makes gpu-bundle/, which tests and measures futhgo on a machine that has no Go and no
# network. `make gpu-bundle` runs this after it has built bin/futhgo. The arguments are further
# folders of programs, each of which must hold all that they import and read.
set -eu
cd "$(dirname "$0")/../.."

bundle=gpu-bundle
limit=60000000

fail() {
	echo "gpu-bundle: $*" >&2
	exit 1
}

[ "$(uname -s)" = Linux ] || fail "it can be made on Linux only, since it takes this machine's loaders"
validator=$(command -v spirv-val) || fail "spirv-val is not installed; run make setup"

# A bundle that is unfinished or too large must not be left where it could be shipped.
rm -rf $bundle
trap 'rm -rf $bundle' EXIT
trap 'exit 130' HUP INT TERM
mkdir -p $bundle/bin $bundle/lib

# Copies a library and those that it needs, apart from glibc's, which fit only their own linker.
take() {
	path=$(PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name && $2 ~ /64/ { print $NF; exit }')
	[ -n "$path" ] || return 1
	ldd "$path" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|rt)\.so/ { print $3 }' | xargs cp -L -t $bundle/lib "$path"
}

for loader in libvulkan.so.1 libOpenCL.so.1; do
	take $loader || fail "$loader is not installed; run make setup"
done
# NVIDIA's Vulkan driver needs these even without a display, and containers seldom have them.
for library in libEGL.so.1 libXext.so.6; do
	take $library || echo "gpu-bundle: warning: without $library (Debian, Ubuntu: libegl1, libxext6), Vulkan may find no GPU in a bare NVIDIA container" >&2
done

go build -ldflags=-s -o $bundle/bin/bench ./tools/bench
for api in vulkan opencl; do
	go test -c -vet=off -ldflags=-s -o $bundle/bin/$api.test ./backend/$api
done
cp bin/futhgo "$validator" $bundle/bin
strip $bundle/bin/futhgo
cp -R benchmarks examples driver/testdata/programs LICENSE tools/bundle/run.sh tools/bundle/drivers.sh $bundle
cp tools/bundle/copy.fut $bundle/benchmarks
for folder in "$@"; do
	[ -d "$folder" ] || fail "$folder is not a folder"
	mkdir -p $bundle/more
	cp -RL "$folder" "$bundle/more/$(basename "$folder")"
done

# The C of the reference compiler's programs. With CC=true it stops before it would need CUDA.
if [ -n "${FUTHARK-}" ]; then
	headers=/usr/include/CL
	[ -d $headers ] || fail "the reference compiler's programs need $headers (Debian, Ubuntu: opencl-headers)"
	mkdir -p $bundle/peer/include
	cp -RL $headers $bundle/peer/include
	cp tools/bundle/peer.sh $bundle
	"$FUTHARK" --version >$bundle/peer/VERSION
	# shellcheck disable=SC2016 # the inner shell expands these
	(cd $bundle && grep -ls '^--.*input' benchmarks/*.fut more/*/*.fut || true) | FUTHARK=$(realpath "$(command -v "$FUTHARK")") xargs -P "$(nproc)" -I {} sh -c '
		cd "$0" && mkdir -p "peer/$(dirname "$1")"
		for backend in cuda opencl; do
			CC=true "$FUTHARK" $backend -w "$1" -o "peer/${1%.fut}-$backend" && gzip "peer/${1%.fut}-$backend.c" ||
				echo "gpu-bundle: warning: the reference compiler makes no $backend program of $1" >&2
		done' $bundle {}
fi
git describe --always --dirty >$bundle/VERSION 2>/dev/null || echo unknown >$bundle/VERSION

size=$(du -sb $bundle | cut -f 1)
[ "$size" -lt $limit ] || fail "it takes $size bytes, and must stay under $limit"
trap - EXIT
echo "gpu-bundle: $((size / 1000000)) MB; copy the folder to the GPU machine, and run $bundle/run.sh -o FOLDER there"
