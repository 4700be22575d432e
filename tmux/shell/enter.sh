# Sourced by bash, zsh or sh once the user's start-up files have run. It takes back what open.sh put into the
# environment, goes to $ainb_folder, and runs the hooks that come before a prompt, as direnv's does.
# shellcheck disable=SC2016,SC2153,SC2154,SC3013 # The caller sets the variables, and every shell that we meet has -ef.
[ "${ZDOTDIR-}" != "$AINB_SHELL_FILES/zsh" ] || unset ZDOTDIR
case ${XDG_DATA_DIRS-} in
  "$AINB_SHELL_FILES/share:${AINB_DATA_DIRS-}") unset XDG_DATA_DIRS ;;
  *"$AINB_SHELL_FILES/share:"*)
    XDG_DATA_DIRS=${XDG_DATA_DIRS%%"$AINB_SHELL_FILES/share:"*}${XDG_DATA_DIRS#*"$AINB_SHELL_FILES/share:"}
    ;;
esac
ainb_path=$AINB_PATH
unset AINB_SCRIPT AINB_SHELL_FILES AINB_PATH AINB_DATA_DIRS

# The start-up files may have changed folder.
ainb_has_moved=
[ . -ef "$ainb_folder" ] || {
  ainb_has_moved=1
  \cd "$ainb_folder" || return
}
if [ -n "${BASH_VERSION-}" ]; then
  eval 'for ainb_hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do eval "$ainb_hook"; done'
elif [ -n "${ZSH_VERSION-}" ] && [ -n "$ainb_has_moved${ainb_has_no_prompt-}" ]; then
  eval 'for ainb_hook in precmd "${precmd_functions[@]-}"; do (( ! $+functions[$ainb_hook] )) || "$ainb_hook"; done'
fi
unset ainb_has_moved ainb_hook

# A login shell may have reset PATH, and so lost the folder in which tmux or ainb finds the agent.
ainb_finds() { PATH=$1 /bin/sh -c 'command -v -- "$1" >/dev/null' sh "$ainb_program"; }
if [ -n "${ainb_has_no_prompt-}" ] || { ! ainb_finds "$PATH" && ainb_finds "$ainb_path"; }; then
  PATH=$PATH:$ainb_path
fi
unset -f ainb_finds
unset ainb_path
