#!/bin/sh
# Stands in for $SHELL below start.sh. ssh runs a ProxyJump or a ProxyCommand as `$SHELL -c 'exec COMMAND'`.

[ -n "${AINB_SSH_FOLDER-}" ] || exec /bin/sh "$@"

# What the user has asked to forward is for the machine itself, and not for the hosts on the way to it.
unset AINB_SSH_FORWARD
PATH=$AINB_SSH_FOLDER/path:$PATH

if [ $# -eq 2 ] && [ "$1" = -c ]; then
  command=${2#exec }
  case ${command%%[[:space:]]*} in
    # The variable is expanded by the user's shell, which may be fish or csh.
    ssh | */ssh | */ssh[\"\']) set -- -c "exec \"\$AINB_SSH_FOLDER/guard.sh\" $command" ;;
  esac
fi
exec "$AINB_SSH_SHELL" "$@"
