# bash reads this in place of ~/.bashrc. It reads the user's own start-up files, and runs our script at the first prompt.
# shellcheck disable=SC1090,SC1091,SC2016,SC2153,SC3044 # The files are the user's, and the shell is bash.
ainb_login=$AINB_LOGIN
unset AINB_LOGIN
if [ -z "$ainb_login" ]; then
  [ ! -r ~/.bashrc ] || . ~/.bashrc
else
  [ ! -r /etc/profile ] || . /etc/profile
  if [ -r ~/.bash_profile ]; then
    . ~/.bash_profile
  elif [ -r ~/.bash_login ]; then
    . ~/.bash_login
  elif [ -r ~/.profile ]; then
    . ~/.profile
  fi
fi
unset ainb_login

# bash has job control, and has loaded the history, only once its start-up files have ended.
ainb_prompt_command=$(declare -p PROMPT_COMMAND 2>/dev/null)
if unset PROMPT_COMMAND 2>/dev/null; then
  PROMPT_COMMAND='unset PROMPT_COMMAND; eval "$ainb_prompt_command"; unset ainb_prompt_command
    [ ! -f "$AINB_SCRIPT.sh" ] || . "$AINB_SCRIPT.sh"'
else
  # The system has made it read-only.
  set -m
  . "$AINB_SCRIPT.sh"
fi
