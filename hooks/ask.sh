#!/bin/sh
# Spools an event like notify.sh, then prints the daemon's answer, if it gives one: a decision, or context for a prompt.
# On a timeout, a signal or a dead daemon it prints nothing, and the agent goes on as if there were no hook.

hooks=${0%/*}
exec 2>/dev/null
# shellcheck source=hooks/call.sh
. "$hooks/call.sh"

if ! { is_daemon_up && open_reply 2; }; then
  exec "$hooks/notify.sh"
fi
trap 'end_holder; exit 0' HUP INT TERM
AINB_REPLY=$reply_name "$hooks/notify.sh"
read_reply || exit 0
if [ "$answer" = wait ]; then
  IFS= read -r answer <&4 || exit 0
fi
[ -z "$answer" ] || printf '%s\n' "$answer"
exit 0
