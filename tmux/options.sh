# shellcheck shell=sh disable=SC2034 # The scripts that source this use them.
# The user's options, read in one call, and their defaults. The daemon reads @ainb-icon and @ainb-hint by itself too.

{
  read -r key
  read -r next_key
  read -r back_key
  read -r sidebar_key
  read -r tpm_install_key
  read -r popup_width
  read -r popup_height
  read -r window_marker
  read -r icon
} <<OPTIONS
$(tmux -u display-message -p '#{@ainb-key}
#{@ainb-next-key}
#{@ainb-back-key}
#{@ainb-sidebar-key}
#{@ainb-tpm-install-key}
#{@ainb-popup-width}
#{@ainb-popup-height}
#{@ainb-window-marker}
#{@ainb-icon}')
OPTIONS

: "${key:=I}" "${next_key:=a}" "${back_key:=A}" "${sidebar_key:=b}"
: "${window_marker:=off}" "${icon:=📥}"
