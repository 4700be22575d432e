#!/bin/sh
# Runs in each of the sidebar's panes, from the plugin's folder. It lends its terminal to the process that draws them
# all, and waits. That process holds the reply pipe, so however it ends, the rows are cleared here.

# shellcheck source=hooks/call.sh
. hooks/call.sh

# No key ends this script, or shows on the screen.
trap '' INT QUIT TSTP
stty raw -echo
terminal=$(tty)
printf '\033]2;ainb\033\134\033[?25l'
# A pane that the user splits from this one should not start in the plugin's folder.
cd "$HOME" || cd /

while :; do
  if ask_daemon sidebar-pane "${TMUX%,*,*}" "$TMUX_PANE" "$terminal" "${NO_COLOR:+1}"; then read -r _ <&4; fi
  printf '\033[0m\033[H\033[2J\033[2m Waiting for ainb.\033[0m'
  command -p sleep 1
done
