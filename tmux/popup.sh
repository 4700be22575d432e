#!/bin/sh
# popup.sh CLIENT IS_ASCII: runs in the popup, from the plugin's folder. The warm process draws the inbox on this
# terminal if it can. If it cannot, or fails midway, the inbox runs here.

# shellcheck source=hooks/call.sh
. hooks/call.sh

# Not descriptor 0, which points elsewhere while a reply is being read.
exec 6<&0
terminal=/proc/$$/fd/6
[ -e "$terminal" ] || terminal=$(tty)
# The last word starts with = if TZ is set at all.
if ask_daemon popup "$terminal" "${TMUX%,*,*}" "$1" "$2" "${NO_COLOR:+1}" "${TZ+=}${TZ-}" && [ "$answer" = ok ]; then
  read -r answer <&4 && [ "$answer" = "done" ] && exit 0
  # The user's editor, or a job, needs this terminal and this environment, so the inbox goes on here, from that file.
  case $answer in 'edit '*) export AINB_INBOX_HANDOVER="${answer#edit }" ;; esac
  stty sane
fi

[ "$2" != 1 ] || export AINB_ASCII=1
bin/ainb inbox --popup "$1" 4<&- && exit 0
# The popup closes with this script, and would take the reason with it.
printf '\nPress Enter to close.'
read -r _
