#!/bin/sh
# agent.sh FOLDER: one scripted agent of `ainb demo`. It plays the file FOLDER/opening and, once its request is
# decided, FOLDER/allowed or FOLDER/denied. Each line of those is a verb, a tab and an argument.

hooks=${0%/tmux/demo/*}/hooks
folder=$1
tab='	'
# Until the verb `present`, events go to a spool where the demo backdates them.
home=$folder/past

play() {
  while IFS=$tab read -r verb argument <&6; do
    case $verb in
      clear) printf '\033[H\033[2J' ;;
      show) printf '%s\n' "$argument" ;;
      pause) sleep "$argument" ;;
      present) home=$AINB_HOME ;;
      fire) printf '%s' "$argument" | AINB_HOME=$home "$hooks/notify.sh" ;;
      ask) decision=$(printf '%s' "$argument" | AINB_HOME=$home "$hooks/ask.sh") ;;
      # Shows the chosen answer, or the reason for a denial.
      quote) printf '%s\n' "$decision" | sed -n -E 's/.*("answers":\{"[^"]*"|"message"):"(.*)"\}+$/  └ \2/p' ;;
    esac
  done 6<"$folder/$1"
}

export AINB_AUTOSTART=0
stty -echo
printf '\033[?25l'
decision=
play opening
case $decision in
  *'"behavior":"allow"'*) play allowed ;;
  *'"behavior":"deny"'*) play denied ;;
esac
while read -r _; do :; done
