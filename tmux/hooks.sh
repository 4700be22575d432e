#!/bin/sh
# Sets the plugin's tmux hooks, and places the badge, which may have been overwritten while a hook was missing.

folder=$(dirname "$0")
count=$(grep -c '^set-hook' "$folder/hooks.conf")
tmux source-file - \; set-option -g @ainb_hook_count "$count" <"$folder/hooks.conf"
sh "$folder/place.sh"
