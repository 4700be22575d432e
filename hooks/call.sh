# shellcheck shell=sh
# Sourced by scripts that talk to the daemon through named pipes, which takes a tenth of the time that Node needs to start.

home=${AINB_HOME:-$HOME/.agents-in-a-box}
tab='	'

# Sends VERB ARGUMENT... Opening the pipe both ways never blocks, even with no daemon.
send_call() {
  [ -p "$home/calls.fifo" ] || return
  verb=$1
  shift
  line=$verb$tab${reply_name-}
  for word; do line=$line$tab$word; done
  printf '%s\n' "$line" 1<>"$home/calls.fifo"
}

# Opens descriptor 4 on a pipe for the daemon's reply. A `sleep` holds the other end for SECONDS: if the daemon has not
# taken over by then, or dies later, a read ends. So no script can be left waiting.
open_reply() {
  # A pid is no name: it comes round again, and two sandboxes hand out the same ones. Linux spares starting mktemp.
  { read -r token </proc/sys/kernel/random/uuid || token=$(command -p mktemp -u "$home/replies/XXXXXXXXXXXXXXXX"); } 2>/dev/null || return
  reply_name=$$-${token##*/}
  reply=$home/replies/$reply_name
  command -p mkfifo "$reply" 2>/dev/null || return
  # A failed `exec` would end the script, so `true` tries first.
  true <>"$reply" || return
  # shellcheck disable=SC2094
  exec 5<>"$reply" 4<"$reply"
  PATH=/bin:/usr/bin:$PATH sleep "$1" >/dev/null 2>&1 4<&- &
  holder=$!
  exec 5>&-
}

# Reads the daemon's first line into $answer, and fails if there is none.
read_reply() {
  # shellcheck disable=SC2034
  IFS= read -r answer <&4
  replied=$?
  end_holder
  return "$replied"
}

end_holder() {
  if [ -n "${holder-}" ]; then
    kill "$holder"
    wait "$holder"
  fi 2>/dev/null
  holder=
  [ ! -e "${reply-}" ] || command -p rm -f "$reply"
}

# A zombie still takes signals, but has no folder.
is_daemon_up() {
  { read -r pid <"$home/notify.pid" && kill -0 "$pid"; } 2>/dev/null && { [ -e "/proc/$pid/cwd" ] || [ ! -d /proc/self ]; }
}

# Sends VERB ARGUMENT... and reads the first line of the reply.
ask_daemon() {
  is_daemon_up && open_reply 2 || return
  send_call "$@"
  read_reply
}
