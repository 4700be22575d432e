#!/bin/sh
# Says once, ever, where TPM's install key went. It waits for a client that can see it.

home=${AINB_HOME:-$HOME/.agents-in-a-box}
[ ! -e "$home/tpm-notice-shown" ] && [ -n "$(tmux show-option -gqv @ainb_notice)" ] || exit 0
[ -n "$(tmux list-clients)" ] || exit 0
umask 077
mkdir -p "$home" && : >"$home/tpm-notice-shown" && tmux display-message -d 6000 '#{@ainb_notice}'
