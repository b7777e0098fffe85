# shellcheck shell=sh
# The steps of docket.mk, which passes the step's name and sets the DOCKET_* variables, SCRATCH and FROM.
#
# This script runs commands, and reads none of Docket's formats. It asks `docket-lint --step` about those.

set -eu
step=$1
# The test command may be make itself, and must run as it will on the scratch host.
unset docket_assignments MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CDPATH
[ -z "$DOCKET_ALLOW_SECRETS" ] || export DOCKET_ALLOW_SECRETS
logs=${RETRY_LOGS_DIR:-.retry-logs}
docket=$logs/docket.txt
newline='
'
# Set by `ask begin`.
root='' folder=''
# Set by `ask checkout`.
host='' checkout='' mark='' ssh=''

main() {
  if [ "$step" = help ]; then ask help; return; fi
  for tool in log-capture prompt-freeze replay-gate tree-fp; do
    command -v "$tool" >/dev/null || refuse "$tool is not on PATH" "install it"
  done
  # Prompts, replies and verdicts are as private as logs.
  users_umask=$(umask)
  umask 077
  lock
  case $step in freeze | send) refuse_if_sent_by_hand ;; esac
  learn begin
  "step_$step"
}

step_capture() {
  command=$(as_words "$DOCKET_TEST")
  case $DOCKET_TEST in *"$root"/*) say "warning: the command names $root, so a replay may not run the scratch copy" ;; esac
  as_user eval "log-capture before --tree . --expect fail $DOCKET_CAPTURE_FLAGS -- $command" ||
    refuse "the test command did not run to a failure" "read $logs/before.log, and check DOCKET_TEST"
  { as_user log-capture again --like "$logs/before.log" --expect fail && gate before again; } ||
    refuse "the failure is not stable" "make the test fail the same way twice, or --mask its noise in DOCKET_GATE_FLAGS"
  ask pass
  log-capture --files "$logs/before.log" >/dev/null || say "warning: docket-replay and docket-pack will refuse this tree"
  next "make docket-draft"
}

step_draft() {
  ask draft
  next "the author fills in $docket, then the clerk runs make docket-check"
}

step_check() {
  docket-lint "$docket" --log "$logs/before.log" ||
    refuse "the docket goes back to its author" "correct $docket, then make docket-check"
  ask pass
  next "make docket-replay"
}

step_replay() {
  ask archive "$temporary/work.tar"
  remove_checkouts || say "warning: an earlier checkout is still on record, for docket-remove"
  make_checkout
  if [ -n "$DOCKET_SETUP" ]; then fetch_log setup; fi
  fetch_log replay
  gate before replay ||
    refuse "the scratch host does not show the same failure" "read $logs/replay.log; DOCKET_SETUP installs what it lacks"
  ask pass
  if [ -e "$logs/reply.txt" ]; then next "make docket-rerun"; else next "make docket-freeze"; fi
}

step_freeze() {
  [ -n "$DOCKET_FILES" ] || say "the prompt has no source files; DOCKET_FILES adds them"
  tree=$(ask tree)
  files=$(cd "$tree/$folder" && eval "set -- $DOCKET_FILES" && quote "$@")
  docket-lint "$docket" --log "$logs/before.log" --verdict "$logs/replay.json" --format brief >"$temporary/prompt.txt"
  eval "ask attachments $files" >>"$temporary/prompt.txt"
  options=$(ask freeze-options)
  eval "set -- $options"
  if [ -e "$logs/freeze.json" ]; then
    # Only one freeze may hold a send. Writing the earlier one again, with no --allow-retry, withdraws its permit.
    superseded=$(ask set-aside freeze.json)
    prompt-freeze --prompt "$logs/steps/prompt.txt" --out "$superseded" >/dev/null
    set -- "$@" --supersedes "$superseded"
  fi
  prompt-freeze --prompt - --out "$logs/freeze.json" --allow-retry "$@" <"$temporary/prompt.txt"
  cp "$temporary/prompt.txt" "$logs/steps/prompt.txt"
  mv "$temporary/prompt.txt" "$logs/prompt.txt"
  ask pass
  next "read $logs/prompt.txt, then make docket-send"
}

step_send() {
  command=$(as_words "$DOCKET_CLIENT")
  send
}

step_resend() {
  command=$(as_words "$DOCKET_CLIENT")
  # The new freeze is there already if an earlier docket-resend could not start its client.
  if ! is_unspent; then
    error=$(ask transport-error)
    failed=$(ask set-aside freeze.json)
    prompt-freeze --resend "$failed" --transport-error "$error" ${DOCKET_NOTE:+--note "$DOCKET_NOTE"} --out "$logs/freeze.json" || {
      mv "$failed" "$logs/freeze.json"
      refuse "this docket has no send left" "make docket-rerun, or docket-abandon"
    }
  fi
  send
}

step_rerun() {
  ask clean-patch
  learn checkout
  on_host reset || refuse "cannot use the scratch checkout" "make docket-replay for a new one"
  host_shell "cat >$(quote "$checkout/fix.patch")" <"$temporary/fix.patch" ||
    refuse "cannot copy the patch to $checkout" "make docket-replay for a new checkout"
  on_host apply >"$temporary/patched.tree" || refuse "the patch was not run" "mend $logs/fix.patch, or make docket-abandon"
  ask check-applied "$temporary/patched.tree"
  options=$(eval "ask since-options $DOCKET_GATE_FLAGS")
  if [ -n "$options" ]; then judge_by_running; else judge_by_logs; fi
  [ "$verdict" -le 1 ] || refuse "the run proves nothing" "read $logs/after.log, then make docket-rerun or docket-abandon"
  cmp -s "$temporary/fix.patch" "$logs/fix.patch" || refuse "the patch was edited during the run" "make docket-rerun"
  ask pass
  [ "$verdict" = 0 ] || refuse "the patch is not a fix" "make docket-close, or docket-abandon"
  next "make docket-close"
}

step_close() {
  ask close
  next "make docket-remove; a person reads $logs/fix.patch, and applies it from the root with git apply"
}

step_abandon() {
  ask close
  next "make docket-remove"
}

step_remove() {
  remove_checkouts || :
  ask record-removal
}

step_pack() {
  ask pack
  next "give that file to the next person, who runs make docket-unpack FROM=FILE"
}

step_unpack() {
  ask unpack "$FROM"
}

# ---- Sending and judging

send() {
  # The send goes on record first, so that an interruption cannot leave room for another.
  ask pass
  status=0
  as_user eval "prompt-freeze --check \"\$logs/freeze.json\" --send -- $command" >"$logs/reply.txt" 2>"$temporary/errors" ||
    status=$?
  if is_unspent; then
    cat "$temporary/errors" >&2
    ask withdraw
    rm "$logs/reply.txt"
    refuse "the client did not start, and nothing was sent" "check DOCKET_CLIENT"
  fi
  ask take-reply "$status" "$temporary/errors"
  next "read $logs/fix.patch, since the next step runs it; then make docket-rerun"
}

is_unspent() { prompt-freeze --check "$logs/freeze.json" >/dev/null 2>&1; }

refuse_if_sent_by_hand() {
  if [ -e "$logs/freeze.json" ] && [ ! -e "$logs/reply.txt" ] && ! is_unspent; then
    refuse "this docket has no send left" "make docket-abandon"
  fi
}

# Each of these two leaves after.log and after.json, and replay-gate's status in $verdict.
judge_by_logs() {
  fetch_log after
  options=$(ask allow-options)
  verdict=0
  gate replay after "--fixed $options" || verdict=$?
}

judge_by_running() {
  say "the patch touches the tests, so replay-gate --since runs the old and new ones on the old and new source"
  verdict=0
  eval "on_host since $options" >"$temporary/since.tar" || verdict=$?
  mkdir "$temporary/since"
  tar -xof "$temporary/since.tar" -C "$temporary/since" || :
  ask take-since "$temporary/since"
}

# gate FIRST SECOND [OPTIONS] shows the verdict on two logs, and keeps it as SECOND.json.
gate() {
  result=$logs/$2.json
  eval "set -- \"\$logs/$1.log\" \"\$logs/$2.log\" ${3-} $DOCKET_GATE_FLAGS"
  rm -f "$result"
  replay-gate "$@" --format json >"$result" 2>/dev/null
  answer=$?
  replay-gate "$@" --format text
  return "$answer"
}

# ---- The scratch checkout

make_checkout() {
  host='' checkout='' ssh=${DOCKET_SSH:-ssh}
  case $SCRATCH in '' | /*) checkout=$SCRATCH ;; *) host=$SCRATCH ;; esac
  mark=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  checkout=$(on_host create) || refuse "cannot make a folder on ${host:-this machine}" "check SCRATCH"
  ask checkout-made "$host" "$checkout" "$mark" "$ssh"
  say "the scratch checkout is ${host:+$host:}$checkout/work"

  mkdir "$temporary/bin" "$temporary/logs" "$temporary/work"
  cp "$logs/before.log" "$logs/before.tree" "$temporary/logs"
  for tool in log-capture replay-gate tree-fp; do
    ln -s "$(cd "$(dirname "$(command -v "$tool")")" && pwd)/$tool" "$temporary/bin"
  done
  COPYFILE_DISABLE=1 tar -cf "$temporary/tools.tar" ${host:+-h} -C "$temporary" bin logs work
  upload "$temporary/tools.tar" "$checkout"
  upload "$temporary/work.tar" "$checkout/work"
  on_host tools || refuse "Docket's tools do not run there" "use static binaries, or put that system's own on its PATH"
}

# Fails if a checkout is left on record.
remove_checkouts() {
  marks=$(ask checkouts) || return
  left=0
  for each in $marks; do
    { learn checkout "$each" && seen=$(on_host remove) && ask checkout-gone "$each" "$seen"; } || left=1
  done
  return "$left"
}

upload() {
  host_shell "tar -xof - -C $(quote "$2")" <"$1" || refuse "cannot copy files to $2" "make docket-replay"
}

fetch_log() {
  ask set-aside "$1.log" >/dev/null
  # A red run is no failure here. The log says how it ended, and replay-gate whether it is whole.
  on_host "$1" >"$logs/$1.log" || :
  ask check-log "$1"
}

# on_host ACTION [ARG...] runs an action of host.sh. Values travel on stdin, so the host's login shell never reads them.
on_host() {
  words=$(quote "$host" "$checkout" "$mark" "$root" "$folder" "$DOCKET_SETUP" "$@")
  host_status=0
  { printf 'set -- %s\n' "$words" && ask host-script; } | host_shell sh >"$temporary/answer" || host_status=$?
  # The host's login may print a greeting. The answer starts below the line with the mark.
  { while read -r line && [ "$line" != "$mark" ]; do :; done && cat; } <"$temporary/answer"
  return "$host_status"
}

host_shell() {
  if [ -n "$host" ]; then as_user eval "$ssh $(quote "$host" "$1")"; else as_user sh -c "$1"; fi
}

# ---- Helpers

# Puts a question or a task to docket-lint. Its refusal ends the step.
ask() {
  DOCKET_TEST=$DOCKET_TEST DOCKET_CAPTURE_FLAGS=$DOCKET_CAPTURE_FLAGS DOCKET_SETUP=$DOCKET_SETUP SCRATCH=$SCRATCH \
    DOCKET_FILES=$DOCKET_FILES DOCKET_CLIENT=$DOCKET_CLIENT DOCKET_GATE_FLAGS=$DOCKET_GATE_FLAGS DOCKET_SSH=$DOCKET_SSH \
    DOCKET_AS=$DOCKET_AS docket-lint --step "$step" -- "$@"
}

# Asks a question whose answer is assignments to variables.
learn() { answers=$(ask "$@") || return; eval "$answers"; }

# Runs one of the user's own commands, which must not inherit our umask.
as_user() (umask "$users_umask" && "$@")

lock() {
  if [ -z "${RETRY_LOGS_DIR-}" ] || [ -z "$(ls -A "$logs" 2>/dev/null)" ]; then
    mkdir -p "$logs"
    [ -e "$logs/.gitignore" ] || echo '*' >"$logs/.gitignore"
  fi
  mkdir -p "$logs/steps"
  if holder=$(readlink "$logs/steps/lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$logs/steps/lock"; fi
  ln -s $$ "$logs/steps/lock" 2>/dev/null || refuse "another step is running, as $logs/steps/lock says" "wait for it"
  temporary=$(cd "$logs/steps" && pwd -P)/temporary
  trap 'rm -rf "$temporary" "$logs/steps/lock"' EXIT
  trap 'exit 1' HUP INT TERM
  rm -rf "$temporary"
  mkdir "$temporary"
}

# Prints a command line as words to run. A plain one stays as it is, so that the log and the docket show what was typed,
# and a missing program is known before anything starts. Any other is left for the shell of the host that runs it.
as_words() {
  sh -nc "$1" || refuse "this is not a shell command: $1" "check its quotes"
  plain="^ *[[:alnum:]_./+-]+( ([[:alnum:] _./:=,@%+-]|'[^']*'|\"[^\"\$\`\\\\]*\")*)?\$"
  case $1 in
    *"$newline"* | '. '* | 'exec '*) ;;
    *) if printf '%s\n' "$1" | grep -Eq "$plain"; then printf %s "$1"; return; fi ;;
  esac
  printf 'sh -c %s' "$(quote "$1")"
}

quote() { ask quote "$@"; }
say() { printf 'docket-%s: %s\n' "$step" "$1" >&2; }
next() { say "next: $1"; }
refuse() { say "$1" && next "$2" && exit 1; }

main
