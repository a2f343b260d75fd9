#!/bin/sh
# Installs the software drivers and validators that the tests and the demo use, where
# they are missing. On a system without apt it only says what they are. With the argument
# "vendors" it also installs the compilers of `make vendor-check`.
set -eu

packages='libvulkan1 mesa-vulkan-drivers vulkan-validationlayers spirv-tools glslang-tools
ocl-icd-libopencl1 pocl-opencl-icd oclgrind git'

if [ "${1-}" = vendors ]; then
	packages="$packages clang-15 rocm-device-libs libclc-15 spirv-cross"
	# Debian has NVIDIA's assembler only outside its main component.
	cuda=$(dirname "$0")/../.tools/cuda
	if ! command -v ptxas >/dev/null && [ ! -x "$cuda/bin/ptxas" ]; then
		micromamba create -q -y -p "$(realpath -m "$cuda")" -c conda-forge cuda-nvcc-tools ||
			echo "setup: NVIDIA's ptxas is missing; install micromamba and run this again, or put the CUDA toolkit on the PATH" >&2
	fi
fi

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
	cat >&2 <<-END
		setup: this is not Debian or Ubuntu, so nothing is installed. To run programs, futhgo needs a
		Vulkan 1.2 or OpenCL 1.2 driver. Its tests need the Vulkan loader, lavapipe (Mesa 25 or later),
		the Vulkan validation layer, spirv-val, glslang, the OpenCL loader, PoCL, Oclgrind and Git.
	END
	exit 0
fi

# Prints nothing for a package that is not installed.
version_of() {
	dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | head -n 1
}

missing=
for package in $packages; do
	[ -n "$(version_of "$package")" ] || missing="$missing $package"
done

# Debian 12's own lavapipe ends long loops early without a word, so futhgo refuses it.
backport=
if grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release &&
	dpkg --compare-versions "$(version_of mesa-vulkan-drivers)" lt 24; then
	backport=mesa-vulkan-drivers
fi

[ -n "$missing$backport" ] || exit 0
echo "setup: installing$missing${backport:+ (and $backport from bookworm-backports)}" >&2

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		echo "setup: this needs root, and there is no sudo; run $0 as root" >&2
		return 1
	fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
}

# Prints the address from which this machine takes a release's main component, if it does.
mirror_of() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
		sed -n "s/^$1 main //p" | head -n 1
}

if [ -n "$backport" ] && [ -z "$(mirror_of bookworm-backports)" ]; then
	mirror=$(mirror_of bookworm)
	if [ -z "$mirror" ]; then
		echo "setup: no apt source names bookworm; add bookworm-backports to the sources, and run this again" >&2
		exit 1
	fi
	echo "deb $mirror bookworm-backports main" | as_root tee /etc/apt/sources.list.d/futhgo-backports.list >/dev/null
fi

# An unrelated source that is broken should not stop us; a needed one fails the install.
apt_get update || echo "setup: not every apt source could be read" >&2
if [ -n "$backport" ]; then
	apt_get install -t bookworm-backports $backport
fi
# shellcheck disable=SC2086 # a list of words
apt_get install $missing
