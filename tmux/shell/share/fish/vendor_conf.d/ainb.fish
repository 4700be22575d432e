# A fish that the user's start-up files have run finds this through XDG_DATA_DIRS. Only an init command comes after the
# user's config and can give a job the terminal, so fish is started again with one.
if status is-interactive; and set -q AINB_SCRIPT
    if test "$XDG_DATA_DIRS" = "$AINB_SHELL_FILES/share:$AINB_DATA_DIRS"
        set -e XDG_DATA_DIRS
    else
        set -gx XDG_DATA_DIRS (string replace -- $AINB_SHELL_FILES/share: '' "$XDG_DATA_DIRS")
    end
    test "$ZDOTDIR" = $AINB_SHELL_FILES/zsh; and set -e ZDOTDIR
    set -l fish (status fish-path)
    exec $fish (status is-login; and echo -l) -i -C 'source $AINB_SCRIPT.fish'
end
