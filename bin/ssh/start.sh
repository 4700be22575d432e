#!/bin/sh
# start.sh USE MASTERS FORWARD PROGRAM [ARGUMENT…]: runs a program that reaches another machine, so that each ssh which
# it starts, on any hop, passes through guard.sh.
#   USE      unattended, first-contact or jump
#   MASTERS  `use` or `avoid`: whether a session may run over a ControlMaster connection of the user's
#   FORWARD  the words of `forward` in config.toml that apply, with spaces between them
#
# Options on ssh's command line do not reach the ssh of a ProxyJump or a ProxyCommand. But ssh starts both with $SHELL,
# and other programs find ssh on the PATH, so these two variables lead to guard.sh.

export AINB_SSH_FOLDER="${0%/*}" AINB_SSH_USE="$1" AINB_SSH_MASTERS="$2" AINB_SSH_FORWARD="$3"
export AINB_SSH_SHELL="${AINB_SSH_SHELL:-${SHELL:-/bin/sh}}"
shift 3

if ! command -v "$1" >/dev/null; then
  printf '%s was not found.\n' "$1" >&2
  exit 96
fi
export SHELL="$AINB_SSH_FOLDER/shell.sh" PATH="$AINB_SSH_FOLDER/path:$PATH"
[ "${1##*/}" != ssh ] || exec "$AINB_SSH_FOLDER/guard.sh" "$@"
exec "$@"
