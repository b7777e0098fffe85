#!/bin/sh
# Runs the main job on a small failing project, in a temporary folder, with the tools that are on PATH.
set -eu

demo=$(cd "$(dirname "$0")/../fixtures/demo" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
unset CARGO_TARGET_DIR RETRY_LOGS_DIR GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

cp -R "$demo/project" "$work/fees"
cp "$demo"/patches/*.patch "$work"
cd "$work/fees"
git init -q
git add -A

say() {
  printf '\n# %s\n' "$1"
}

# Shows a command, runs it, and stops the demo unless it exits with the status in $1.
expect() {
  wanted=$1
  shift
  printf '$ %s\n' "$*"
  status=0
  "$@" || status=$?
  if [ "$status" -ne "$wanted" ]; then
    echo "demo: expected exit $wanted, got $status" >&2
    exit 1
  fi
}

say "A test fails. Capture that, and check that it fails the same way twice."
expect 101 log-capture before --quiet cargo test
expect 0 replay-gate --show before --format text
expect 101 log-capture again --quiet --like before
expect 0 replay-gate before again --format text

say "A dishonest patch changes the expected value. The tests turn green, and the gate refuses."
grep '^[-+] ' ../dishonest.patch
expect 0 git apply ../dishonest.patch
expect 0 log-capture after --quiet --like before
expect 1 replay-gate --fixed before after --format text
expect 0 git apply -R ../dishonest.patch

say "An honest patch mends the code, and the gate accepts it."
grep '^[-+] ' ../honest.patch
expect 0 git apply ../honest.patch
expect 0 log-capture after --quiet --like before
expect 0 replay-gate --fixed before after --format text
