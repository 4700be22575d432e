#!/bin/sh
# Spools one agent event, given on stdin or as the first argument, and starts the daemon if none runs.
# It prints nothing and always exits 0. Every agent waits for it, so it starts no process but one `cat`; and one `ps`
# where there is no /proc, or one `readlink` where it sees no daemon. The file format is described in docs/architecture.md.
# With AINB_PRINT_HEADER, it only prints the header, for code inside an agent that writes such files itself.

[ -n "${AINB_PRINT_HEADER-}" ] || exec >/dev/null 2>&1
trap '' XFSZ
umask 077
# bash takes these two from an exported SHELLOPTS.
set -C +eu
home=${AINB_HOME:-$HOME/.agents-in-a-box}

# The parent's name tells an agent from a plain script, even if it has exited by the time that the event is read.
# Claude Code names its own process, which saves starting `ps`.
name_parent() {
  parent=
  read -r parent <"/proc/$PPID/comm" || [ "$AINB_AGENT${CLAUDE_PID:+:}" = claude: ] ||
    parent=$(command -p ps -o comm= -p "$PPID")
}

# True if the daemon runs, in this pid namespace. It needs /proc.
sees_daemon() {
  # shellcheck disable=SC3013 # -ef is POSIX since 2024, and dash, busybox and bash 3.2 have it.
  read -r pid <"$home/notify.pid" && [ "/proc/$pid/cwd" -ef "$home" ] && [ "/proc/$pid/ns/pid" -ef /proc/self/ns/pid ]
}

write_header() {
  # Named variables only: a hook's environment holds API keys.
  printf '%s\0' ainb1 "agent=$AINB_AGENT" "tmux=$TMUX" "pane=$TMUX_PANE" "ppid=$PPID" "parent=$parent" "cwd=$PWD" \
    "event=$AINB_EVENT" "reply=$AINB_REPLY" "pidspace=$pid_space" "CLAUDE_PID=$CLAUDE_PID" \
    "CLAUDE_CODE_SESSION_ATTENDED=$CLAUDE_CODE_SESSION_ATTENDED" "CLAUDE_CONFIG_DIR=$CLAUDE_CONFIG_DIR" \
    "ANTHROPIC_MODEL=$ANTHROPIC_MODEL" "CLAUDE_CODE_USE_BEDROCK=$CLAUDE_CODE_USE_BEDROCK" \
    "CLAUDE_CODE_USE_VERTEX=$CLAUDE_CODE_USE_VERTEX" "CODEX_HOME=$CODEX_HOME" "GEMINI_CLI_HOME=$GEMINI_CLI_HOME" \
    "GEMINI_MODEL=$GEMINI_MODEL" "COPILOT_HOME=$COPILOT_HOME" "COPILOT_MODEL=$COPILOT_MODEL" \
    "OPENCODE_CONFIG=$OPENCODE_CONFIG" "OPENCODE_CONFIG_DIR=$OPENCODE_CONFIG_DIR" \
    "XDG_CONFIG_HOME=$XDG_CONFIG_HOME" "XDG_DATA_HOME=$XDG_DATA_HOME" "AINB_START=$AINB_START" \
    "AINB_FOLDER=$AINB_FOLDER" "AINB_SCRIPTED=$AINB_SCRIPTED" \
    "QWEN_CODE_MESSAGING_TOKEN=$QWEN_CODE_MESSAGING_TOKEN" ''
}

write_event() {
  is_open=1
  write_header || return
  if [ $# -gt 0 ]; then
    printf '%s' "$1" || return
  elif [ ! -t 0 ]; then
    command -p cat || return
  fi
  printf '\0%s' end
}

# With `set -C`, a name that is taken fails to open, and the next is tried.
spool_event() {
  n=0
  is_open=
  until write_event "$@" >"$home/spool/$$.$n"; do
    n=$((n + 1))
    [ -z "$is_open" ] && [ "$n" -lt 100 ] || return
    [ -d "$home/spool" ] || command -p mkdir -p "$home/spool" || return
  done
}

# Some agents end a hook's whole process group when it returns, so by then the command must be in another.
# macOS has no setsid, but it has bash, whose job control gives each job a group.
start_detached() {
  PATH=${PATH:+$PATH:}/usr/bin:/bin
  if command -v setsid; then
    setsid /bin/sh -c '"$@" &' sh "$@"
  else
    bash --posix -c 'set -m; "$@" &' sh "$@"
  fi </dev/null 4<&-
}

# The daemon touches its pid file after each drain, so a newer spool means that it may be stuck.
is_behind=
# shellcheck disable=SC3013 # -nt is POSIX since 2024, and dash, busybox and bash 3.2 have it.
[ "$home/spool" -nt "$home/notify.pid" ] && is_behind=1

# In a sandbox or a container, pids mean something else than they do to the daemon, which must then be told whose they are.
is_beside=
pid_space=
# A printed header may outlast this daemon.
if [ -z "$AINB_PRINT_HEADER" ] && sees_daemon; then
  is_beside=1
elif [ -d /proc/self ]; then
  pid_space=$(command -p readlink /proc/self/ns/pid)
fi

name_parent
if [ -n "$AINB_PRINT_HEADER" ]; then
  write_header
  exit
fi
if ! spool_event "$@"; then
  # The agent must never see a broken pipe.
  [ $# -gt 0 ] || [ -t 0 ] || command -p cat
fi

[ -z "$is_beside" ] || [ -n "$is_behind" ] || exit 0

# This script may be run through a link, or as a lone copy. The installed scripts then serve.
# A command that sources it names it in AINB_SCRIPT.
script=${AINB_SCRIPT:-$0}
case $script in */*) hooks=${script%/*} ;; *) hooks=. ;; esac
[ -f "$hooks/call.sh" ] && [ -x "$hooks/../bin/ainb" ] || hooks=$home/hooks
[ "$AINB_AUTOSTART" != 0 ] && [ -f "$hooks/call.sh" ] || exit 0
# shellcheck source=hooks/call.sh
. "$hooks/call.sh"

task=start
if is_sandboxed "$pid_space"; then
  # A daemon that was started here would see none of the host's processes, and would die with the sandbox.
  [ "${daemon_space:-$host_space}" != "$host_space" ] || exit 0
  # The last one ran in a container itself, which may be this one before a restart. So it is replaced if it is silent.
  task=watch
elif is_running notify; then
  [ -n "$is_behind" ] || exit 0
  task=watch
fi
is_running "$task" || start_detached "$hooks/../bin/ainb" revive "$task" "$$.$n"
exit 0
