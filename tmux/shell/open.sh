#!/bin/sh
# open.sh START LOGIN SHELL PATH: the first process of an agent's pane. It opens the user's shell as a new window would,
# and has that run the agent at its first prompt. lib/shell/scripts.ts writes the files that begin with START.
# LOGIN is -l or empty. An empty SHELL is tmux's default shell. PATH is tmux's own, as a new window gets it.
start=$1 login=$2 shell=${3:-${SHELL:-/bin/sh}}
here=${0%/*}
ainb_launcher_path=$PATH
PATH=${4:-$PATH}
[ ! -f "$start" ] || echo "pane $$" >>"$start"

# A system's zshenv may name another ZDOTDIR, and zsh then never reads our file.
takes_zdotdir() {
  # shellcheck disable=SC2016 # zsh expands it.
  [ "$(ZDOTDIR=$here/zsh "$shell" -fc 'printf %s "$ZDOTDIR"' </dev/null)" = "$here/zsh" ]
}

# Start-up files may exec zsh or fish, so those two find our files through the environment. enter.sh takes that back.
announce() {
  if [ -z "${ZDOTDIR-}" ]; then
    export ZDOTDIR="$here/zsh"
  elif [ "$1" = zsh ]; then
    export AINB_ZDOTDIR="$ZDOTDIR" ZDOTDIR="$here/zsh"
  fi
  [ -n "${XDG_DATA_DIRS-}" ] || export AINB_DATA_DIRS=/usr/local/share:/usr/share
  export XDG_DATA_DIRS="$here/share:${XDG_DATA_DIRS:-$AINB_DATA_DIRS}"
}

kind=${shell##*/}
case $kind in
  bash | fish) ;;
  zsh) takes_zdotdir || kind=posix ;;
  sh | dash | ash | ksh | mksh | yash) kind=posix ;;
  *) kind=other ;;
esac

# become_shell SCRIPT: the shell runs SCRIPT.sh or SCRIPT.fish. Only bash, zsh and fish stay open afterwards.
# shellcheck disable=SC2016,SC2086 # The user's shell expands the variables, and $login may be no word at all.
become_shell() {
  export AINB_SCRIPT="$1" AINB_SHELL_FILES="$here" AINB_PATH="$PATH:$ainb_launcher_path"
  [ "$kind" = fish ] || announce "$kind"
  case $kind in
    bash) AINB_LOGIN=$login exec "$shell" --rcfile "$here/bashrc.sh" -i ;;
    zsh) exec "$shell" $login -i ;;
    fish) exec "$shell" $login -i -C 'source $AINB_SCRIPT.fish' ;;
    posix) exec "$shell" $login -i -c 'ainb_has_no_prompt=1; . "$AINB_SCRIPT.sh"' ;;
  esac
  # csh takes -l only alone.
  case $shell in *csh) login= ;; esac
  exec "$shell" $login -i -c "exec /bin/sh -ic 'ainb_has_no_prompt=1; . \"\$AINB_SCRIPT.sh\"'"
}

# With job control on, this script gets the terminal back when that shell has ended.
run_shell() {
  trap : INT
  set -m
  (become_shell "$1")
  status=$?
  set +m
  trap - INT
}

# The worktree is prepared in a shell of its own, so that the agent's shell starts in a folder that is ready.
if [ -e "$start.prepare" ]; then
  run_shell "$start.first"
  [ ! -e "$start.prepare" ] || rm -f "$start.agent.sh"
fi
if [ -e "$start.agent.sh" ]; then
  case $kind in
    posix | other) run_shell "$start.agent" ;;
    *) become_shell "$start.agent" ;;
  esac
fi
[ ! -f "$start" ] || echo "exit ${status:-0}" >>"$start"
# shellcheck disable=SC2086 # As above.
exec "$shell" $login
