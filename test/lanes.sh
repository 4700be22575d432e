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

# Waits for every lane. If any has failed, repeats its output without the tests that passed, and exits.
finish_lanes() {
  wait
  for held in "$logs"/*.held; do [ ! -e "$held" ] || cat "$held"; done
  status=0
  for mark in "$logs"/*.failed; do
    [ -e "$mark" ] || continue
    status=1
    echo "FAILED: $(basename "$mark" .failed)"
    grep -v '^ *✔' "${mark%.failed}" || :
  done
  [ "$status" = 0 ] || exit "$status"
}
