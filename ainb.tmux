#!/bin/sh
# The plugin's entry point. It returns at once, and is safe to run again.

root=$(CDPATH='' cd -P "$(dirname "$0")" && pwd) || exit 1
# shellcheck source=tmux/options.sh
. "$root/tmux/options.sh"
# shellcheck source=tmux/problem.sh
. "$root/tmux/problem.sh"

# tmux reaches our scripts through this option, which spares quoting the path for each of its parsers.
tmux set-option -g @ainb_root "$root" \; set-option -goq @ainb_status "#[dim]$icon [$key]#[nodim]" || exit 1

version=$(tmux display-message -p '#{version}')
case $version in
  '' | [012].* | 3.[01] | 3.[01][!0-9]*)
    sh "$root/tmux/place.sh"
    show_problem "tmux 3.2 or later is needed, and this is ${version:-older}"
    exit 0
    ;;
esac

# shellcheck source=tmux/keys.sh
. "$root/tmux/keys.sh"
tmux source-file - <"$root/tmux/catppuccin.conf"
sh "$root/tmux/hooks.sh"
# The sidebar's options may have changed.
tmux if-shell -F '#{@ainb_sidebar}' "run-shell -b '#{E:@ainb_on_layout}'"
tmux run-shell -b 'sh #{q:@ainb_root}/tmux/bootstrap.sh >/dev/null 2>&1; true'
