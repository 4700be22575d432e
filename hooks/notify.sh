#!/bin/sh
# Spools one agent event, given on stdin or as the first argument, and starts the daemon if none runs.
# It prints nothing and always exits 0. Every agent waits for it, so it starts no process but one `cat`.
# The file format is described in docs/architecture.md.
# shellcheck disable=SC3013 # -ef and -nt are POSIX since 2024, and dash, busybox and bash 3.2 have them.

exec >/dev/null 2>&1
trap '' XFSZ
umask 077
# bash takes these two from an exported SHELLOPTS.
set -C +eu
home=${AINB_HOME:-$HOME/.agents-in-a-box}

# Our processes work in $home, which tells them from a zombie or a reused pid wherever /proc exists.
is_running() {
  read -r pid <"$home/$1.pid" || return
  [ "/proc/$pid/cwd" -ef "$home" ] || { [ ! -d /proc/self ] && kill -0 "$pid"; }
}

open_spool_file() {
  n=0
  until command exec 3>"$home/spool/$$.$n"; do
    n=$((n + 1))
    [ "$n" -lt 100 ] || return
    [ -d "$home/spool" ] || command -p mkdir -p "$home/spool" || return
  done
}

write_event() {
  # The parent's name tells an agent from a plain script, even if it has exited by the time this is read.
  read -r parent <"/proc/$PPID/comm"
  # Named variables only: a hook's environment holds API keys.
  printf '%s\0' ainb1 "agent=$AINB_AGENT" "tmux=$TMUX" "pane=$TMUX_PANE" "ppid=$PPID" "parent=$parent" "cwd=$PWD" \
    "event=$AINB_EVENT" "reply=$AINB_REPLY" "CLAUDE_PID=$CLAUDE_PID" \
    "CLAUDE_CODE_SESSION_ATTENDED=$CLAUDE_CODE_SESSION_ATTENDED" '' || return
  if [ $# -gt 0 ]; then
    printf '%s' "$1" || return
  elif [ ! -t 0 ]; then
    command -p cat || return
  fi
  printf '\0%s' end
}

# The daemon touches its pid file after each drain, so a newer spool means that it may be stuck.
task=start
if is_running notify; then
  task=
  [ "$home/spool" -nt "$home/notify.pid" ] && task=watch
fi

if ! { open_spool_file && write_event "$@" >&3; }; then
  # The agent must never see a broken pipe.
  [ $# -gt 0 ] || [ -t 0 ] || command -p cat
fi

if [ -n "$task" ] && [ "$AINB_AUTOSTART" != 0 ] && ! is_running "$task"; then
  case $0 in */*) launcher=${0%/*}/../bin/ainb ;; *) launcher=../bin/ainb ;; esac
  [ -x "$launcher" ] || launcher=$home/bin/ainb
  # Some agents end a hook's whole process group when it returns.
  detach=$(command -pv setsid)
  ${detach:+"$detach"} "$launcher" revive "$task" "$$.$n" </dev/null 3>&- 4<&- &
fi
exit 0
