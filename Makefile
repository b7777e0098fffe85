CARGO ?= cargo
PREFIX ?= /usr/local
TOOLS := docket-lint log-capture prompt-freeze replay-gate tree-fp
DEBUG := $(abspath $(or $(CARGO_TARGET_DIR),target))/debug
E2E := $(CARGO) test --locked -p docket-e2e --features extras --test

.PHONY: build debug demo dist install test lint bench
.PHONY: test-all test-browser test-dist test-docs test-projects test-python test-runners test-ssh

build:
	$(CARGO) build --locked --release $(TOOLS:%=-p %)

debug:
	$(CARGO) build --locked $(TOOLS:%=-p %)

demo: debug
	@PATH="$(DEBUG):$$PATH" scripts/demo.sh

dist:
	CARGO="$(CARGO)" scripts/dist.sh $(TOOLS)

# A binary that is running cannot be written to, but it can be unlinked.
install: dist
	mkdir -p "$(DESTDIR)$(PREFIX)"
	rm -f $(TOOLS:%="$(DESTDIR)$(PREFIX)/bin/%")
	cd target/dist && find bin include share -type f | while read -r file; do \
	  (cd "$(CURDIR)" && mkdir -p "$(DESTDIR)$(PREFIX)/$${file%/*}" && \
	   cp "target/dist/$$file" "$(DESTDIR)$(PREFIX)/$$file") || exit; \
	done

test:
	$(CARGO) test --locked --workspace

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(CARGO) check --locked --workspace
	shellcheck .ci/run $$(git ls-files '*.sh')

# Needs python3, and about 6 GiB free in the temporary folder. BENCH=tree_fp runs one.
bench: dist
	DOCKET_BIN="$(CURDIR)/target/dist/bin" $(CARGO) bench --locked --profile dev -p docket-e2e $(BENCH:%=--bench %)

# The tests below need more than Rust, git and make. docs/architecture.md says what.
test-all: test test-python test-projects test-runners test-docs test-browser test-ssh test-dist

test-browser: debug
	cd crates/docket-e2e/tests/browser && npm ci --no-audit --no-fund --ignore-scripts
	$(E2E) browser

test-dist: dist
	$(E2E) dist
	DOCKET_BIN="$(CURDIR)/target/dist/bin" $(CARGO) test --locked -p docket-e2e --test replay_gate -- every_pair libraries

test-docs test-projects test-python test-runners test-ssh: test-%: debug
	$(E2E) $*
