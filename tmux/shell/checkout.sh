#!/bin/sh
# checkout.sh SOURCE [FLAG...]: completes the new worktree in this folder, with the user's own environment, so that
# filters, logins and prompts work. SOURCE is the checkout that it was made from, and each FLAG is one for git.
set -eu
source=$1
shift

git "$@" reset --quiet --hard --no-recurse-submodules

# share_filters FROM TO: a clone lacks the filters that were set up in the original, and git-crypt's key. Without its
# index, the clone's files are all written again, this time through those filters.
share_filters() {
  settings=$(git -C "$1" config --local --name-only --get-regexp '^filter\.') || return 0
  printf '%s\n' "$settings" | while IFS= read -r setting; do
    git -C "$2" config "$setting" "$(git -C "$1" config --local "$setting")"
  done
  from=$(git -C "$1" rev-parse --absolute-git-dir) to=$(git -C "$2" rev-parse --absolute-git-dir)
  [ ! -d "$from/git-crypt" ] || ln -s "$from/git-crypt" "$to/git-crypt"
  rm -f "$to/index"
}

# Each submodule that SOURCE has is cloned from there, which needs no network. One that SOURCE has left out stays out.
setting_of() { git config --file .gitmodules "submodule.$name.$1"; }
exec 3<&0
git config --file .gitmodules --name-only --get-regexp '^submodule\..*\.path$' 2>/dev/null | while IFS= read -r key; do
  name=${key#submodule.}
  name=${name%.path}
  path=$(setting_of path)
  # One that is outside a sparse checkout's cone has another letter.
  case $(git --literal-pathspecs ls-files -t --stage -- "$path") in 'H 160000 '*) ;; *) continue ;; esac
  if [ -e "$source/$path/.git" ]; then
    # This is not `git clone`, so that git keeps the submodule's history with the rest of the worktree's.
    git "$@" -c protocol.file.allow=always -c "submodule.$name.url=$source/$path" -c "submodule.$name.active=true" \
      --literal-pathspecs submodule --quiet update --checkout -- "$path" <&3 || :
    git -C "$path" --git-dir=.git "$@" fetch --quiet --prune --no-recurse-submodules "$source/$path" '+refs/remotes/*:refs/remotes/*' <&3
    if url=$(git -C "$source/$path" config remote.origin.url); then git -C "$path" config remote.origin.url "$url"; fi
    share_filters "$source/$path" "$path"
  elif [ -d "$source/$path" ]; then
    continue
  fi
  # This fetches from the submodule's own remote whatever SOURCE did not have.
  git "$@" --literal-pathspecs submodule --quiet update --init --checkout -- "$path" <&3
  (cd "./$path" && exec /bin/sh "$0" "$source/$path" "$@" <&3)
done

# After this, the index vouches for the filtered files, so that ainb need not run a filter to call them clean.
git "$@" status >/dev/null
