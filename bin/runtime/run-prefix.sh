# shellcheck shell=sh disable=SC2154 # bin/ainb sets node and dist.
# Prints the shell words that start Node for `ainb run`. Node resets signals and hides descriptors from its children,
# so AINB_RUN_KEEPS tells it what the command must inherit: HUP if that is ignored, as under nohup, and descriptors.

quote() {
  printf " '%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

keeps=$({ /bin/sh -c 'kill -HUP $$; echo HUP' || true; } 2>/dev/null)
for descriptor in 3 4 5 6 7 8 9; do
  [ ! -e "/dev/fd/$descriptor" ] || keeps="$keeps $descriptor"
done
printf "AINB_RUN_KEEPS='%s' exec" "$keeps"
quote "$node"
quote "$dist/commands/main.js"
