#!/bin/sh
# Tries the present commit as a release: the archive, `go install` and a module that uses
# `go get` each run a program on each backend, outside the checkout. The tags are made in a
# clone, and Go fetches from that into a module cache of its own, so nothing is left behind.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

step() { echo "release-check: $*"; }

# expect WANTED COMMAND...
expect() {
	wanted=$1
	shift
	got=$("$@")
	[ "$got" = "$wanted" ] || { step "$* printed '$got', not '$wanted'" >&2; exit 1; }
}

# Runs a program from source, and then as an executable that has nothing on its PATH.
try() {
	echo 'def main (xs: []i32) = i32.sum (map (* 2) xs)' >sum.fut
	"$1" compile sum.fut
	for api in vulkan opencl go; do
		echo '[1, 2, 3]' | expect 12i32 "$1" run --backend $api sum.fut
		echo '[1, 2, 3]' | expect 12i32 env PATH=/nowhere ./sum --backend $api
	done
}

step "the archive"
git clone -q --no-tags "$checkout" "$scratch/clone"
# Until a version is released it has no goldens, so the trial makes its own.
if [ ! -d "$scratch/clone/driver/testdata/released/$(go -C "$scratch/clone" run ./driver/cmd/futhgo --version | cut -d' ' -f3)" ]; then
	make -s -C "$scratch/clone" goldens >&2
	git -C "$scratch/clone" add driver/testdata/released
	git -C "$scratch/clone" -c user.name=release-check -c user.email=release-check@example.com -c commit.gpgsign=false commit -qm 'Keep the goldens'
fi
go -C "$scratch/clone" run ./tools/release -platforms native -tag -o "$scratch/dist" >/dev/null
version=$(git -C "$scratch/clone" tag -l 'v*')
cd "$scratch/dist"
if command -v sha256sum >/dev/null; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi
tar -xzf futhgo-*.tar.gz
try "$PWD"/futhgo-*/bin/futhgo
unpacked=$(echo "$PWD"/futhgo-*/)
cp -R "$scratch/clone/driver/testdata/c" "$scratch/c"
cd "$scratch/c"
"$unpacked/bin/futhgo" compile --c-library prog.fut
cc values.c prog.c -L"$unpacked/lib" -lfuthgo -Wl,-rpath,"$unpacked/lib"
for api in vulkan opencl; do
	expect ok ./a.out $api
done

# Other projects' modules come from the usual cache if they are there.
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GOMODCACHE="$scratch/modules" GOBIN="$scratch/bin" GOWORK=off GOPRIVATE=github.com/futhgo
export GIT_CONFIG_GLOBAL="$scratch/gitconfig" GIT_ALLOW_PROTOCOL=file
git config --global "url.file://$scratch/clone.insteadOf" https://github.com/futhgo/futhgo

step "go install"
mkdir "$scratch/installed"
cd "$scratch/installed"
go install "github.com/futhgo/futhgo/driver/cmd/futhgo@$version"
try "$GOBIN/futhgo"

step "go get"
cp -R "$scratch/clone/driver/testdata/consumer" "$scratch/consumer"
cd "$scratch/consumer"
go mod init example.com/consumer 2>/dev/null
go get "github.com/futhgo/futhgo/driver@$version"
PATH=$GOBIN:$PATH go generate
go mod tidy
go build
for api in vulkan opencl go; do
	expect "$(echo $api && cat want.txt)" ./consumer $api
done
step "$version can be released"
