# shellcheck shell=sh
# What docket.mk runs on the scratch host, which may be this machine. steps.sh sends it there on stdin.

set -eu
# For `create`, $checkout is the folder to make it in. $root is the tree of whoever runs the step, on their machine.
host=$1 checkout=$2 mark=$3 root=$4 folder=$5 setup=$6 action=$7
shift 7
unset CDPATH GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE VIRTUAL_ENV

host_create() {
  checkout=$(mktemp -d "${checkout:-${TMPDIR:-/tmp}}/docket.XXXXXX")
  echo "$mark" >"$checkout/owner"
  cd "$checkout" && pwd -P
}

host_tools() {
  # A binary from another kind of system cannot run, but the host may have its own on PATH.
  for tool in "$checkout"/bin/*; do
    "$tool" --version >/dev/null 2>&1 || rm "$tool"
  done
  # Only a patch that touches the tests needs replay-gate here.
  for tool in log-capture tree-fp; do
    [ -e "$checkout/bin/$tool" ] || "$tool" --version >/dev/null
  done
  # An entry inside the user's own tree, such as an active virtual environment, would run the unpatched code.
  path='' IFS=:
  set -f
  for entry in $PATH; do
    real=$(cd "$entry" 2>/dev/null && pwd -P) || real=$entry
    case $host:$real/ in :"$root"/*) entry=$checkout/work${real#"$root"} ;; esac
    path=${path:+$path:}$entry
  done
  printf %s "$path" >"$checkout/path"
}

host_setup() {
  enter "$folder"
  printf '%s\n' "$setup" >"$checkout/setup"
  # shellcheck disable=SC2016 # The inner shell expands these.
  log-capture setup --tree "$checkout/work" --stdout sh -c '. "$1/setup" && printf %s "$PATH" >"$1/path"' sh "$checkout"
}

host_replay() {
  enter "$folder"
  log-capture replay --like "$checkout/logs/before.log" --clean-env --stdout || :
  note_tree
}

# Takes back the patch of an earlier docket-rerun.
host_reset() {
  enter .
  # An edit by hand would be taken for the patch's work.
  if ! tree-fp --plain --against ../known.tree >../changes 2>/dev/null; then
    cat ../changes >&2
    fail "$checkout/work has changed since its last run"
  fi
  [ -e ../applied.patch ] || return 0
  patch_tree ../applied.patch -R
  rm ../applied.patch
  note_tree
}

# Prints the manifest of the patched tree.
host_apply() {
  enter .
  patch_tree ../fix.patch
  mv ../fix.patch ../applied.patch
  note_tree
  cat ../known.tree
}

host_after() {
  enter "$folder"
  log-capture after --like "$checkout/logs/replay.log" --stdout || :
  note_tree
}

# Prints a tar of the verdict and its logs, and ends with replay-gate's status.
host_since() {
  enter "$folder"
  rm -f "$checkout"/logs/since*
  status=0
  XDG_CACHE_HOME=$checkout/cache replay-gate --since "$checkout/logs/replay.log" --format json "$@" \
    >"$checkout/logs/since.json" 2>"$checkout/errors" || status=$?
  # With a verdict, stderr only repeats its first line.
  [ -s "$checkout/logs/since.json" ] || cat "$checkout/errors" >&2
  cd "$checkout/logs" && tar -cf - since*
  return "$status"
}

# Prints `removed`, or `absent` if there was nothing to remove.
host_remove() {
  if [ ! -e "$checkout" ] && [ ! -L "$checkout" ]; then echo absent; return; fi
  check_owner
  # Some package caches are read-only. The owner's mark goes last, so that a failure here can be tried again.
  set -- "$checkout/work" "$checkout/cache"
  rm -rf "$@" 2>/dev/null || { chmod -R u+rwx "$checkout" && rm -rf "$@"; } || exit 1
  rm -rf "$checkout"
  echo removed
}

check_owner() {
  [ -e "$checkout" ] || fail "$checkout is gone, or is on another machine"
  if [ -L "$checkout" ] || [ "$(cat "$checkout/owner" 2>/dev/null)" != "$mark" ]; then
    fail "$checkout is not the folder that docket-replay made"
  fi
}

enter() {
  check_owner
  cd "$checkout/work/$1"
  PATH=$checkout/bin:$(cat "$checkout/path")
  export PATH RETRY_LOGS_DIR="$checkout/logs" GIT_CEILING_DIRECTORIES="$checkout"
}

note_tree() {
  tree-fp --plain "$checkout/work" --like "$checkout/logs/replay.tree" --manifest >"$checkout/known.tree" 2>/dev/null
}

# patch_tree FILE [-R] applies all of a patch or none of it, with no guess at its context.
patch_tree() {
  file=$1 && shift
  if command -v git >/dev/null; then
    git apply --whitespace=nowarn "$@" "$file"
  elif command -v patch >/dev/null; then
    patch -p1 -f -s -F0 --dry-run "$@" -i "$file" && patch -p1 -f -s -F0 --no-backup-if-mismatch "$@" -i "$file"
  else
    fail "neither git nor patch is installed"
  fi >&2
}

fail() { printf '%s: %s\n' "${host:-scratch}" "$1" >&2 && exit 1; }

printf '\n%s\n' "$mark"
"host_$action" "$@" </dev/null
