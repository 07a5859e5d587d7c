# docs/development.md describes these targets.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 1m
SOAK_CALLS ?= 20000
LDFLAGS = -s -w -X main.version=$(VERSION)

.PHONY: build headless run test lint race soak fuzz docs bench clean build-packages test-packages

build: build-packages
	@echo "Building bin/backlog-mcp. The first build compiles C code and takes a few minutes."
	go build -ldflags '$(LDFLAGS)' -o bin/backlog-mcp .

headless:
	CGO_ENABLED=0 go build -tags headless -ldflags '$(LDFLAGS)' -o bin/backlog-mcp-headless .

run:
	@scripts/run $(ARGS)

test: test-packages
	go test -timeout 40m ./...

lint: build-packages
	go vet ./...
	go vet -tags headless ./...
	GOOS=windows go vet -tags headless ./...
	GOOS=darwin go vet -tags headless ./...
	scripts/check-js
	linter=$$(scripts/tool golangci-lint) && "$$linter" run ./... && "$$linter" run --build-tags headless ./...

race: test-packages
	go test -race -tags headless -timeout 40m ./...

soak: build-packages
	go test -tags headless -count 1 -timeout 40m -v -run '^TestSoak$$' ./e2e -soak.calls $(SOAK_CALLS) -soak.race

fuzz:
	scripts/fuzz $(FUZZTIME)

docs:
	go run -tags headless ./mcp/catalog/gendocs

bench: build headless
	@scripts/npm-ci e2e/nulab
	go run ./bench $(ARGS)

clean:
	rm -rf bin dist .tools e2e/*/node_modules mcp/script/check/node_modules

build-packages:
	@scripts/system-packages build

test-packages:
	@scripts/system-packages build run test
	@scripts/npm-ci e2e/tsclient
	@scripts/npm-ci e2e/nulab

-include packaging/packaging.mk
