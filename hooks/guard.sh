#!/bin/sh
# Claude Code's hook before a tool that can act: spools the event, and makes the tool ask while the session is guarded.

if [ -e "${AINB_HOME:-$HOME/.agents-in-a-box}/flags/guard.${CLAUDE_PID-}" ]; then
  printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"%s"}}\n' \
    'This session has read outside mail since your last prompt.'
fi
# shellcheck source=hooks/notify.sh
. "${0%/*}/notify.sh"
