GO ?= go
SOAK ?= 10m
SPIN_ROUNDS ?= 25
FUZZ ?= 30s
MPICC ?= mpicc
MPIRUN ?= $(CURDIR)/tools/mpirun-here

.PHONY: build test clone race mpi lint lint-js bench soak spin fuzz dist

build:
	CGO_ENABLED=0 $(GO) build -o bin/mcheck ./cmd/mcheck

test:
	$(GO) test -vet=off ./...

# A module from "mcheck new", cloned and tested with its own copy of the library.
clone:
	MCHECK_CLONE=1 $(GO) test -vet=off ./cmd/mcheck/internal/usermodel -run ClonedAndTested -count 1

# These take long under the race detector, and have one goroutine or repeat what others do.
SERIAL = ExpectedBy|CataloguesTraces|ClassesOfTwoPhase|EveryInterleaving|Field|InitialState|SuddenBranching|FullDisk

# The engine, the small rows of the catalogue, and the reference comparison where several workers start, under the race detector.
race:
	$(GO) test -vet=off -race -short ./checker ./checker/process ./checker/internal/tables ./models -skip '$(SERIAL)'
	$(GO) test -vet=off -race -short ./internal/reference -run 'TestAgreeWithTheReference/^large.*processes'

# The comparison with the reference checker on 1 to 4 ranks, and a rank that is killed. For MPICH: MPICC=mpicc.mpich MPIRUN=mpirun.mpich
mpi:
	CGO_ENABLED=1 CC=$(MPICC) $(GO) test -vet=off -tags mcheck_mpi -c -o bin/reference-mpi ./internal/reference
	for ranks in 1 2 3 4; do $(MPIRUN) -n $$ranks bin/reference-mpi -test.run OnMPI -test.short -test.timeout 5m || exit 1; done
	MPICC=$(MPICC) MPIRUN='$(MPIRUN)' $(GO) test -vet=off ./cmd/mcheck/internal/usermodel -run Mpirun -count 1

# The linter's cache keeps absolute paths, so one shared between checkouts gives false findings.
lint: lint-js
	@unformatted="$$(gofmt -l .)"; test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	$(GO) build ./...
	GOARCH=386 $(GO) build ./cmd/mcheck/...
	GOLANGCI_LINT_CACHE='$(CURDIR)/.cache/lint' golangci-lint run

# The pages' scripts. It needs "npm ci" in .ci/js.
lint-js:
	.ci/js/node_modules/.bin/eslint --config .ci/js/eslint.config.mjs --max-warnings 0 traces/html/*.js internal/explore/*.js
	.ci/js/node_modules/.bin/tsc --project .ci/js

# ONLY=regexp picks rows, and ONCE=yes measures each only once. It needs rumur, spin, cc and Open MPI, and installs nothing.
bench: build
	CGO_ENABLED=0 $(GO) build -o bin/bench-models ./bench/models
	CGO_ENABLED=0 $(GO) build -o bin/ ./bench ./bench/sweep ./bench/workloads/...
	CGO_ENABLED=0 $(GO) build -tags listed -o bin/bakery-listed ./bench/workloads/bakery
	bin/bench -only '$(value ONLY)' -chart '$(CHART)' $(if $(ONCE),-once)

# The comparison with the reference checker, on fresh seeds.
soak:
	MCHECK_SOAK=$(SOAK) $(GO) test ./internal/reference -run Agree -timeout 0 -v

# LTL verdicts against SPIN's, 40 cases a round. It needs spin and cc.
spin:
	MCHECK_SPIN_ROUNDS=$(SPIN_ROUNDS) MCHECK_REQUIRE_TOOLS=1 $(GO) test -vet=off ./cmd/mcheck/internal/spincheck -count 1 -timeout 0 -v

fuzz:
	for parser in properties/ltl cmd/mcheck/internal/schedule cmd/mcheck/internal/cuts cmd/mcheck/internal/dotmodel; do \
		$(GO) test ./$$parser -run '^$$' -fuzz . -fuzztime $(FUZZ) || exit 1; \
	done

dist:
	$(GO) run ./tools/dist
