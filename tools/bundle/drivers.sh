# shellcheck shell=sh disable=SC2154 # run.sh sets $scratch
# Sourced by run.sh, in the bundle's folder. It supplies what the machine lacks to reach its
# drivers, and prints what that was. It writes only under $scratch, and whatever is installed
# or chosen in the environment wins.

# Has the dynamic linker look for a library, without running any of its code.
findable() {
	LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=$1 /bin/sh 2>/dev/null </dev/null | grep -qF "$1 => /"
}

search_also() {
	export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$1"
}

# Reports whether a file in one of the folders names NVIDIA's driver.
registered() {
	grep -Rqs 'lib[A-Za-z_]*nvidia' "$@"
}

# Some container hosts mount the driver here, and tell neither the linker nor the loaders.
mounted=/usr/local/nvidia
[ ! -d $mounted/lib64 ] || search_also $mounted/lib64

mkdir "$scratch/lib"
for library in lib/*; do
	if [ -f "$library" ] && ! findable "${library#lib/}"; then
		cp "$library" "$scratch/lib"
		echo "using the bundle's ${library#lib/}"
	fi
done
search_also "$scratch/lib"

if findable libGLX_nvidia.so.0; then
	if [ -z "${VK_DRIVER_FILES-}${VK_ICD_FILENAMES-}" ] && ! registered /etc/vulkan/icd.d /usr/share/vulkan/icd.d /usr/local/share/vulkan/icd.d; then
		manifest=$mounted/share/vulkan/icd.d/nvidia_icd.json
		if [ ! -f $manifest ]; then
			manifest=$scratch/nvidia_icd.json
			echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libGLX_nvidia.so.0", "api_version": "1.3.0"}}' >"$manifest"
		fi
		# Older loaders know only the second name.
		export VK_DRIVER_FILES="$manifest" VK_ICD_FILENAMES="$manifest"
		echo "using NVIDIA's Vulkan driver through $manifest"
	fi
	# Without a display, that driver starts through EGL.
	if [ -z "${__EGL_VENDOR_LIBRARY_FILENAMES-}${__EGL_VENDOR_LIBRARY_DIRS-}" ] && ! registered /etc/glvnd/egl_vendor.d /usr/share/glvnd/egl_vendor.d; then
		manifest=$mounted/share/glvnd/egl_vendor.d/10_nvidia.json
		if [ ! -f $manifest ]; then
			manifest=$scratch/10_nvidia.json
			echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' >"$manifest"
		fi
		export __EGL_VENDOR_LIBRARY_FILENAMES="$manifest"
		echo "using NVIDIA's EGL driver through $manifest"
	fi
elif findable libcuda.so.1; then
	echo "NVIDIA's Vulkan driver is missing; a container gets it with NVIDIA_DRIVER_CAPABILITIES=all"
fi

if findable libnvidia-opencl.so.1 && [ -z "${OCL_ICD_VENDORS-}${OCL_ICD_FILENAMES-}" ] && ! registered /etc/OpenCL/vendors; then
	mkdir "$scratch/vendors"
	echo libnvidia-opencl.so.1 >"$scratch/vendors/nvidia.icd"
	# Some loaders add no slash of their own.
	export OCL_ICD_VENDORS="$scratch/vendors/"
	echo "using NVIDIA's OpenCL driver through $scratch/vendors/nvidia.icd"
fi
