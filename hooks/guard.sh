#!/bin/sh
# Claude Code's hook before a tool that can act: spools the event, and makes the tool ask while the session is guarded.

# shellcheck source=hooks/guard-check.sh
. "${0%/*}/guard-check.sh"
ask_if_guarded "${CLAUDE_PID-}" \
  '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"%s"}}'
# shellcheck source=hooks/notify.sh
. "${0%/*}/notify.sh"
