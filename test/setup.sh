#!/bin/sh
# Installs whatever the tests need and this machine lacks.
set -eu
cd "$(dirname "$0")/.."

missing=
# need PROGRAM_OR_FILE PACKAGE
need() {
  case $1 in /*) [ -e "$1" ] ;; *) command -v "$1" >/dev/null ;; esac || missing="$missing $2"
}

need tmux tmux
need git git
need gh gh
need git-lfs git-lfs
need git-crypt git-crypt
need direnv direnv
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
  need ssh openssh-client
  need /usr/sbin/sshd openssh-server
  need bsdtar libarchive-tools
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
  echo "The tests need these packages, which ${as_root:+sudo }apt-get will now install:$missing"
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
elif command -v brew >/dev/null; then
  echo "The tests need these packages, which Homebrew will now install:$missing"
  brew install $missing
else
  echo "The tests need these packages (Debian's names):$missing" >&2
  exit 1
fi

# shellcheck source=test/setup-packages.sh
. test/setup-packages.sh

install_agent_clis() {
  if [ "$(uname)" != Linux ] || is_installed test/agent-clis @openai/codex; then return 0; fi
  echo 'npm will now install the agent CLIs into test/agent-clis/node_modules.'
  cd test/agent-clis
  # npm ci refuses this lockfile, which lacks OpenCode's builds for some other platforms.
  npm install --no-save --no-audit --no-fund
  cp package-lock.json node_modules/.ainb-lock
}

# Compiling SQLite leaves a core free.
install_agent_clis &
installing=$!
install_packages
wait "$installing"
