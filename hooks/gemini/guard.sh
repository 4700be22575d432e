#!/bin/sh
# Gemini CLI's hook before a tool: spools the event, and makes the tool ask while the session is guarded.

# shellcheck source=hooks/guard-check.sh
. "${0%/*}/../guard-check.sh"
ask_if_guarded "$PPID" '{"decision":"ask","systemMessage":"%s"}'
# shellcheck source=hooks/notify.sh
. "${0%/*}/../notify.sh"
