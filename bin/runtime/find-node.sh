# shellcheck shell=sh
# Finds a usable Node, also where a version manager keeps it off the PATH of tmux and of hooks.

# Prints the real program behind a shim, if it is 20.19, 22.12 or later: the releases that can require() an
# ES module.
try_node() {
  [ -f "$1" ] && [ -x "$1" ] || return
  "$1" -e 'if (!process.features.require_module) process.exit(1); console.log(process.execPath)' 2>/dev/null && return
  too_old="$1 is Node $("$1" --version 2>/dev/null)"
  return 1
}

find_node() {
  too_old=
  if [ -n "${AINB_NODE-}" ]; then
    try_node "$AINB_NODE" >/dev/null && printf '%s\n' "$AINB_NODE" && return
  else
    data=${XDG_DATA_HOME:-$HOME/.local/share}
    for candidate in "${node-}" "$(command -v node)" \
      "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
      "${FNM_DIR:-$data/fnm}"/node-versions/*/installation/bin/node \
      "$HOME"/.fnm/node-versions/*/installation/bin/node \
      "$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node \
      "${MISE_DATA_DIR:-$data/mise}"/installs/node/*/bin/node \
      "${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/*/bin/node \
      "$HOME"/.volta/tools/image/node/*/bin/node; do
      try_node "$candidate" && return
    done
  fi
  if [ -n "$too_old" ]; then
    echo "ainb: Node 20.19 or later is needed (22.12 or later in the 22 line), but $too_old." >&2
  else
    echo "ainb: Node was not found${AINB_NODE:+ at $AINB_NODE}." >&2
  fi
  echo 'Install a current Node, or set AINB_NODE to the path of one. Events are kept meanwhile.' >&2
  return 1
}
