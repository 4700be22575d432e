#!/bin/sh
# key.sh look | title | arrange | next CLIENT | back CLIENT | sidebar CLIENT | attached CLIENT [WAS_LEFT]: what tmux's
# keys and hooks run.
# key.sh ping WORD, for `ainb doctor`, makes the same call as `next`, and prints the word if the daemon got it.

root=${0%/tmux/*}
# shellcheck source=hooks/call.sh
. "$root/hooks/call.sh"
socket=${TMUX%,*,*}

case $1 in
  look | arrange)
    if is_daemon_up; then
      send_call "$1" "$socket"
    elif [ -e "$home/notify.pid" ] && [ "${AINB_AUTOSTART-}" != 0 ]; then
      # A daemon that was stopped removes that file. This one was killed, and its last count is still showing.
      "$root/bin/ainb" revive start
    fi
    ;;
  title) send_call title ;;
  attached)
    sh "$root/tmux/notice.sh"
    send_call look
    if [ -n "${3-}" ]; then
      tmux set-option -gu @ainb_was_left
      send_call attached "$socket" "$2"
    fi
    ;;
  next | back | sidebar | ping)
    if ask_daemon "$1" "$socket" "$2"; then
      [ "$1" != ping ] || printf '%s\n' "$answer"
      exit 0
    fi
    [ "$1" != ping ] || exit 0
    if [ "$1" = sidebar ]; then set -- sidebar; else set -- "$1" --client "$2"; fi
    said=$("$root/bin/ainb" "$@" 2>&1 | sed -n '1{s/[#;]/ /g;p;}')
    [ -z "$said" ] || tmux set-option -g @ainb_message "$said" \; display-message -d 4000 '#{@ainb_message}'
    ;;
esac
exit 0
