# shellcheck shell=sh disable=SC2154 # ainb.tmux and options.sh set the variables.
# Binds our keys, and adds the window marker if it is wanted.

# tmux lists a key such as % with a backslash before it.
binding_of() {
  tmux list-keys -T prefix | awk -v key="$1" '{ for (i = 2; i < NF; i++) if ($i == "-T") { if ($(i + 2) == key || $(i + 2) == "\\" key) print; next } }'
}

# bind_key NOTE KEY COMMAND. tmux takes a bare ; for the end of a command.
bind_key() {
  [ "$2" != ';' ] || set -- "$1" '\;' "$3"
  tmux bind-key -N "$1" "$2" "$3"
}

# fit SIZE width|height DEFAULT. tmux refuses a popup that is larger than the client.
fit() {
  case $1 in
    '') printf '%s' "$3" ;;
    *[!0-9]*) printf '%s' "$1" ;;
    *) printf '%s' "#{?#{e|>:$1,#{client_$2}},100%,$1}" ;;
  esac
}

# An option may have changed since the last load.
tmux list-keys -T prefix | sed -n 's/^bind-key  *-T prefix  *\([^ ]*\) .*@ainb_root.*/unbind-key -T prefix \1/p' | tmux source-file -

# Binds KEY to the command in $tpm, unless the key does something else.
give_to_tpm() {
  case $(binding_of "$1") in
    '' | *install_plugins*) printf 'bind-key "%s" %s\n' "$1" "run-shell${tpm#* run-shell}" | tmux source-file - ;;
    *) return 1 ;;
  esac
}

# TPM binds its keys and then loads plugins, so ours would silently replace its "install plugins".
tpm=$(binding_of "$key")
case $tpm in
  *install_plugins*)
    moved="set @ainb-tpm-install-key to a free key for TPM's install"
    if [ -n "$tpm_install_key" ]; then
      set -- "$tpm_install_key"
    else
      # A Mac's terminal sends no M-i until it is set up to, so TPM also gets a key that any keyboard can type.
      give_to_tpm M-i && moved="TPM's install has moved to prefix+M-i"
      set -- P T C-y
    fi
    for candidate; do
      [ "$candidate" != "$key" ] || continue
      give_to_tpm "$candidate" || continue
      moved="TPM's install has moved to prefix+$candidate"
      break
    done
    tmux set-option -g @ainb_notice "ainb: prefix+$key opens the inbox; $moved"
    ;;
esac

# The daemon must not take our own keys for typing in the pane.
note_key='set-option -gF @ainb_key_at "#{client_activity}"'
case $version in 3.2*) frame= ;; *) frame="-b rounded -T ' Inbox '" ;; esac

# By default the popup covers all but the status lines. -y places its lower edge.
free_height='#{e|-:#{client_height},#{?#{==:#{status},off},0,#{?#{==:#{status},on},1,#{status}}}}'
lower_edge=C
[ -n "$popup_height" ] || lower_edge="#{?#{==:#{status-position},top},#{client_height},$free_height}"

# Only run-shell -C expands #{client_name}, and a popup has no other way to learn which client opened it.
# tmux draws no popup for a control client, such as iTerm2 with -CC, so that gets a window.
# tmux runs several words itself. One word it would give to a shell first, in newer releases the user's own.
inbox="sh tmux/popup.sh '#{client_name}' #{==:#{@ainb-ascii},on}"
in_window="run-shell -C \"new-window -S -n ainb-inbox -c '##{@ainb_root}' $inbox\""
in_popup="run-shell -C \"display-popup -E -c '#{client_name}' $frame -y '$lower_edge' \
  -w '$(fit "$popup_width" width 100%)' -h '$(fit "$popup_height" height "$free_height")' -d '##{@ainb_root}' $inbox\""
bind_key 'Open the agent inbox' "$key" "$note_key ; if-shell -F '#{client_control_mode}' { $in_window } { $in_popup }"

bind_if_free() {
  [ "$1" != off ] && [ -z "$(binding_of "$1")" ] || return 0
  bind_key "$3" "$1" "$note_key ; run-shell -b 'sh #{q:@ainb_root}/tmux/key.sh $2 #{q:client_name}'"
}

bind_if_free "$next_key" next 'Go to the most urgent agent'
bind_if_free "$back_key" back 'Go back from an agent'
bind_if_free "$sidebar_key" sidebar 'Show or hide the agent sidebar'

tmux set-option -g @ainb_marker \
  '#{?#{==:#{@ainb_state},blocked},!,}#{?#{==:#{@ainb_state},failed},✗,}#{?#{==:#{@ainb_state},done},✓,}#{?#{==:#{@ainb_state},working},●,}'
if [ "$window_marker" = on ]; then
  for option in window-status-format window-status-current-format; do
    format=$(tmux -u show-option -gwv "$option")
    # The empty format at the end keeps tmux from taking a final ; for the end of the command.
    case $format in *@ainb_marker*) ;; *) tmux set-option -gw "$option" "#{E:@ainb_marker}$format#{l:}" ;; esac
  done
fi
