#!/bin/sh
# Installs whatever the tests need and this machine lacks.
set -eu
cd "$(dirname "$0")/.."

missing=
# need PROGRAM_OR_FILE PACKAGE
need() {
  command -v "$1" >/dev/null || [ -e "$1" ] || missing="$missing $2"
}

need tmux tmux
need git git
need shellcheck shellcheck
need zsh zsh
need fish fish
need groff groff
need openssl openssl
need redis-server "$([ "$(uname)" = Linux ] && echo redis-server || echo redis)"
if [ "$(uname)" = Linux ]; then
  need /usr/share/tmux-plugin-manager/tpm tmux-plugin-manager
  need sqlite3 sqlite3
  need ip iproute2
  need ps procps
  need lsof lsof
  need busybox busybox
  need dunst dunst
  need notify-send libnotify-bin
  need dbus-daemon dbus
  need dbus-send dbus
  need Xvfb xvfb
  need /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf fonts-dejavu-core
  need make make
  need g++ g++
  need python3 python3
fi

# shellcheck disable=SC2086 # $missing is a list.
if [ -z "$missing" ]; then
  :
elif command -v apt-get >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
elif command -v brew >/dev/null; then
  brew install $missing
else
  echo "The tests need these packages (Debian's names):$missing" >&2
  exit 1
fi

# install_packages FOLDER PACKAGE NPM_ARGUMENT...: unless PACKAGE is there and the lockfile is as it was last time.
install_packages() (
  cd "$1"
  [ -d "node_modules/$2" ] && cmp -s package-lock.json node_modules/.ainb-lock && exit
  shift 2
  JOBS=max npm "$@" --no-audit --no-fund
  cp package-lock.json node_modules/.ainb-lock
)

# shellcheck source=bin/runtime/headers.sh
. bin/runtime/headers.sh
use_own_headers "$(node -p process.execPath)"
install_packages . ava ci --include=dev
# npm ci refuses this lockfile, which lacks OpenCode's builds for some other platforms.
[ "$(uname)" != Linux ] || install_packages test/agents @openai/codex install --no-save
bin/ainb --version >/dev/null
