#!/bin/sh
# Puts the badge in the status line: where the user wrote #{ainb_status}, or else in front of status-right.
# It also runs whenever status-left or status-right is set, since themes rebuild them. It writes only what differs.

front='#{?@ainb_status,#{@ainb_status} ,}'
# The stock status-right already fills its length. A longer message pushes the rest out only while it shows.
room=20

# Sets $value exactly: a command substitution would drop trailing line breaks.
read_option() {
  value=$(tmux -u show-option -gqv "$1" && echo .) || exit 0
  value=${value%??}
}

write_option() {
  # tmux takes a final ; for the end of a command.
  case $2 in *\;) set -- "$1" "${2%;}\\;" ;; esac
  tmux set-option -g -- "$1" "$2"
}

# Replaces every FROM with TO in $value.
substitute() {
  rest=$value value=
  while case $rest in *"$1"*) true ;; *) false ;; esac do
    value=$value${rest%%"$1"*}$2
    rest=${rest#*"$1"}
  done
  value=$value$rest
}

# $1 is left or right. The length grows once; if a theme sets another, it grows from that.
make_room() {
  length=$(tmux show-option -gv "status-$1-length")
  [ "$length" -eq 0 ] || [ "$length" -gt 900 ] || [ "$length" = "$(tmux show-option -gqv "@ainb_$1_length")" ] && return
  tmux set-option -g "@ainb_$1_length" $((length + room)) \; set-option -g "status-$1-length" $((length + room))
}

read_option status-left
old_left=$value
substitute '#{ainb_status}' '#{@ainb_status}'
left=$value

read_option status-right
old_right=$value
substitute '#{ainb_status}' '#{@ainb_status}'
placed=$value
substitute "$front" ''
# A theme's module shows the badge through an option of its own.
case $left$value in
  *@ainb_status* | *_status_ainb* | *@catppuccin_ainb_*) right=$value ;;
  *) case $placed in *"$front"*) right=$placed ;; *) right=$front$value ;; esac ;;
esac

[ "$left" = "$old_left" ] || write_option status-left "$left"
[ "$right" = "$old_right" ] || write_option status-right "$right"
case $left in *@ainb_status*) make_room left ;; *) make_room right ;; esac
exit 0
