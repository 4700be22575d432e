# job.sh always|if-failed COMMAND...: an interactive sh sources this. It runs COMMAND as a job of its own, so that Ctrl-C
# reaches neither the inbox nor its popup. The first word says when the output stays until Enter.
# shellcheck shell=sh
waits=$1
shift
trap : INT
printf '\033[H\033[2J'
"$@"
status=$?
# There is no prompt at which to type fg after Ctrl-Z.
while [ "$status" -gt 128 ] && kill -0 %+ 2>/dev/null; do
  fg >/dev/null
  status=$?
done
if [ "$waits" = always ] || [ "$status" != 0 ]; then
  printf '\nPress Enter to go back to the inbox.'
  read -r _
fi
exit "$status"
