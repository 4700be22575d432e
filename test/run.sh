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

# shellcheck source=test/lanes.sh
. test/lanes.sh

ava=node_modules/.bin/ava
case ${1-} in
  bench)
    shift
    # The first start installs from the package registry.
    if [ "$*" = first-start ]; then node test/bench/index.js "$@"; else offline node test/bench/index.js "$@"; fi
    ;;
  soak) lane soak offline env AINB_SOAK=1 $ava --timeout=30m 'test/faults/*.test.js' test/archive/round-trip.test.js test/changes/agreement.test.js test/landing/collisions.test.js test/turns/revert-property.test.js ;;
  test/packaging/*) lane packaging $ava "$@" ;;
  '')
    if [ "$(uname)" = Linux ]; then
      # These install from the package registry.
      background_lane packaging $ava 'test/packaging/*.test.js'
      lane tests offline $ava 'test/**/*.test.js' '!test/{packaging,phone,newer-agents,other-git}/**'
    else
      lane tests $ava 'test/**/*.test.js' '!test/{live,packaging,faults,links,phone,newer-agents,other-git}/**'
      echo 'The fault, link, live and packaging suites need Linux, and were not run.'
    fi
    ;;
  *) lane tests offline $ava "$@" ;;
esac
finish_lanes
