# shellcheck shell=sh disable=SC2154 # bin/ainb sets root and dist.
# Installs dependencies and compiles lib/ into $dist. Each line printed is progress or a failure, for the status line too.

# shellcheck source=bin/runtime/find-node.sh
. "$root/bin/runtime/find-node.sh"
# shellcheck source=bin/runtime/headers.sh
. "$root/bin/runtime/headers.sh"

fail() {
  echo "ainb: $1"
  echo "See $dist.log, mend the cause, and run $root/bin/ainb setup"
  exit 1
}

# A symlink is made atomically and carries its owner's pid, so two tmux servers starting at once build once.
take_lock() {
  until ln -s "$$" "$dist.lock" 2>/dev/null; do
    [ -w "${dist%/*}" ] || fail "cannot write to ${dist%/*}."
    if owner=$(readlink "$dist.lock"); then
      if kill -0 "$owner" 2>/dev/null; then sleep 1; else rm -f "$dist.lock"; fi
    else
      touch "$dist.log" || fail "cannot write to ${dist%/*}."
    fi
  done
  trap 'rm -f "$dist.lock"' EXIT
  trap 'exit 1' HUP INT TERM
}

has_dependencies() {
  "$node" -e 'for (const name in require("./package.json").dependencies) {
    if (!require.resolve.paths(name).some(folder => fs.existsSync(path.join(folder, name)))) process.exit(1);
  }' || return
  # Without a lockfile this is a package that npm installed, along with its dependencies.
  [ ! -f package-lock.json ] || [ ! -f node_modules/.ainb-lock ] || cmp -s package-lock.json node_modules/.ainb-lock ||
    [ -d node_modules/ava ]
}

install_dependencies() {
  echo 'ainb: installing dependencies (the first time, this can take a few minutes)'
  npm ci --omit=dev --no-audit --no-fund >>"$dist.log" 2>&1 || fail 'installing dependencies failed.'
  cp package-lock.json node_modules/.ainb-lock
}

# After a change of Node's ABI the module still loads, and fails only here.
has_native_module() {
  "$node" -e 'new (require("better-sqlite3"))(":memory:").close()' >>"$dist.log" 2>&1
}

rebuild_native_module() {
  echo "ainb: building SQLite for Node $("$node" --version) (this can take a few minutes)"
  module=$("$node" -p 'path.dirname(require.resolve("better-sqlite3/package.json"))')
  (cd "$module" && npm run install) >>"$dist.log" 2>&1
  has_native_module || fail 'building SQLite failed; it needs python3, make and a C++ compiler.'
}

# CommonJS starts faster than ES modules, and lets a command load only what it uses.
compile() {
  esbuild=$("$node" -p 'require.resolve("esbuild/bin/esbuild")')
  digest=$(find lib hooks package.json -type f -exec cksum {} + | sort | cksum | tr ' ' -)
  build=$("$node" -p 'JSON.stringify({root: process.argv[1], digest: process.argv[2], at: Date.now(),
    version: require("./package.json").version})' "$root" "$digest")
  set -- --outdir="$dist.new" --outbase=lib --format=cjs --platform=node --target=node20 \
    --supported:dynamic-import=false --define:AINB_BUILD="$build" --log-level=warning
  # Finding and loading its modules one by one would take an eighth of the cold popup's time.
  {
    "$esbuild" 'lib/**/*.ts' "$@" &&
      "$esbuild" lib/commands/support/cold-popup.ts "$@" --bundle --packages=external \
        --external:../install --external:./start-daemon
  } >>"$dist.log" 2>&1 || fail 'compiling failed.'
}

prepare() {
  mkdir -p "${dist%/*}" && cd "$root" || exit 1
  take_lock
  is_ready && return
  node=$(find_node) || exit 1
  PATH=${node%/*}:$PATH
  use_own_headers "$node"
  : >"$dist.log"
  has_dependencies || install_dependencies
  has_native_module || rebuild_native_module
  # The stamp is written first, so a source that changes during the compile counts as newer.
  rm -rf "$dist.new" "$dist.old"
  mkdir "$dist.new" && printf '%s\n' "$root" "$node" >"$dist.new/stamp" || exit 1
  compile
  echo '{"type": "commonjs"}' >"$dist.new/package.json"
  if [ "$dist" != "$root/dist" ]; then
    # Node finds dependencies by walking up, and npm puts them inside the package or beside it.
    ln -s "$root/node_modules" "$dist.new/node_modules"
    rm -f "${dist%/*}/node_modules"
    ln -s "${root%/*}" "${dist%/*}/node_modules"
  fi
  [ ! -d "$dist" ] || mv "$dist" "$dist.old"
  mv "$dist.new" "$dist" && rm -rf "$dist.old"
}
