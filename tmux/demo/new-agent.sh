#!/bin/sh
# new-agent.sh STORY HOOKS [WORD...]: an agent that the user starts in `ainb demo`. Its last word is its first prompt.
# It makes a copy of the files in STORY for its own session, and becomes agent.sh.

story=$1
hooks=$2
shift 2
prompt=
for prompt; do :; done

as_json() {
  printf '%s' "$1" | tr '\n\t' '  ' | tr -d '[:cntrl:]' | sed 's/[\\"]/\\&/g'
}

folder=$story.$$
mkdir "$folder"
cwd=$(as_json "$PWD" | sed 's/[\\&|]/\\&/g')
for part in opening prompted; do sed "s|SESSION|$$|; s|FOLDER|$cwd|" "$story/$part" >"$folder/$part"; done
[ -z "$prompt" ] || cat "$folder/prompted" >>"$folder/opening"
prompt=$(as_json "$prompt")
set -- "$folder" "$hooks"
# shellcheck source=tmux/demo/agent.sh
. "${0%/*}/agent.sh"
