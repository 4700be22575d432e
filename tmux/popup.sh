#!/bin/sh
# popup.sh CLIENT IS_ASCII: runs in the popup, from the plugin's folder.

[ "$2" != 1 ] || export AINB_ASCII=1
bin/ainb inbox --popup "$1" && exit 0
# The popup closes with this script, and would take the reason with it.
printf '\nPress Enter to close.'
read -r _
