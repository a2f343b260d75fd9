// Release builds futhgo's archives, and prints or makes the tags of its modules.
// `make release` runs it in the root of the checkout; CONTRIBUTING.md has the steps.
//
//	dist/futhgo-0.2.0-linux-amd64.tar.gz
//	dist/futhgo-0.2.0-windows-amd64-opencl.zip
//	dist/SHA256SUMS
//
// Vulkan needs cgo, so only the archive for the machine that builds it has both APIs, and libfuthgo.
// An archive depends on nothing but the commit and the compilers. check.sh tries a release
// as its users would get it.
package main
