# zsh reads this first, because ZDOTDIR names this folder. With that put back, it reads the user's own files as usual.
if [[ -n ${AINB_ZDOTDIR-} ]]; then ZDOTDIR=$AINB_ZDOTDIR; else unset ZDOTDIR; fi
unset AINB_ZDOTDIR

# A scheduled command runs before the first prompt is drawn, and after the user's own hooks for it. A theme may have
# redirected the output until then.
if [[ -o interactive && -n ${AINB_SCRIPT-} ]] && zmodload zsh/sched; then
  sched +0 '[[ ! -f $AINB_SCRIPT.sh ]] || . "$AINB_SCRIPT.sh" <>"$TTY" >&0 2>&0'
fi

[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || . "${ZDOTDIR:-$HOME}/.zshenv"
