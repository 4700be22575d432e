# shellcheck shell=sh

# Shows the first line of a message in place of the count, until the daemon publishes one again.
show_problem() {
  [ -n "${TMUX-}" ] || [ -n "${version-}" ] || return 0
  words=$(printf '%s\n' "$1" | sed -n '1{s/^ainb: //;s/[#;[:cntrl:]]/ /g;p;}' | cut -c 1-90)
  symbol=$(tmux -u show-option -gqv @ainb-icon)
  tmux set-option -g @ainb_status "#[bold]${symbol:-📥} $words#[nobold]" \; set-option -gu @ainb_counts
}
