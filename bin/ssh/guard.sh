#!/bin/sh
# guard.sh SSH [ARGUMENT…]: runs ssh so that it forwards nothing unasked, and never becomes a master that others share,
# whatever the user's ssh config says. start.sh sets the AINB_SSH_ variables.
# shellcheck disable=SC2086 # Lists of options are split at their spaces.

set -f
ssh=$1
shift

# Without this, `ssh` would be path/ssh again.
remove_guard_from_path() {
  rest=$PATH: kept=''
  while [ -n "$rest" ]; do
    folder=${rest%%:*}
    rest=${rest#*:}
    case $folder in */ssh/path) ;; *) kept=$kept:$folder ;; esac
  done
  PATH=${kept#:}
}

# Sets `flags` to the letters of the options that were given, and `options_end` to the position of the last of them.
# ssh takes options on both sides of the host, up to `--` or the remote command.
read_arguments() {
  flags='' options_end=0 position=0 has_host='' is_value=''
  for word; do
    position=$((position + 1))
    case $is_value:$word in
      yes:*) is_value='' ;;
      :--) break ;;
      :-?*)
        letters=${word%%[BbcDEeFIiJLlmOoPpQRSWw]*}
        value=${word#"$letters"}
        flags=$flags$letters${value%"${value#?}"}
        [ ${#value} -ne 1 ] || is_value=yes
        ;;
      *)
        [ -z "$has_host" ] || break
        has_host=yes
        continue
        ;;
    esac
    options_end=$position
  done
}

has_flag() {
  case $flags in *[$1]*) return 0 ;; esac
  return 1
}

# is_asked_for WORD FLAGS: by `forward`, or by a flag in the user's own `command` or `connect`. Never for a jump host.
is_asked_for() {
  [ -n "${AINB_SSH_FORWARD+set}" ] || return
  case " $AINB_SSH_FORWARD " in *" $1 "*) return 0 ;; esac
  has_flag "$2"
}

accepts() {
  "$ssh" "$@" -V </dev/null >/dev/null 2>&1
}

has_master() {
  socket=$("$ssh" -G "$@" </dev/null 2>/dev/null | sed -n 's/^controlpath //p')
  [ -S "$socket" ]
}

remove_guard_from_path
read_arguments "$@"
# With -O, ssh only sends a request to a master.
if [ -z "${AINB_SSH_USE-}" ] || has_flag O; then exec "$ssh" "$@"; fi

# Of two -o options the first wins, and of two flags the last. So `before` and `after` go around the given options.
before='-oControlMaster=no -oControlPersist=no -oPermitLocalCommand=no'
after=''
if is_asked_for agent A; then after="$after -A"; else after="$after -a"; fi
if is_asked_for x11 XY; then after="$after -X"; else after="$after -x"; fi
if is_asked_for kerberos K; then after="$after -K"; else after="$after -k"; fi
is_asked_for ports DLRw || before="$before -oClearAllForwardings=yes"
unset AINB_SSH_FORWARD

# These undo settings that are meant for the user's own logins. An ssh that lacks one refuses it, and IgnoreUnknown would
# replace the user's own list. They go last, because ssh refuses -N after SessionType.
since_7_6='-oRemoteCommand=none'
since_8_7='-oStdinNull=no -oSessionType=default -oForkAfterAuthentication=no'
if accepts $since_8_7; then
  after="$after $since_7_6 $since_8_7"
elif accepts $since_7_6; then
  after="$after $since_7_6"
fi

# With `LogLevel QUIET`, a refused login could not be told from an outage, and would be tried again and again.
case $AINB_SSH_USE in
  unattended) before="$before -oBatchMode=yes -oConnectTimeout=10 -oLogLevel=INFO" after="$after -T" ;;
  first-contact) before="$before -oNumberOfPasswordPrompts=0" after="$after -T" ;;
esac
# No -o option undoes -M, but a master needs a socket.
! has_flag M || after="$after -Snone"

position=0
[ "$options_end" -gt 0 ] || set -- $after "$@"
for word; do
  shift
  set -- "$@" "$word"
  position=$((position + 1))
  [ "$position" -ne "$options_end" ] || set -- "$@" $after
done

if [ "$AINB_SSH_MASTERS" = avoid ]; then
  # lib/relay/link/ssh.ts has this line too.
  [ "$AINB_SSH_USE" != unattended ] || ! has_master $before "$@" || echo 'ainb-ssh: a master was avoided' >&2
  before="$before -oControlPath=none"
fi
exec "$ssh" $before "$@"
