# shellcheck shell=sh
# use_own_headers NODE: where a native module must be compiled, node-gyp downloads Node's headers, which fails behind
# a firewall. Most builds of Node come with them.
use_own_headers() {
  [ -n "${npm_config_nodedir-}" ] || [ ! -f "${1%/bin/*}/include/node/node.h" ] || export npm_config_nodedir="${1%/bin/*}"
}
