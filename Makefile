MODULES = $(shell go list -m -f '{{.Dir}}')

LINT_VERSION := v2.12.2
LINT := $(CURDIR)/.tools/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build c-runtime demo test strict vendor-check fuzz bench baselines gpu-bundle release release-check goldens api-diff lint generate memory-table tidy setup

# The tag leaves out urfave/cli's Markdown renderer, which would be initialised at every start.
build:
	go build -tags urfave_cli_no_docs -o bin/futhgo ./driver/cmd/futhgo

# What C libraries link with; see docs/c.md. Go also writes a header, which nothing needs.
c-runtime:
	go build -buildmode=c-shared -o bin/libfuthgo.$(if $(filter darwin,$(shell go env GOOS)),dylib,so) ./driver/cmd/libfuthgo
	@rm -f bin/libfuthgo.h

# Without drivers the demo still runs, in the interpreter.
demo: build
	-@tools/setup.sh
	@go run ./tools/demo

test: setup
	go test -timeout 20m work

# The tests on devices that forgive less, in all modes or in MODES; see CONTRIBUTING.md.
strict: setup build
	@tools/strict.sh $(MODES)

# Compiles every kernel with the compilers of AMD's, NVIDIA's and Apple's GPUs; see CONTRIBUTING.md.
PROGRAMS ?= driver/testdata/programs examples benchmarks
vendor-check:
	@tools/setup.sh vendors
	@PATH="$$PATH:$(CURDIR)/.tools/cuda/bin" go run ./driver/internal/cmd/vendorcheck $(VENDORFLAGS) $(PROGRAMS)

# Runs each fuzz target for FUZZTIME.
FUZZTIME ?= 30s
fuzz: setup
	@tools/fuzz.sh $(FUZZTIME) $(FUZZFLAGS)

# golangci-lint takes neither ./... nor work across modules, so each is named.
lint: $(LINT)
	go vet work
	go run ./tools/switches work
	$(LINT) run --allow-parallel-runners $(addsuffix /...,$(MODULES))

$(LINT):
	GOBIN=$(dir $@) GOWORK=off go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

generate:
	go run ./irgen/cmd/irgen
	go run ./tools/mathgen

# The reference compiler's column needs $FUTHARK to name it.
memory-table: build
	@go run ./tools/memorytable

# The reference compiler runs too if $FUTHARK names it. docs/performance.md has the method.
bench: build
	@go run ./tools/bench $(BENCHFLAGS)
	@if command -v glslangValidator >/dev/null; then go run ./tools/baselines $(BASELINEFLAGS); fi

# Our Vulkan beside hand-written GLSL.
baselines: build
	@go run ./tools/baselines $(BASELINEFLAGS)

# A folder for a GPU machine that has no Go and no network; see docs/performance.md.
gpu-bundle: build
	@tools/bundle/pack.sh $(FOLDERS)

# Archives and checksums in dist/, and the tags of the modules; see CONTRIBUTING.md.
release:
	@go run ./tools/release $(RELEASEFLAGS)

# Installs the present commit in each way that users do, and runs it on both APIs.
release-check: setup
	@tools/release/check.sh

# What this version stores, for later ones to run; see CONTRIBUTING.md.
goldens: setup
	go -C driver test -run '^TestTheNextRelease$$' -goldens

# Fails if a program that was written against the commit BASE could break.
api-diff:
	@go run ./tools/apidiff $(BASE)

tidy:
	tools/tidy.sh

setup:
	@tools/setup.sh
