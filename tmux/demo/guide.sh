#!/bin/sh
# What `ainb demo` shows under its inbox, with a shell below it. It fits 60 columns by 15 rows.

key() {
  printf '  \033[1;36m%-9s\033[0m %s\n' "$1" "$2"
}

printf '\033[1mainb demo\033[0m: fifteen scripted agents in a private tmux\n\n'
key "$AINB_DEMO_PREFIX I" 'open the inbox: y and Enter allow, n denies,'
key '' 'D reviews, N starts an agent, ? lists the keys'
key "$AINB_DEMO_PREFIX b" 'show or hide the sidebar'
key "$AINB_DEMO_PREFIX a" 'go to the most urgent agent'
key "$AINB_DEMO_PREFIX A" 'come back'
key "$AINB_DEMO_PREFIX d" 'leave; nothing is left behind'
echo
if [ "$AINB_DEMO_PREFIX" = Ctrl-b ]; then
  echo 'If another tmux takes Ctrl-b, use Ctrl-g.'
else
  echo "The prefix is $AINB_DEMO_PREFIX, which your own tmux lets through."
fi
printf 'This shell belongs to the demo. Try \033[1mainb list\033[0m.\n\n'
PS1='$ ' exec /bin/sh
