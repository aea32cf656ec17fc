.DEFAULT_GOAL := help
.PHONY: help run install dev generate test test-browser test-tools test-hosts test-pgvector test-backlogs test-faults dist test-packages soak fuzz bench bench-retrieval bench-proof check lint lint-js check-generated

ifeq ($(shell command -v go),)
$(error Go 1.26 or newer is needed, and there is no go on the PATH: see https://go.dev/dl)
endif

ifeq ($(shell command -v git),)
$(error git is needed, and there is none on the PATH: install it with your system's package manager)
endif

BIN := $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
CACHE := $(CURDIR)/.cache

# Tests spend much of their time waiting for Postgres and for other processes, so more run at once than there are processors.
WORKERS = $(shell echo $$(($$(getconf _NPROCESSORS_ONLN) + 2)))

# As in a release. The linter, the tests and the binary that they run then share their compiled packages.
export CGO_ENABLED := 0

# Tools are pinned here and not in go.mod, so that users never download them.
TEMPL := .cache/templ@v0.3.1118/templ
SQLC := .cache/sqlc@v1.31.1/sqlc
LINT := .cache/golangci-lint@v2.15.0/golangci-lint
AIR := .cache/air@v1.67.4/air
GITLEAKS := github.com/zricethezav/gitleaks/v8@v8.30.1
GORELEASER := $(or $(shell command -v goreleaser),.cache/goreleaser/bin/goreleaser)
$(TEMPL): PACKAGE := github.com/a-h/templ/cmd/templ
$(SQLC): PACKAGE := github.com/sqlc-dev/sqlc/cmd/sqlc
$(LINT): PACKAGE := github.com/golangci/golangci-lint/v2/cmd/golangci-lint
$(AIR): PACKAGE := github.com/air-verse/air
$(TEMPL) $(SQLC) $(LINT) $(AIR):
	GOBIN="$(CURDIR)/$(@D)" go install $(PACKAGE)@$(lastword $(subst @, ,$(@D)))

# The rules that find secrets are extracted from the gitleaks module, which is downloaded and never built.
SECRET_RULES := cmd/internal/secrets/gitleaks
GITLEAKS_FOLDER = $(shell go env GOMODCACHE)/$(GITLEAKS)
EXTRACT_RULES = go mod download $(GITLEAKS) && go run ./$(SECRET_RULES)/extract "$(GITLEAKS_FOLDER)"

.cache/goreleaser/bin/goreleaser:
	@command -v micromamba >/dev/null || { echo "This needs goreleaser on the PATH, or micromamba to fetch it: see https://goreleaser.com/install" >&2; exit 1; }
	micromamba create -q -y -p "$(CACHE)/goreleaser" -c conda-forge goreleaser=2.11.2

# testrun is go test with one Postgres for all packages, and none of the caller's variables. The linter does the vetting.
define go-test
	@postgres=$$(go run ./db/dbtest/locate "$(CACHE)/postgres") && \
	PATH="$$postgres:$$PATH" go run ./cmd/internal/testrun -vet=off $(TESTFLAGS) $(1)
endef

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile

run: install ## Install sinaris, start the Hub and print a sign-in link; ARGS=--detach runs it in the background
	@"$(BIN)/sinaris" hub $(ARGS)

install: ## Install sinaris into Go's bin folder
	go install ./cmd/sinaris
	@case ":$$PATH:" in *":$(BIN):"*) ;; *) \
		echo 'sinaris is in $(BIN), which is not on your PATH. Add it: export PATH="$(BIN):$$PATH"' ;; esac

dev: $(AIR) $(TEMPL) $(SQLC) ## Run a Hub with data of its own in .cache/dev, rebuilt on every save
	SINARIS_HOME="$(CACHE)/dev" $(AIR) -c .air.toml

generate: $(TEMPL) $(SQLC) ## Regenerate the Go that comes from .sql and .templ files, the pages of commands and settings, and the rules that find secrets
	$(SQLC) generate --file db/sqlc.yaml
	$(TEMPL) generate -path web -log-level warn
	go run ./cmd/internal/reference docs
	$(EXTRACT_RULES) >"$(CACHE)/rules.toml" && mv "$(CACHE)/rules.toml" $(SECRET_RULES)
	cat "$(GITLEAKS_FOLDER)/LICENSE" >$(SECRET_RULES)/LICENSE

test: ## Run the Go tests, on a private Postgres; TESTFLAGS=-race adds the race detector
	$(call go-test,-p $(WORKERS) -parallel $(WORKERS) -timeout 30m ./...)

test-browser: node_modules ## Run the tests that drive Chromium or Chrome
	$(call go-test,-tags browser -run Browser -timeout 20m ./cmd/internal/e2e)

# Rustup's cargo finds no toolchain in the tests' temporary home, so they get the toolchain's own.
test-tools: ## Run the tests that need node, git-lfs, pytest and cargo, and the worktrees' property test with more seeds
	$(call go-test,-tags tools -run 'RealTool|NothingIsLost' ./cmd/internal/work -args -seeds 20)
	@PATH="$$(rustc --print sysroot)/bin:$$PATH" go run ./cmd/internal/testrun -vet=off $(TESTFLAGS) -tags tools -run RealTool ./cmd/internal/judge

test-hosts: .cache/hosts/package.json ## Run five real coding hosts against a scripted model; it installs them from npm
	$(call go-test,-tags hosts -run RealHost -timeout 20m ./cmd/internal/e2e -args -hosts "$(CACHE)/hosts/node_modules/.bin")

.cache/hosts/package.json: cmd/internal/e2e/testdata/hosts/package.json
	mkdir -p $(@D) && cp $< $@
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock || { rm $@; exit 1; }

test-pgvector: ## Run the tests of memory; the first Postgres on the PATH must have pgvector
	$(call go-test,-tags pgvector -count 1 ./domain/memory)

test-backlogs: ## Import and drain the real backlogs in the folder BACKLOGS
	$(call go-test,-tags backlogs -run RealBacklog ./cmd/internal/e2e -args -backlogs "$(abspath $(BACKLOGS))")

test-faults: ## Inject one fault of each kind under load, and check the history
	$(call go-test,-tags faults -run FaultsBreak -count 1 -v ./cmd/internal/e2e -args -seed $(or $(SEED),1))

dist: $(GORELEASER) ## Build archives for Linux and macOS and a .deb, in .cache/dist; RELEASE=1 takes the version from the tag
	$(GORELEASER) release --clean --parallelism 1 $(if $(RELEASE),,--snapshot)

test-packages: dist ## Install from the archive, the .deb and a clone, and run the demo with each
	.ci/test-packages

soak: ## Inject faults for SOAK (10m) with a new SEED, and see that a Hub which lacks a safeguard is caught
	$(call go-test,-tags faults -run 'FaultsBreak|HarnessCatches' -count 1 -timeout 0 -v ./cmd/internal/e2e \
		-args -seed $(or $(SEED),$$$$) -soak $(or $(SOAK),10m) -stall 20s)

fuzz: ## Fuzz each of our parsers of imports, for FUZZTIME (20s)
	$(call go-test,$(FUZZ) FuzzBeads ./cmd/internal/importer)
	$(call go-test,$(FUZZ) FuzzTaskMaster ./cmd/internal/importer)
	$(call go-test,$(FUZZ) FuzzMarkdownBacklogs ./cmd/internal/importer)
	$(call go-test,$(FUZZ) FuzzReader ./domain/transfer)
fuzz: FUZZ = -run '^$$' -fuzztime $(or $(FUZZTIME),20s) -fuzzminimizetime 1s -fuzz

bench: ## Run the benchmarks, each beside its baseline
	$(call go-test,-run '^$$' -bench . -benchtime 1x -timeout 30m -p 1 ./cmd/internal/e2e ./cmd/internal/repo ./domain/plan/document ./web/ui)

bench-retrieval: ## Score search beside plain BM25 on the history of the git repositories in REPOSITORIES
	$(call go-test,-run '^$$' -bench Retrieval -benchtime 1x -timeout 2h ./cmd/internal/index -args -repositories "$(abspath $(or $(REPOSITORIES),.))")

bench-proof: ## Replay real commits and cheats from the git repositories in REPOSITORIES through sinaris prove; ARGS=-h lists the options
	go build -o .cache/proofbench/ ./cmd/sinaris ./cmd/internal/proofbench
	.cache/proofbench/proofbench -sinaris .cache/proofbench/sinaris -output .cache/proofbench/cases.jsonl $(ARGS) $(REPOSITORIES)

check: lint lint-js check-generated ## Run what CI runs, apart from pgvector and the real backlogs
	$(MAKE) test TESTFLAGS=-race
	$(MAKE) test-browser test-tools test-hosts test-faults test-packages

lint: $(LINT) ## Lint and vet the Go, tests included
	$(LINT) run
	GOOS=darwin go build -trimpath -o /dev/null ./cmd/sinaris
	GOOS=darwin go vet -trimpath ./cmd/internal/process ./db/postgres ./db/dbtest

lint-js: node_modules ## Lint and type-check the JavaScript
	npx eslint .
	npx tsc
	npx tsc --project tsconfig.hosts.json

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

check-generated: $(TEMPL) $(SQLC) ## Fail if generated code or go.mod is out of date
	$(SQLC) diff --file db/sqlc.yaml
	$(TEMPL) generate -path web -log-level warn -check
	$(TEMPL) fmt -fail -log-level warn web
	$(EXTRACT_RULES) | diff $(SECRET_RULES)/rules.toml -
	go mod tidy -diff
