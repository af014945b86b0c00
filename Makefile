# Each target installs the Debian packages that it lacks, and says so first.

BUILD_PACKAGES := g++ pkg-config libopencv-dev libtesseract-dev tesseract-ocr-eng
TEST_PACKAGES := $(BUILD_PACKAGES) mosquitto mosquitto-clients postgresql gcc-avr avr-libc libsimavr-dev libelf-dev avrdude systemd chromium
LINT_PACKAGES := $(BUILD_PACKAGES) gcc-avr avr-libc libsimavr-dev cppcheck clang-tidy

GOLANGCI_LINT := bin/golangci-lint-2.15.0
# These must build with no C compiler, for servers and clients that have no OpenCV.
PURE_GO := ./action/... ./api/... ./bridge/... ./ledger/... ./kinematics/... ./cmd/robothand

.PHONY: build lean demo test test-long lint fuzz bench torture soak firmware-packages

build:
	@scripts/need-packages $(BUILD_PACKAGES)
	go build -o bin/robothand ./cmd/robothand

# All but the rig's commands. It loads no OpenCV, and so starts much sooner.
lean:
	CGO_ENABLED=0 go build -o bin/robothand-lean ./cmd/robothand

include firmware/firmware.mk
include packaging/package.mk

bin/robothand-uno.elf: | firmware-packages
firmware-packages:
	@scripts/need-packages gcc-avr avr-libc

demo: build
	bin/robothand demo

# The bench runs in real time, so the tests that use it get the machine to themselves.
test: node_modules
	@scripts/need-packages $(TEST_PACKAGES)
	go test $$(go list ./... | grep -v /e2e)
	go test -timeout 60m -parallel 3 ./e2e

# The same, with more seeds, machines and faults.
test-long:
	ROBOTHAND_LONG=1 $(MAKE) test

# `make test` runs only their seeds. FUZZ picks some by name.
FUZZ_TIME ?= 30s
fuzz:
	@scripts/need-packages $(BUILD_PACKAGES)
	scripts/fuzz $(FUZZ_TIME) '$(FUZZ)'

# docs/performance.md describes the tables.
ROUNDS ?= 1
bench:
	@scripts/need-packages $(BUILD_PACKAGES)
	ROBOTHAND_SEED=$(if $(filter file,$(origin SEED)),,$(SEED)) go test ./e2e -run '^$$' -bench '^BenchmarkStopwatch$$/$(ONLY)' -benchtime $(ROUNDS)x -timeout 0

# docs/reliability.md describes the campaign.
SEED ?= 1
ACTIONS ?= 10000
FAULTS ?= 1000
BENCHES ?= 3
BOARD ?= native
torture:
	@scripts/need-packages $(BUILD_PACKAGES) mosquitto
	go test ./e2e -v -count 1 -timeout 0 -run '^TestTortureCampaign$$' -torture.seed $(SEED) -torture.actions $(ACTIONS) \
		-torture.faults $(FAULTS) -torture.benches $(BENCHES) -torture.board $(BOARD) -torture.kinds '$(KINDS)' -torture.steps '$(STEPS)'

MINUTES ?= 30
soak:
	@scripts/need-packages $(BUILD_PACKAGES)
	GOFLAGS=-tags=matprofile ROBOTHAND_SOAK=$(MINUTES)m go test ./e2e -v -count 1 -timeout 0 -run '^TestSoak'

lint: $(GOLANGCI_LINT) node_modules
	@scripts/need-packages $(LINT_PACKAGES)
	$(GOLANGCI_LINT) run
	$(MAKE) firmware lint-firmware
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability sim/avr
	npm run --silent lint
	CGO_ENABLED=0 go build -o /dev/null $(PURE_GO)

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv bin/golangci-lint $@

node_modules: package-lock.json
	@command -v npm >/dev/null || scripts/need-packages npm
	npm ci --no-audit --no-fund
	touch $@
