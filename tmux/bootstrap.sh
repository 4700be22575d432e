#!/bin/sh
# Runs in the background when the plugin loads: installs and compiles if needed, and starts the daemon.

root=$(dirname "$(dirname "$0")")
# shellcheck source=tmux/problem.sh
. "$root/tmux/problem.sh"

sh "$root/tmux/notice.sh"
export AINB_TMUX
AINB_TMUX=$(command -v tmux)
# Progress and failures are lines that start with "ainb:". The daemon's first count replaces the last of them.
# After a failed update the last good build still prints its version, and then serves.
{ "$root/bin/ainb" build || "$root/bin/ainb" --version >/dev/null || echo failed; } 2>&1 | {
  while IFS= read -r line; do
    case $line in ainb:*) show_problem "$line" ;; failed) exit 1 ;; esac
  done
} || exit 0
problem=$("$root/bin/ainb" daemon start 2>&1) || show_problem "$problem"
