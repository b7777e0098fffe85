CARGO ?= cargo
PREFIX ?= /usr/local
TOOLS := docket-lint log-capture prompt-freeze replay-gate tree-fp

.PHONY: build test lint

build:
	$(CARGO) build --locked --release $(TOOLS:%=-p %)

test:
	$(CARGO) test --locked --workspace

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(CARGO) check --locked --workspace

.PHONY: test-python
test-python:
	$(CARGO) build --locked -p prompt-freeze
	$(CARGO) test --locked -p docket-e2e --features extras --test python

.PHONY: test-browser
test-browser:
	cd crates/docket-e2e/tests/browser && npm ci --no-audit --no-fund --ignore-scripts
	$(CARGO) build --locked -p docket-lint
	$(CARGO) test --locked -p docket-e2e --features extras --test browser
