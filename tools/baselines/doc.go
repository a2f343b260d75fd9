// Command baselines times futhgo's Vulkan beside the hand-written compute shaders in
// benchmarks/glsl, on one device, and prints a Markdown table. `make baselines` runs it, from the root of
// the repository, after `make build`; it needs glslangValidator.
//
// Each shader is built in several shapes, of which the fastest on this device stands for
// it. That shape and futhgo then take turns. Every result of either is checked against
// one computed here.
package main
