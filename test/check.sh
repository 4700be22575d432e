#!/bin/sh
# npm run check: the linters, the type checker and the quick tests, which need no tmux or agent. It uses no system
# package manager.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=test/setup-packages.sh
. test/setup-packages.sh
install_packages

if command -v shellcheck >/dev/null; then sh .ci/lint; else sh .ci/lint --without-shellcheck; fi &
linting=$!

status=0
node_modules/.bin/ava \
  'test/{agents,basics,config,core,git,inbox/model,inbox/terminal,inbox/view,protocol,reports,system}/**/*.test.js' \
  'test/daemon/{dispatch,routes}/*.test.js' 'test/mail/{delivery,router,rules,sender,service}.test.js' \
  'test/sessions/{identity/scripted,identity/successor,list/rows,observe/find-pane,record/clock}.test.js' \
  'test/alerts/{budget,service}.test.js' 'test/alerts/phone/{escalation,rules,sender,service}.test.js' \
  'test/changes/{patch,secrets}.test.js' test/landing/rules.test.js 'test/install/{hook-groups,toml-*}.test.js' \
  '!test/agents/{described,settings}.test.js' '!test/git/shadow.test.js' || status=1
wait "$linting" || status=1
exit "$status"
