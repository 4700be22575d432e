# shellcheck shell=sh disable=SC2154 # bin/ainb sets root, dist and must_build.
# Makes a new build beside the one in use, with lib/build. It succeeds if a build can serve afterwards, new or not.
# Each line printed is progress or a failure, for the status line too.

# shellcheck source=bin/runtime/find-node.sh
. "$root/bin/runtime/find-node.sh"
# shellcheck source=bin/runtime/lock.sh
. "$root/bin/runtime/lock.sh"

has_packages() {
  "$node" -e 'for (const name in require("./package.json").dependencies) {
    if (!require.resolve.paths(name).some(folder => fs.existsSync(path.join(folder, name)))) process.exit(1);
  }'
}

# No package's install script is needed, so none runs. A package that npm installed has no lockfile.
fetch_packages() (
  echo 'ainb: installing dependencies'
  cp package.json "$scratch" || exit
  verb=install
  if [ -f package-lock.json ]; then cp package-lock.json "$scratch" && verb=ci; fi
  cd "$scratch" && npm "$verb" --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund >&2
)

# On failure, $scratch/cause says why.
make_build() {
  packages_from=$root
  if ! has_packages; then
    packages_from=$scratch
    echo 'installing dependencies failed' >"$scratch/cause"
    fetch_packages || return
  fi
  echo 'it does not compile' >"$scratch/cause"
  esbuild=$(cd "$packages_from" && "$node" -p 'require.resolve("esbuild/bin/esbuild")') &&
    "$esbuild" lib/build/main.ts --bundle --platform=node --outfile="$scratch/build.cjs" --log-level=error &&
    "$node" "$scratch/build.cjs" "$root" "$dist" "$output" "$scratch" "$packages_from"
}

report_failure() {
  cause=$(cat "$scratch/cause")
  remedy="See $dist.log, fix the cause, and run $root/bin/ainb setup"
  if ! has_build; then
    printf 'ainb: %s\n%s\n' "$cause." "$remedy"
    return 1
  fi
  # The daemon shows this file. Its time keeps each command from trying again, until a source changes.
  printf '%s\n' "The update was not applied, and the last good build still runs: $cause. $remedy" >"$dist.failed"
  touch -r "$output/stamp" "$dist.failed"
  printf 'ainb: %s\n' "$(cat "$dist.failed")"
}

clean_up() {
  [ "$(readlink "$dist")" = "dist.builds/${output##*/}" ] || rm -rf "$output"
  rm -rf "$scratch" "$dist.lock"
}

prepare() {
  cd "$root" || exit 1
  if ! mkdir -p "$dist.builds" || [ ! -w "$dist.builds" ]; then
    printf 'ainb: cannot write to %s.\n' "${dist%/*}"
    exit 1
  fi
  node=$(find_node) || exit 1
  until take_lock; do
    [ -z "$must_build" ] && (has_build) && return
    sleep 1
  done
  output=$dist.builds/$(date +%Y%m%d%H%M%S)-$$
  scratch=$output.scratch
  trap clean_up EXIT
  trap 'exit 1' HUP INT TERM
  (is_ready) && return
  PATH=${node%/*}:$PATH
  # The stamp is written first, so a source that changes during the build counts as newer.
  mkdir "$output" "$scratch" && printf '%s\n' "$root" "$node" >"$output/stamp" || exit 1
  make_build 2>"$dist.log" || { report_failure; return; }
  rm -f "$dist.failed"
}
