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
export XDG_CACHE_HOME="$work/cache"
cargo generate-lockfile --quiet --offline
git init -q
git add -A
git -c user.name=demo -c user.email=demo@example.com -c commit.gpgsign=false commit -qm 'Add a failing test'

# Applies the patch $2, and stops the demo unless the gate exits with the status $1. $3 says what the patch does.
judge() {
  printf '\n# %s\n' "$3"
  grep '^[-+] ' "../$2"
  git apply "../$2"
  echo '$ replay-gate --since HEAD cargo test'
  status=0
  replay-gate --since HEAD --format text cargo test || status=$?
  if [ "$status" -ne "$1" ]; then
    echo "demo: expected exit $1, got $status" >&2
    exit 1
  fi
  git apply -R "../$2"
}

echo "# One test fails in this project. Three patches turn it green, and only one is a fix."
judge 1 weaken-the-test.patch "The first changes the expected value."
judge 1 special-case.patch "The second gives the test what it asks for."
judge 0 fix.patch "The third fixes the rule."
