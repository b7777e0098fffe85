# shellcheck shell=sh
# What docket.mk runs on the scratch host, which may be this machine. steps.sh sends it there on stdin.

set -eu
# For `create`, $checkout is the folder to make it in. $root is the tree of whoever runs the step, on their machine.
action=$1 host=$2 checkout=$3 mark=$4 root=$5 folder=$6 setup=$7
unset CDPATH GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE VIRTUAL_ENV

host_create() {
  checkout=$(mktemp -d "${checkout:-${TMPDIR:-/tmp}}/docket.XXXXXX")
  echo "$mark" >"$checkout/owner"
  cd "$checkout" && pwd -P
}

host_tools() {
  for tool in "$checkout"/bin/*; do
    # A binary from another kind of system cannot run, but the host may have its own.
    "$tool" --version >/dev/null 2>&1 || ln -sf "$(command -v "${tool##*/}")" "$tool"
    "$tool" --version >/dev/null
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

# Prints `removed`, or `absent` if there was nothing to remove.
host_remove() {
  if [ ! -e "$checkout" ] && [ ! -L "$checkout" ]; then echo absent; return; fi
  check_owner
  # Some package caches are read-only. The owner's mark goes last, so that a failure here can be tried again.
  rm -rf "$checkout/work" 2>/dev/null || { chmod -R u+rwx "$checkout/work" && rm -rf "$checkout/work"; } || exit 1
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

"host_$action" </dev/null
