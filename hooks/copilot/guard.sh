#!/bin/sh
# Copilot's hook before a tool: spools the event, and makes the tool ask while the session is guarded.

if [ -e "${AINB_HOME:-$HOME/.agents-in-a-box}/flags/guard.$PPID" ]; then
  printf '{"permissionDecision":"ask","permissionDecisionReason":"%s"}\n' \
    'This session has read outside mail since your last prompt.'
fi
# shellcheck source=hooks/notify.sh
. "${0%/*}/../notify.sh"
