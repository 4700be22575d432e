#!/bin/sh
# Runs on a host for `ainb machine add --setup`, from the release that has just been unpacked in STATE_FOLDER/plugin/new.
# It puts that release in place as STATE_FOLDER/plugin and sets it up, unless that would break an install that the host has:
# all installs share one database, which a newer release migrates and an older one then refuses.

new=${0%/bin/runtime/*}
copy=${new%/new}
home=${copy%/plugin}

version_of() {
  sed -n 's/^ *"version": "\(.*\)",$/\1/p' "$1/package.json" 2>/dev/null
}

link_protocol_of() {
  sed -n 's/^export const linkProtocol = //p' "$1/lib/protocol/link.ts" 2>/dev/null
}

is_later_version() {
  [ "$1" != "$2" ] && [ "$(printf '%s\n' "$1" "$2" | sort -t . -k 1,1n -k 2,2n -k 3,3n | sed -n 2p)" = "$1" ]
}

folder_of_program() {
  program=$1
  while [ -L "$program" ]; do
    link=$(readlink "$program")
    case $link in /*) program=$link ;; *) program=${program%/*}/$link ;; esac
  done
  printf '%s\n' "${program%/*}/.."
}

# Prints the folders from which tmux, a hook or the user may start ainb on this host.
list_candidates() {
  sed -n "s|^exec '\{0,1\}\(.*\)/bin/ainb'\{0,1\} .*|\1|p" "$home/bin/ainb" | sed "s/'\\\\''/'/g"
  tmux show-options -gqv @ainb_root
  for program in "$(command -v ainb)" "$HOME/.local/bin/ainb" "$HOME/bin/ainb"; do
    [ ! -e "$program" ] || folder_of_program "$program"
  done
  config=${XDG_CONFIG_HOME:-$HOME/.config}/tmux
  sed -n "s|^[[:space:]]*run[^/~\$]*\([/~\$].*\)/ainb\.tmux.*|\1|p" "$HOME/.tmux.conf" "$config/tmux.conf" |
    while IFS= read -r folder; do
      case $folder in /*) printf '%s\n' "$folder" ;; *) printf '%s\n' "$HOME/${folder#*/}" ;; esac
    done
  printf '%s\n' "$HOME"/.tmux/plugins/* "$config"/plugins/*
}

find_own_install() {
  real_copy=$(cd -P "$copy" && pwd)
  list_candidates 2>/dev/null | while IFS= read -r folder; do
    [ -f "$folder/ainb.tmux" ] || continue
    folder=$(cd -P "$folder" && pwd)
    [ "$folder" = "$real_copy" ] || { printf '%s\n' "$folder" && break; }
  done
}

discard_new() {
  rm -rf "$new"
  rmdir "$copy" 2>/dev/null
}

# lib/commands/machine/set-up.ts reads this line.
refuse() {
  printf 'ainb-kept %s %s %s\n' "$1" "$(version_of "$2")" "$2"
  discard_new
  exit 1
}

own=$(find_own_install)
if [ -n "$own" ]; then
  [ "$(link_protocol_of "$own")" = "$(link_protocol_of "$new")" ] || refuse own "$own"
  discard_new
  printf 'Nothing was copied: this host has its own ainb %s, in %s.\n' "$(version_of "$own")" "$own"
  exec "$own/bin/ainb" setup
fi
! is_later_version "$(version_of "$copy")" "$(version_of "$new")" || refuse copy "$copy"

for file in "$new"/* "$new"/.[!.]*; do
  [ -e "$file" ] || continue
  rm -rf "${copy:?}/${file##*/}" && mv "$file" "$copy" || exit
done
rmdir "$new" && exec "$copy/bin/ainb" setup
