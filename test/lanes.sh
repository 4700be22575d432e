# Runs groups of tests side by side, and prints the cause of each failure last. It is sourced.
# The groups share one limit on how many tests run at once: see test/support/seats.js.

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# lane NAME COMMAND...: runs COMMAND and prints its output. A skipped test counts as a failure.
lane() {
  log=$logs/$1
  shift
  { "$@" 2>&1 || : >"$log.failed"; } | tee "$log"
  if grep -Eq '^ *[0-9]+ (tests? (skipped|todo)|known failures?)' "$log"; then : >"$log.failed"; fi
}

# background_lane NAME COMMAND...: starts COMMAND. Its output is printed by finish_lanes.
background_lane() {
  lane "$@" >"$logs/$1.held" &
}

# list_causes LOG: a few short lines for each failed test, since a CI service may keep only the end of the output.
list_causes() {
  grep -E '^ *(✘ |[A-Za-z]*Error: |› [0-9]+:|[-+] |at .*\.test\.js:)' "$1" | cut -c1-240 | head -n 40
}

# Waits for every lane. If any has failed, repeats its output without the tests that passed, then the causes, and exits.
finish_lanes() {
  wait
  for held in "$logs"/*.held; do [ ! -e "$held" ] || cat "$held"; done
  status=0
  for mark in "$logs"/*.failed; do
    [ -e "$mark" ] || continue
    status=1
    echo "FAILED: $(basename "$mark" .failed)"
    grep -v '^ *✔' "${mark%.failed}" || :
    list_causes "${mark%.failed}"
  done
  [ "$status" = 0 ] || exit "$status"
}
