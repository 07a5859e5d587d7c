# docs/install.md and docs/clients.md describe these targets.
DIST ?= linux windows headless

.PHONY: dist check-clients check-workflows

dist:
	packaging/build '$(VERSION)' $(DIST)

check-clients: headless
	packaging/realclients/run bin/backlog-mcp-headless $(ARGS)

check-workflows:
	actionlint=$$(scripts/tool actionlint) && "$$actionlint"
