# docs/install.md, docs/clients.md and docs/development.md describe these targets.
DIST ?= linux windows headless

.PHONY: dist check-clients check-windows check-workflows check-vulnerabilities

dist:
	packaging/build '$(VERSION)' $(DIST)

check-clients: headless
	packaging/realclients/run bin/backlog-mcp-headless $(ARGS)

check-windows:
	e2e/windows/run $(ARGS)

check-workflows:
	actionlint=$$(scripts/tool actionlint) && "$$actionlint"

check-vulnerabilities: build-packages
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...
