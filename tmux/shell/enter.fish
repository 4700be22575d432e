# What enter.sh does, for fish. It sets ainb_typed to what typing $ainb_program would run, since that may be an
# abbreviation, and leaves it empty if fish does not find the program.
set -l fallback_path $AINB_PATH
for name in AINB_SCRIPT AINB_SHELL_FILES AINB_PATH AINB_DATA_DIRS
    set -eg $name
end

# The start-up files may have changed folder.
command test . -ef $ainb_folder; or cd $ainb_folder; or return
emit fish_prompt

if not command -q -- $ainb_program; and PATH=$fallback_path command -q -- $ainb_program
    set -gxa PATH $fallback_path
end

set -g ainb_typed
type -q -- $ainb_program; and set ainb_typed (string escape -- $ainb_program)
for line in (abbr --show)
    echo $line | read --tokenize --list words
    test "$words[-3] $words[-2]" = "-- $ainb_program"; and set ainb_typed $words[-1]
end
true
