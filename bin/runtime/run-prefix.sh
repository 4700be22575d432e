# shellcheck shell=sh disable=SC2154 # bin/ainb sets node and dist.
# Prints the shell words that start Node for `ainb run`. Node resets signals and hides descriptors from its children,
# so AINB_RUN_KEEPS tells it what the command must inherit: HUP if that is ignored, as under nohup, and descriptors.
# AINB_RUN_BYTES has each argument and variable that is not UTF-8, in hexadecimal, since Node would change it.

quote() {
  printf " '%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

is_utf8() {
  printf '%s' "$1" | iconv -f UTF-8 -t UTF-8 >/dev/null 2>&1
}

encode_unless_utf8() {
  is_utf8 "$1" || { printf '%s' "$1" | od -An -v -tx1 | tr -d ' \n' && printf ' '; }
}

list_bytes() {
  for word; do encode_unless_utf8 "$word"; done
  env | while IFS= read -r variable; do encode_unless_utf8 "$variable"; done
}

bytes=
is_utf8 "$* $(env)" || bytes=$(LC_ALL=C && list_bytes "$@")
keeps=$({ /bin/sh -c 'kill -HUP $$; echo HUP' || true; } 2>/dev/null)
for descriptor in 3 4 5 6 7 8 9; do
  [ ! -e "/dev/fd/$descriptor" ] || keeps="$keeps $descriptor"
done
printf "AINB_RUN_KEEPS='%s' AINB_RUN_BYTES='%s' exec" "$keeps" "$bytes"
quote "$node"
quote "$dist/commands/main.js"
