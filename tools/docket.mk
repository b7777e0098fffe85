# docket.mk: Docket's team path, from a failing test to a closed docket, as make targets.
#
#     DOCKET_TEST = pytest -q
#     include docket.mk
#
# `make docket-help` lists the steps. It needs GNU make 3.81 or later, a POSIX sh, git, tar and the five Docket tools.
#
# make compares timestamps, which cannot tell whether evidence is stale. So make only picks the step. The work is done
# by the two shell programs below, which make never expands: they read as plain sh.

docket_steps := capture draft check replay freeze send rerun close abandon remove
docket_targets := $(addprefix docket-,help $(docket_steps))
docket_settings := DOCKET_TEST DOCKET_SETUP DOCKET_FILES DOCKET_CLIENT DOCKET_SSH DOCKET_CAPTURE_FLAGS DOCKET_GATE_FLAGS

# A value from a makefile is expanded as usual. One from the command line or the environment is taken as typed.
docket_is_typed = $(filter command environment,$(origin $1))
docket_quote = '$(subst ','\'',$1)'
docket_assign = $1=$(call docket_quote,$(if $(call docket_is_typed,$1),$(value $1),$($1)));
docket_values = $(foreach name,SCRATCH $(docket_settings),$(call docket_assign,$(name))) \
  host_program=$(call docket_quote,$(value docket_there));

# make expands what it exports: command-line variables, and after a bare `export`, everything. SCRATCH may mean something
# else to the makefile's own targets.
unexport docket_steps docket_targets docket_settings docket_is_typed docket_quote docket_assign docket_values
unexport docket_goal docket_earlier docket_here docket_there
unexport $(foreach name,$(docket_settings) $(if $(filter docket-%,$(value MAKECMDGOALS)),SCRATCH), \
  $(if $(filter command,$(origin $(name))),$(name)))

docket_goal := $(.DEFAULT_GOAL)

.PHONY: $(docket_targets)
$(docket_targets): export docket_program = $(docket_values) $(value docket_here)
$(docket_targets):
	@sh -c 'eval "$$docket_program"' docket.mk $(@:docket-%=%)

# Steps that are asked for together run in the path's order, even under -j. No step ever starts another.
docket_earlier :=
$(foreach step,$(filter $(value MAKECMDGOALS),$(docket_targets)), \
  $(eval $(step): | $(docket_earlier))$(eval docket_earlier := $(step)))

.DEFAULT_GOAL := $(docket_goal)

# ---- What runs here ---------------------------------------------------------------------------------------------------

define docket_here
set -eu
step=$1
# The test command may be make itself, and must run as it will on the scratch host.
unset docket_program MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CDPATH
logs=${RETRY_LOGS_DIR:-.retry-logs}
docket=$logs/docket.txt
state=$logs/steps
newline='
'

main() {
  if [ "$step" = help ]; then step_help; return; fi
  for tool in git tar docket-lint log-capture prompt-freeze replay-gate tree-fp; do
    command -v "$tool" >/dev/null || refuse "$tool is not on PATH" "install it"
  done
  root=$(git rev-parse --show-toplevel 2>/dev/null) || root=$(pwd -P)
  folder=$(git rev-parse --show-prefix 2>/dev/null) || folder=
  lock
  case $step in
    capture | remove) ;;
    *) if is_closed; then refuse "the docket is closed" "make docket-remove; then docket-capture starts a new one"; fi ;;
  esac
  "step_$step"
}

step_help() {
  cat <<'HELP'
The steps, in order. Each refuses to run until those before it have passed, on the files as they are now.

  docket-capture  run the failing test twice, and see that it fails the same way
  docket-draft    start the docket, for the author to fill in
  docket-check    check the docket against its rules and the log
  docket-replay   reproduce the failure in a fresh scratch checkout
  docket-freeze   write the prompt, and freeze it with one send
  docket-send     give the prompt to the client, once, and keep the reply as a patch
  docket-rerun    apply the patch in the scratch checkout, run the test and judge the fix
  docket-close    record the outcome in the docket
  docket-abandon  or close it at any point, for a person to rewrite
  docket-remove   remove the scratch checkout, and record the date

Variables:

  DOCKET_TEST           the command that fails
  DOCKET_SETUP          a command that prepares the scratch checkout; the PATH that it sets is kept
  DOCKET_FILES          files to add to the prompt
  DOCKET_CLIENT         a command that reads the prompt on stdin and prints a unified diff
  SCRATCH               user@host to replay over ssh, or /a/folder; by default, a local temporary folder
  DOCKET_SSH            the ssh command, with any options
  DOCKET_CAPTURE_FLAGS  more options for log-capture, such as --timeout 5m
  DOCKET_GATE_FLAGS     more options for replay-gate, such as --mask 'order-[0-9]+'
HELP
}

step_capture() {
  [ -n "$DOCKET_TEST" ] || refuse "there is no test command" "set it, as in: DOCKET_TEST = pytest -q"
  if is_closed; then put_away; fi
  rm -f "$state/capture"
  command=$(as_words "$DOCKET_TEST")
  case $DOCKET_TEST in *"$root"/*) say "warning: the command names $root, so a replay may not run the scratch copy" ;; esac
  eval "log-capture before --tree . --expect fail $DOCKET_CAPTURE_FLAGS -- $command" ||
    refuse "the test command did not run to a failure" "read $logs/before.log, and check DOCKET_TEST"
  log-capture again --like "$logs/before.log" --expect fail && gate before again ||
    refuse "the failure is not stable" "make the test fail the same way twice, or --mask its noise in DOCKET_GATE_FLAGS"
  tree-fp --like "$logs/before.tree" --manifest >"$state/tree"
  list_files >/dev/null
  record capture DOCKET_TEST DOCKET_CAPTURE_FLAGS before.log again.log
  next "make docket-draft"
}

step_draft() {
  need capture
  if [ -e "$docket" ]; then
    say "$docket exists, and is left as it is; remove it to draft another"
  else
    docket-lint --new docket --from "$logs/before.log" >"$temporary/docket.txt"
    echo "# Optionally, write the globs of the files that the patch may change.${newline}may_change:" >>"$temporary/docket.txt"
    ask_for_a_plan "$temporary/docket.txt"
    mv "$temporary/docket.txt" "$docket"
    echo "wrote $docket"
  fi
  next "the author fills in $docket, then the clerk runs make docket-check"
}

step_check() {
  need capture
  rm -f "$state/check"
  [ -e "$docket" ] || refuse "there is no $docket" "make docket-draft"
  docket-lint "$docket" --log "$logs/before.log" ||
    refuse "the docket goes back to its author" "correct $docket, then make docket-check"
  record check steps/capture docket.txt
  next "make docket-replay"
}

step_replay() {
  need capture check
  rm -f "$state/replay"
  remove_checkout
  make_checkout
  if [ -n "$DOCKET_SETUP" ]; then
    fetch_log setup
    grep -qx exit=0 "$temporary/header" || refuse "the set-up command failed" "read $logs/setup.log, and check DOCKET_SETUP"
  fi
  fetch_log replay
  gate before replay ||
    refuse "the scratch host does not show the same failure" "read $logs/replay.log; DOCKET_SETUP installs what it lacks"
  record replay steps/capture DOCKET_SETUP SCRATCH replay.log replay.json
  if [ -e "$state/send" ]; then next "make docket-rerun"; else next "make docket-freeze"; fi
}

step_freeze() {
  refuse_second_send
  need capture check replay
  rm -f "$state/freeze"
  write_prompt >"$temporary/prompt.txt"
  set -- --ticket "$(field docket_id)" --retry-owner "$(field patch_author)" --tree "$(logged_tree)"
  if [ -e "$logs/freeze.json" ]; then
    # Only one freeze may hold a send. Writing the earlier one again, with no --allow-retry, withdraws its permit.
    superseded=$(set_aside freeze json)
    prompt-freeze --prompt "$state/prompt.txt" --out "$superseded" >/dev/null
    set -- "$@" --supersedes "$superseded"
  fi
  prompt-freeze --prompt - --out "$logs/freeze.json" --allow-retry "$@" <"$temporary/prompt.txt"
  cp "$temporary/prompt.txt" "$state/prompt.txt"
  mv "$temporary/prompt.txt" "$logs/prompt.txt"
  record freeze steps/check steps/replay DOCKET_FILES prompt.txt freeze.json
  next "read $logs/prompt.txt, then make docket-send"
}

step_send() {
  refuse_second_send
  need capture check replay freeze
  [ -n "$DOCKET_CLIENT" ] || refuse "there is no client" "set DOCKET_CLIENT to a command that reads a prompt and prints a diff"
  command=$(as_words "$DOCKET_CLIENT")
  set_aside fix patch >/dev/null
  cp "$docket" "$state/docket.txt"
  # The send goes on record first, so that an interruption cannot leave room for another.
  record send tree docket.txt prompt.txt
  if ! eval "prompt-freeze --check \"\$logs/freeze.json\" --send -- $command" >"$logs/reply.txt"; then
    if is_unspent; then
      rm "$state/send" "$logs/reply.txt"
      refuse "the client did not start, and nothing was sent" "check DOCKET_CLIENT"
    fi
    refuse "the client failed, and the one send is spent" "read $logs/reply.txt, then make docket-abandon"
  fi
  [ -s "$logs/reply.txt" ] ||
    refuse "the client printed nothing, and the one send is spent" "save the reply as $logs/fix.patch, or make docket-abandon"
  # A reply often lacks the final newline that a diff needs.
  { cat "$logs/reply.txt" && if [ -n "$(tail -c 1 "$logs/reply.txt")" ]; then echo; fi; } >"$logs/fix.patch"
  echo "wrote $logs/fix.patch"
  next "read $logs/fix.patch, since the next step runs it; then make docket-rerun"
}

step_rerun() {
  need capture check replay send
  rm -f "$state/rerun"
  mend="mend $logs/fix.patch and make docket-rerun, or make docket-abandon"
  [ -s "$logs/fix.patch" ] || refuse "there is no patch" "save the reply as $logs/fix.patch, or make docket-abandon"
  [ "$(cat "$logs/fix.patch")" = "$(cat "$logs/reply.txt")" ] || say "note: $logs/fix.patch is not the client's reply as it came"
  cp "$logs/fix.patch" "$temporary/fix.patch"
  git -C "$root" -c core.quotePath=true apply --numstat <"$temporary/fix.patch" >"$temporary/fix.paths" ||
    refuse "the reply is not a unified diff" "$mend"
  load_checkout
  on_host reset || refuse "cannot use the scratch checkout" "make docket-replay for a new one"
  upload . -C "$temporary" fix.patch fix.paths
  on_host apply || refuse "the patch was not run" "$mend"
  fetch_log after
  [ "$(fact fix.patch)" = "$(hash_of <"$temporary/fix.patch")" ] || refuse "the patch was edited during the run" "make docket-rerun"
  may_change=$(field may_change 2>/dev/null) || [ $? = 1 ]
  allow=$(allowed_globs)
  verdict=0
  gate replay after --fixed "$allow" || verdict=$?
  [ "$verdict" -le 1 ] || refuse "the run proves nothing" "read $logs/after.log, then make docket-rerun or docket-abandon"
  record rerun steps/replay steps/send DOCKET_GATE_FLAGS fix.patch after.log after.json
  [ "$verdict" = 0 ] || refuse "the patch is not a fix" "make docket-close, or docket-abandon"
  next "make docket-close"
}

step_close() {
  need capture check replay send rerun
  if docket-lint "$docket" --close --verdict "$logs/after.json" --log "$logs/before.log" --prompt "$logs/prompt.txt"; then
    next "make docket-remove; a person reads $logs/fix.patch, and applies it from the root with git apply"
  elif is_closed; then
    refuse "the docket is closed with no fix" "make docket-remove; a person takes over"
  else
    refuse "that verdict closes no docket" "correct the run and make docket-rerun, or make docket-abandon"
  fi
}

step_abandon() {
  [ -e "$docket" ] || refuse "there is no $docket to close" "make docket-remove, if there is a scratch checkout"
  docket-lint "$docket" --close --outcome human-rewrite || is_closed ||
    refuse "only a complete docket can be closed" "correct $docket; or remove it, if nothing was sent"
  next "make docket-remove"
}

step_remove() {
  if is_closed; then
    remove_checkout
    docket-lint "$docket" --checkout-removed
    echo "checkout_removed: $(field checkout_removed)"
  elif [ -e "$docket" ] && [ -e "$state/replay" ]; then
    refuse "the docket is open, and needs its checkout" "make docket-close, or docket-abandon"
  else
    rm -f "$state/replay"
    remove_checkout
  fi
}

# -- Freshness. A step that passes records a hash of each thing that it rests on, and later steps compare them.

record() {
  passed=$1 && shift
  for name; do echo "$(fact "$name") $name"; done >"$temporary/record"
  mv "$temporary/record" "$state/$passed"
}

fact() {
  case $1 in
    DOCKET_* | SCRATCH) eval "printf %s \"\$$1\"" | hash_of ;;
    tree) logged_tree ;;
    *) if [ -f "$logs/$1" ]; then hash_of <"$logs/$1"; else echo absent; fi ;;
  esac
}

need() {
  for earlier; do
    [ -s "$state/$earlier" ] || refuse "docket-$earlier has not passed" "make docket-$earlier"
    redo="make docket-$earlier"
    [ "$earlier" != send ] || redo="restore it (the docket that was sent is $state/docket.txt), or make docket-abandon"
    while read -r recorded name; do
      case $name in
        # A variable need not be repeated for each step.
        DOCKET_* | SCRATCH) eval "[ -n \"\$$name\" ]" || continue; change="$name has changed" ;;
        steps/*) change="docket-${name#steps/} has run again" ;;
        tree) change="the tree has changed" ;;
        *) change="$logs/$name has changed" ;;
      esac
      [ "$(fact "$name")" = "$recorded" ] || refuse "$change since docket-$earlier" "$redo"
    done <"$state/$earlier"
    [ "$earlier" != capture ] || need_same_tree
  done
}

need_same_tree() {
  redo="make docket-capture"
  [ ! -e "$state/send" ] || redo="put the tree back until the docket is closed, or make docket-abandon"
  # Status 2 may only mean a new commit of the same content, so the list of files decides.
  tree-fp --against "$state/tree" >"$temporary/changes" 2>"$temporary/errors" || [ $? = 2 ] ||
    refuse "$(cat "$temporary/errors")" "$redo"
  if sed 1d "$temporary/changes" | grep -v '__pycache__/.*\.pyc$' >&2 || ! list_files >/dev/null; then
    refuse "the tree has changed since docket-capture" "$redo"
  fi
}

refuse_second_send() {
  if [ -e "$state/send" ] || { [ -e "$logs/freeze.json" ] && ! is_unspent; }; then
    refuse "this docket has no send left" "make docket-rerun, or docket-abandon"
  fi
}

lock() {
  if [ -z "$(ls -A "$logs" 2>/dev/null)" ]; then mkdir -p "$logs" && echo '*' >"$logs/.gitignore"; fi
  mkdir -p "$state"
  if holder=$(readlink "$state/lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$state/lock"; fi
  ln -s $$ "$state/lock" 2>/dev/null || refuse "another step is running, as $state/lock says" "wait for it"
  temporary=$(cd "$state" && pwd -P)/temporary
  trap 'rm -rf "$temporary" "$state/lock"' EXIT
  trap 'exit 1' HUP INT TERM
  rm -rf "$temporary"
  mkdir -m 700 "$temporary"
}

# -- The docket, the prompt and the verdicts.

field() { docket-lint "$docket" --get "$1"; }
is_closed() { field outcome >/dev/null 2>&1; }
is_unspent() { prompt-freeze --check "$logs/freeze.json" >/dev/null 2>&1; }
logged_tree() { sed -n '1s/.*://p' "$logs/before.tree"; }

# gate FIRST SECOND [--fixed WORDS] shows the verdict, and keeps it as SECOND.json.
gate() {
  result=$logs/$2.json
  eval "set -- \"\$logs/$1.log\" \"\$logs/$2.log\" ${3-} ${4-} $DOCKET_GATE_FLAGS"
  replay-gate "$@" --format json >"$result" 2>/dev/null
  answer=$?
  replay-gate "$@" --format text
  return "$answer"
}

# Prints may_change as quoted --allow options. Commas divide it. So do spaces, unless the glob matches a file as it is.
allowed_globs() (
  cd "$root"
  IFS=$newline
  printf '%s\n' "$may_change" | tr -d '`"' | tr , '\n' |
    while IFS=' ' read -r glob; do
      if set -- $glob && [ -e "${1-}" ]; then printf '%s\n' "$glob"; else printf '%s\n' "$glob" | tr ' ' '\n'; fi
    done |
    while read -r glob; do [ -z "$glob" ] || printf ' --allow %s' "$(quote "$glob")"; done
)

write_prompt() {
  docket-lint "$docket" --log "$logs/before.log" --verdict "$logs/replay.json" --format brief
  [ -z "$folder" ] || printf 'The command ran in %s. Paths in the diff start at the root of the repository.\n' "$folder"
  [ -n "$DOCKET_FILES" ] || say "the prompt has no source files; DOCKET_FILES adds them"
  eval "set -- $DOCKET_FILES"
  for file; do
    [ -f "$file" ] || refuse "there is no file $file" "check DOCKET_FILES"
    printf '\n==> %s <==\n' "$folder$file"
    cat <"$file"
  done
}

# A third try at one check needs a plan, which docket-lint asks for once the docket says what it follows.
ask_for_a_plan() {
  last=$logs/closed/latest/docket.txt
  if [ -e "$last" ] && [ "$(docket-lint "$last" --get outcome)" != fixed ] &&
    [ "$(docket-lint "$last" --get failing_check)" = "$(docket-lint "$1" --get failing_check 2>/dev/null)" ]; then
    printf 'supersedes: %s\n' "$(docket-lint "$last" --get docket_id)" >>"$1"
    printf '# Write what a person will do differently this time.\nrewrite_plan:\n' >>"$1"
  fi
}

# Makes room for the next docket. Logs are copied, since log-capture reads them to know what runs leave behind.
put_away() {
  field checkout_removed >/dev/null 2>&1 || refuse "the last docket's checkout is not on record as removed" "make docket-remove"
  number=1
  while [ -e "$logs/closed/$number" ]; do number=$((number + 1)); done
  mkdir -p "$logs/closed/$number"
  for name in before.log before.tree again.log again.tree; do
    [ ! -e "$logs/$name" ] || cp -p "$logs/$name" "$logs/closed/$number"
  done
  (cd "$state" && rm -f check replay freeze send rerun docket.txt prompt.txt ../closed/latest)
  for file in "$logs"/freeze.* "$logs"/fix.*patch "$logs/setup.log" "$logs/replay.log" "$logs/after.log" "$logs/again.json" \
    "$logs/replay.json" "$logs/after.json" "$logs/prompt.txt" "$logs/reply.txt" "$docket"; do
    [ ! -e "$file" ] || mv "$file" "$logs/closed/$number"
  done
  ln -s "$number" "$logs/closed/latest"
  say "the last docket and its evidence are now in $logs/closed/$number"
}

# set_aside NAME EXTENSION keeps a file under the next free number, as log-capture does, and prints its new path.
set_aside() {
  [ -e "$logs/$1.$2" ] || return 0
  number=1
  while [ -e "$logs/$1.$number.$2" ]; do number=$((number + 1)); done
  mv "$logs/$1.$2" "$logs/$1.$number.$2"
  [ ! -e "$logs/$1.tree" ] || mv "$logs/$1.tree" "$logs/$1.$number.tree"
  printf '%s\n' "$logs/$1.$number.$2"
}

# -- The scratch checkout.

make_checkout() {
  host='' parent='' checkout='' ssh=${DOCKET_SSH:-ssh}
  case $SCRATCH in
    '' | /*) parent=$SCRATCH ;;
    ssh://*) host=$SCRATCH ;;
    -* | */* | *[[:space:]]*) refuse "SCRATCH is neither user@host nor an absolute path: $SCRATCH" "correct it" ;;
    *) host=$SCRATCH ;;
  esac
  practice_host=$(field practice_host)
  case $practice_host in *"${host##*[@/]}"*) ;; *) say "warning: the docket names $practice_host, not $host" ;; esac
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  checkout=$(on_host create) || refuse "cannot make a folder on ${host:-this machine}" "check SCRATCH"
  checkout=${checkout##*"$newline"}
  assignments host ssh checkout token >"$state/checkout"
  say "the scratch checkout is ${host:+$host:}$checkout/work"

  mkdir "$temporary/bin" "$temporary/logs" "$temporary/work"
  cp "$logs/before.log" "$logs/before.tree" "$temporary/logs"
  for tool in log-capture tree-fp; do
    ln -s "$(cd "$(dirname "$(command -v "$tool")")" && pwd)/$tool" "$temporary/bin"
  done
  upload . ${host:+-h} -C "$temporary" bin logs work
  # The list ends with the log and its manifest, which are already there, out of the patch's reach.
  list_files >"$temporary/listed"
  (export LC_ALL=C && tr '\0\n' '\n\1' | sed '$d' | sed '$d' | tr '\n\1' '\0\n') <"$temporary/listed" >"$temporary/files"
  upload work -C "$root" --null -T "$temporary/files"
  on_host tools || refuse "log-capture and tree-fp do not run there" "use static binaries, or put that system's own on its PATH"
}

list_files() (
  RETRY_LOGS_DIR=$(cd "$logs" && pwd -P) && export RETRY_LOGS_DIR && cd "$root" &&
    log-capture --files "$RETRY_LOGS_DIR/before.log"
)

load_checkout() {
  [ -e "$state/checkout" ] || refuse "there is no scratch checkout" "make docket-replay"
  eval "$(cat "$state/checkout")"
  parent='' ssh=${DOCKET_SSH:-$ssh}
}

remove_checkout() {
  [ -e "$state/checkout" ] || return 0
  load_checkout
  on_host remove || refuse "${host:+$host:}$checkout was not removed" "try again; or see to it yourself, then remove $state/checkout"
  rm "$state/checkout"
}

# A pipe would hide a failure of the first tar, so the archive is a file.
upload() {
  into=$checkout/$1 && shift
  COPYFILE_DISABLE=1 tar -cf "$temporary/upload.tar" "$@"
  host_shell "tar -xof - -C $(quote "$into")" <"$temporary/upload.tar" || refuse "cannot copy files to $into" "make docket-replay"
}

fetch_log() {
  set_aside "$1" log >/dev/null
  (umask 077 && : >"$logs/$1.log")
  # A red run is no failure here. The log says how it ended, and replay-gate whether it is whole.
  on_host "$1" >"$logs/$1.log" || :
  sed '/^$/q' "$logs/$1.log" >"$temporary/header"
  # Without its header or its manifest, a log would be judged with no look at what the patch changed.
  [ "$(sed 1q "$temporary/header")" = "label=$1" ] && grep -q '^manifest_sha256=' "$temporary/header" ||
    refuse "no log with a tree came back as $logs/$1.log" "see that the host answers, and that its login prints nothing"
}

# Values travel on stdin, so the host's login shell never reads them.
on_host() {
  {
    assignments host parent checkout token root folder DOCKET_SETUP
    printf '%s\nhost_%s </dev/null\n' "$host_program" "$1"
  } | host_shell sh
}

host_shell() {
  if [ -n "$host" ]; then eval "$ssh \"\$host\" \"\$1\""; else sh -c "$1"; fi
}

# -- Words and messages.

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

assignments() { for name; do eval "value=\$$name" && printf '%s=%s\n' "$name" "$(quote "$value")"; done; }
quote() { printf "%s'\n" "$1" | LC_ALL=C sed -e "s/'/'\\\\''/g" -e "1s/^/'/" -e "\$s/\\\\''\$//"; }
hash_of() { git hash-object --stdin; }
say() { printf 'docket-%s: %s\n' "$step" "$1" >&2; }
next() { say "next: $1"; }
refuse() { say "$1" && next "$2" && exit 1; }

main
endef

# ---- What runs on the scratch host, which may be this one -------------------------------------------------------------

define docket_there
set -eu
unset CDPATH GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE VIRTUAL_ENV
fail() { printf '%s: %s\n' "${host:-scratch}" "$1" >&2 && exit 1; }

host_create() {
  checkout=$(mktemp -d "${parent:-${TMPDIR:-/tmp}}/docket.XXXXXX")
  echo "$token" >"$checkout/owner"
  cd "$checkout" && pwd -P
}

host_find() {
  [ -e "$checkout" ] || fail "$checkout is gone"
  [ ! -L "$checkout" ] && [ "$(cat "$checkout/owner" 2>/dev/null)" = "$token" ] ||
    fail "$checkout is not the folder that docket-replay made"
}

host_tools() {
  for tool in log-capture tree-fp; do
    # A binary from another kind of system cannot run, but the host may have its own.
    "$checkout/bin/$tool" --version >/dev/null 2>&1 || ln -sf "$(command -v "$tool")" "$checkout/bin/$tool"
    "$checkout/bin/$tool" --version >/dev/null
  done
  # An entry inside the author's tree, such as an active virtual environment, would run the unpatched code.
  path='' IFS=:
  set -f
  for entry in $PATH; do
    real=$(cd "$entry" 2>/dev/null && pwd -P) || real=$entry
    case $host:$real/ in :"$root"/*) entry=$checkout/work${real#"$root"} ;; esac
    path=${path:+$path:}$entry
  done
  printf %s "$path" >"$checkout/path"
}

enter() {
  host_find
  cd "$checkout/work/$1"
  PATH=$checkout/bin:$(cat "$checkout/path")
  export PATH RETRY_LOGS_DIR="$checkout/logs" GIT_CEILING_DIRECTORIES="$checkout"
}

host_setup() {
  enter "$folder"
  printf '%s\n' "$DOCKET_SETUP" >"$checkout/setup"
  log-capture setup --tree "$checkout/work" --stdout sh -c '. "$1/setup" && printf %s "$PATH" >"$1/path"' sh "$checkout"
}

host_replay() {
  enter "$folder"
  log-capture replay --like "$checkout/logs/before.log" --clean-env --stdout || :
  note_tree
}

host_after() {
  enter "$folder"
  log-capture after --like "$checkout/logs/replay.log" --stdout || :
  note_tree
}

note_tree() {
  tree-fp --plain "$checkout/work" --like "$checkout/logs/replay.tree" --manifest >"$checkout/known.tree" 2>/dev/null
}

# Applies all of a patch or none of it, with no guess at its context.
patch_tree() {
  if command -v git >/dev/null; then
    git apply --whitespace=nowarn "$@"
  elif command -v patch >/dev/null; then
    [ "$1" = -R ] && set -- -R -i "$2" || set -- -i "$1"
    patch -p1 -f -s -F0 --dry-run "$@" && patch -p1 -f -s -F0 --no-backup-if-mismatch "$@"
  else
    fail "neither git nor patch is installed"
  fi >&2
}

host_reset() {
  enter .
  # An edit by hand would be taken for the patch's work.
  if ! tree-fp --plain --against ../known.tree >../changes 2>/dev/null; then
    cat ../changes >&2
    fail "$checkout/work has changed since its last run"
  fi
  [ -e ../applied.patch ] || return 0
  patch_tree -R ../applied.patch
  rm ../applied.patch
  note_tree
}

host_apply() {
  enter .
  patch_tree ../fix.patch
  mv ../fix.patch ../applied.patch
  # replay-gate cannot see an ignored file, and an installed package is a fine place to rig a test.
  tree-fp --plain --against ../known.tree 2>/dev/null | cut -f 2- >../changes
  note_tree
  if cut -f 3- ../fix.paths | grep -vxFf ../changes >&2; then
    fail "the patch names the files above, which the tree does not show as changed: they may be ignored"
  fi
}

host_remove() {
  [ -e "$checkout" ] || [ -L "$checkout" ] || return 0
  host_find
  # Some package caches are read-only. The owner's mark goes last, so that a failure here can be tried again.
  rm -rf "$checkout/work" 2>/dev/null || { chmod -R u+rwx "$checkout/work" && rm -rf "$checkout/work"; } || exit 1
  rm -rf "$checkout"
}
endef
