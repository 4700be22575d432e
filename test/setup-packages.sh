# The part of the set-up that needs only npm. It is sourced.

# is_installed FOLDER PACKAGE: PACKAGE is there, and the lockfile is as it was when it was installed.
is_installed() {
  [ -d "$1/node_modules/$2" ] && cmp -s "$1/package-lock.json" "$1/node_modules/.ainb-lock"
}

# Builds the product, and installs the test runner and the linters if they are missing.
install_packages() {
  # This comes first: it may take SQLite over from a node_modules that npm is about to replace.
  bin/ainb build

  if ! is_installed . ava; then
    echo 'npm will now install the test runner and the linters into node_modules.'
    # Where node-gyp is not told of Node's headers it downloads them, which fails behind a firewall.
    prefix=$(node -p 'path.dirname(path.dirname(process.execPath))')
    [ ! -f "$prefix/include/node/node.h" ] || export npm_config_nodedir="$prefix"
    JOBS=max npm ci --include=dev --no-audit --no-fund
    cp package-lock.json node_modules/.ainb-lock
    # A build that was made without node_modules lacks the modules that only tests load one by one.
    rm -f dist/stamp
    bin/ainb build
  fi
}
