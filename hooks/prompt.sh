#!/bin/sh
# The hook for a prompt: spools it, and prints the session's mail as context. With no mail or guard about, it asks nobody.

script=${AINB_SCRIPT:-$0}
if [ -e "${AINB_HOME:-$HOME/.agents-in-a-box}/flags/mail" ]; then
  export AINB_AGENT
  exec "${script%/*}/ask.sh" --briefly
fi
# shellcheck source=hooks/notify.sh
. "${script%/*}/notify.sh"
