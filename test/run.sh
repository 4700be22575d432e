#!/bin/sh
# test/run.sh [bench | soak | FILE...]: sets up, then runs every test, the benchmark, the long fault runs, or some files.
set -eu
cd "$(dirname "$0")/.."
sh test/setup.sh

# The agent CLIs run where only loopback exists, so they can reach nothing but the mock model. Mounts are private
# too, for the tests that need a full or read-only disk.
# shellcheck disable=SC2016 # The inner shell expands them.
offline() {
  if [ "$(uname)" != Linux ]; then
    "$@"
  elif [ "$(id -u)" = 0 ]; then
    unshare -nm sh -c 'ip link set lo up && exec "$@"' sh "$@"
  else
    unshare -rnm sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh "$@"
  fi
}

report=$(mktemp)
trap 'rm -f "$report" "$report.failed"' EXIT

# Runs a command that prints ava's report. A skipped test counts as a failure. A failure ends the run, so that its
# cause is the last thing printed.
check() {
  { "$@" 2>&1 || : >"$report.failed"; } | tee "$report"
  if [ -e "$report.failed" ] || grep -Eq '^ *[0-9]+ (tests? (skipped|todo)|known failures?)' "$report"; then exit 1; fi
}

ava=node_modules/.bin/ava
case ${1-} in
  bench)
    shift
    # The first start installs from the package registry.
    if [ "$*" = first-start ]; then node test/bench/index.js "$@"; else offline node test/bench/index.js "$@"; fi
    ;;
  soak) check offline env AINB_SOAK=1 $ava --timeout=30m 'test/faults/*.test.js' test/archive/round-trip.test.js test/changes/agreement.test.js ;;
  test/packaging/*) check $ava "$@" ;;
  '')
    check offline $ava 'test/**/*.test.js' '!test/{live,packaging,faults,links,phone,newer-agents,other-git}/**'
    if [ "$(uname)" = Linux ]; then
      check offline $ava 'test/{faults,links,live}/*.test.js'
      # These install from the package registry.
      check $ava 'test/packaging/*.test.js'
    else
      echo 'The fault, link, live and packaging suites need Linux, and were not run.'
    fi
    ;;
  *) check offline $ava "$@" ;;
esac
