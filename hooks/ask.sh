#!/bin/sh
# ask.sh [--briefly]: spools an event like notify.sh, then prints the daemon's answer, if it gives one: a decision, or
# context for a prompt. With no answer it prints nothing, and the agent goes on as if there were no hook.
#
# A daemon that holds a request renames the hook's pipe, and says `wait`. It removes the pipe as it answers or lets go. So a
# pipe that closes and still exists means that the daemon has gone, and the next one can open it (lib/protocol/hook-pipes.ts).
# With --briefly the hook waits only for a daemon that is running, and for two seconds.

hooks=${0%/*}
is_brief=${1-}
exec 2>/dev/null
# bash takes these from an exported SHELLOPTS.
set +efu
# shellcheck source=hooks/call.sh
. "$hooks/call.sh"

# After a failure, revive.sh adds a line to its pid file, and rests before the next attempt.
has_start_failed() {
  is_running start && { read -r _ && read -r _; } <"$home/start.pid"
}

# True if notify.sh will start a daemon.
expects_daemon() {
  [ -z "$is_brief" ] && [ "$AINB_AUTOSTART" != 0 ] && ! has_start_failed && ! is_sandboxed "$(print_pid_space)" &&
    (umask 077 && command -p mkdir -p "$home/replies")
}

# Sets $pipe to the pipe's present name.
find_pipe() {
  for pipe in "$reply"*; do [ ! -p "$pipe" ] || return 0; done
  return 1
}

stop_waiting() {
  end_holder
  ! find_pipe || command -p rm -f "$pipe"
}

# Decides whether to go on, after $waited seconds with no daemon on the pipe.
may_wait() {
  [ -z "$is_brief" ] && find_pipe && [ -f "$0" ] && kill -0 "$PPID" || return
  # The pane shows this request's dialog, so waiting holds nobody up.
  case $pipe in *.shown.held) is_daemon_up || return $((waited >= 3600)) ;; esac
  ! has_start_failed || return
  # A start may have to build an update, or copy a large database.
  if [ "$waited" -le 20 ] && is_running start; then limit=$((waited + 10)); fi
  [ "$waited" -lt "$limit" ]
}

# Reads the next line into $answer, from this daemon or a later one. With no writer on the pipe, a read fails at once.
read_answer() {
  waited=0
  limit=10
  until IFS= read -r answer <&4; do
    holder=
    if ! may_wait; then
      stop_waiting
      # Until its name was removed, a daemon could still open the pipe.
      IFS= read -r answer <&4
      return
    fi
    # In the background, so that a signal ends the hook at once.
    PATH=/bin:/usr/bin:$PATH sleep 1 >/dev/null 4<&- &
    holder=$!
    wait "$holder"
    holder=
    waited=$((waited + 1))
  done
  end_holder
}

if ! { { is_daemon_up || expects_daemon; } && open_reply 2; }; then
  exec "$hooks/notify.sh"
fi
trap 'stop_waiting; exit 0' HUP INT TERM
AINB_REPLY=$reply_name "$hooks/notify.sh"
answer='wait'
while [ "$answer" = wait ]; do
  read_answer || exit 0
done
[ -z "$answer" ] || printf '%s\n' "$answer"
exit 0
