# shellcheck shell=sh disable=SC2154 # bin/ainb sets dist, and prepare.sh sets node.
# Keeps two starts from building at once. The lock is a named pipe that its owner holds open, so the kernel knows
# whether the owner lives, however it ended and whoever has its pid by now.

try_lock() {
  rm -f "$dist.lock.$$"
  mkfifo "$dist.lock.$$" || exit 1
  exec 9<>"$dist.lock.$$"
  ln "$dist.lock.$$" "$dist.lock" 2>/dev/null
  is_taken=$?
  rm -f "$dist.lock.$$"
  [ "$is_taken" -eq 0 ] || exec 9>&-
  return "$is_taken"
}

# Removes a lock that nobody holds. Only a pipe that is held can be opened for writing without waiting.
is_lock_held() {
  "$node" -e 'const file = process.argv[1];
    try {
      assert(fs.lstatSync(file).isFIFO());
      fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    } catch {
      fs.rmSync(file, {force: true});
      process.exit(1);
    }' "$dist.lock"
}

# Fails, without waiting, if another build is under way.
take_lock() {
  try_lock || { ! is_lock_held && try_lock; }
}
