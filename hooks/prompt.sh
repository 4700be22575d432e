#!/bin/sh
# The hook for a prompt: spools it, and prints the session's mail as context. With no mail or guard about, it asks nobody.

[ ! -e "${AINB_HOME:-$HOME/.agents-in-a-box}/flags/mail" ] || exec "${0%/*}/ask.sh" --briefly
# shellcheck source=hooks/notify.sh
. "${0%/*}/notify.sh"
