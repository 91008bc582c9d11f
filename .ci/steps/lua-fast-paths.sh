# shellcheck shell=bash
# The Lua tests again, with every value going through the general conversions.

jobs+=("20 lua_without_fast_paths")

step_lua_without_fast_paths() {
  local scripts
  scripts=$(basename -a testsuite/lua/*.lua | xargs)
  configure_in lua-without-fast-paths --disable-static --with-lua \
    --disable-lua-fast-paths
  grep -q -- -DFFIPLAN_NO_FAST_PATHS src/lua/Makefile
  make -s
  make -s check RUNTESTFLAGS="lua.exp='$scripts embedding.c examples'"
  grep -q '^PASS: lua/calls.lua' testsuite/testrun.sum
}
