#!/bin/sh
# Says once where TPM's install key went. It waits for a client that can see it.

home=${AINB_HOME:-$HOME/.agents-in-a-box}
notice=$(tmux show-option -gqv @ainb_notice)
[ -n "$notice" ] && [ "$notice" != "$(cat "$home/tpm-notice-shown" 2>/dev/null)" ] || exit 0
[ -n "$(tmux list-clients)" ] || exit 0
umask 077
mkdir -p "$home" && printf '%s\n' "$notice" >"$home/tpm-notice-shown" && tmux display-message -d 6000 '#{@ainb_notice}'
