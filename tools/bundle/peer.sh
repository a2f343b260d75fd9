#!/bin/sh
# Stands in for the reference compiler on the GPU machine. It takes `BACKEND PROGRAM -o OUT`, and
# compiles the C that the reference compiler made of that program when the bundle was packed.
set -eu
peer=$(dirname -- "$0")/peer

if [ "$1" = --version ]; then
	exec cat "$peer/VERSION"
fi
packed=$peer/${2%.fut}-$1.c.gz
[ -f "$packed" ] || { echo "the reference compiler made no $1 program of $2" >&2 && exit 1; }
gzip -dc "$packed" >"$4.c"
# Its host code only queues kernels, so -O1 costs nothing and saves seconds.
if [ "$1" = opencl ]; then
	exec "${CC:-cc}" -O1 -std=gnu99 -I"$peer/include" "$4.c" -o "$4" -L"$peer/../lib" -l:libOpenCL.so.1 -lm -lpthread
fi
cuda=${CUDA_HOME:-/usr/local/cuda}
exec "${CC:-cc}" -O1 -std=gnu99 -I"$cuda/include" "$4.c" -o "$4" -L"$cuda/lib64" -L"$cuda/lib64/stubs" -Wl,-rpath,"$cuda/lib64" \
	-lcuda -lcudart -lnvrtc -lm -lpthread
