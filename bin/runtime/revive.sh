# shellcheck shell=sh disable=SC2154 # The caller sets root, and sources hooks/call.sh.
# `ainb revive start|watch SPOOL_FILE`, run detached by the hook: start the daemon, or replace it if it is stuck.
# While TASK.pid names this process, no hook starts another.

task=$2
cd "$home" || exit 1
home=$PWD
export AINB_HOME="$home"

claim_task() {
  (set -C && echo "$$" >"$task.pid") 2>/dev/null
}

if ! claim_task; then
  # An empty file was made a moment ago by a rival, unless it is old.
  [ -s "$task.pid" ] || [ -n "$(find "$task.pid" -mmin +1)" ] || exit 0
  ! is_running "$task" || exit 0
  rm -f "$task.pid"
  claim_task || exit 0
fi
trap 'rm -f "$home/$task.pid"' EXIT
trap 'exit 1' TERM

if [ "$task" = watch ]; then
  sleep 3
  [ -e "spool/$3" ] || exit 0
fi
problem=$("$root/bin/ainb" daemon start 2>&1) && exit 0
# This tells hooks/ask.sh not to wait for a daemon.
echo failed >>"$task.pid"

if [ -f "$root/tmux/problem.sh" ]; then
  # shellcheck source=tmux/problem.sh
  . "$root/tmux/problem.sh"
  show_problem "$problem"
fi
# With no daemon the spool only grows, so past 100,000 events or 1 GiB the oldest go.
# shellcheck disable=SC2012 # The names are digits and dots.
excess=$(ls -tsk spool | awk -v most="${AINB_SPOOL_LIMIT:-100000}" \
  'NR > 1 { size += $1; if (NR - 1 > most || size > 1048576) print "spool/" $2 }')
if [ -n "$excess" ]; then
  umask 077
  [ -z "$(find notify.log -size +2048)" ] || mv notify.log notify.log.1
  echo "$(date -u +%Y-%m-%dT%H:%M:%SZ) with no daemon, dropped the $(($(echo "$excess" | wc -l))) oldest events" >>notify.log
  echo "$excess" | xargs rm -f
fi
# Holding the task spaces out the attempts.
sleep 30
exit 1
