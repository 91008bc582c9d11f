# shellcheck shell=bash disable=SC2154 # steps.sh sets top and work
# The module on each version of Lua and on AArch64: its tests, then real
# libraries and real LuaJIT code on the installed module.

packages+=(lua5.3 liblua5.3-dev libuv1-dev lua-ljsyscall)
jobs+=("20 lua53" "15 lua54" "25 lua55" "25 lua_aarch64")

# Runs the interpreter $1 on the modules in the folder $2.
run_real_lua_code() {
  local real=$top/testsuite/lua/real
  LUA_CPATH="$2/?.so" timeout 60 "$1" "$real/libuv.lua" | tee libuv.log
  test "$(grep -c '^PASS: ' libuv.log)" = "$(grep -c '^case(' "$real/libuv.lua")"
  luajit "$real/ljsyscall.lua" . >luajit.log
  LUA_CPATH="$2/?.so" "$1" -l ffiplan.compat "$real/ljsyscall.lua" . >compat.log
  diff luajit.log compat.log
}

# For the version $1.  The rest goes to configure.
install_lua_module() {
  configure_in "lua$1" --disable-static --with-lua="$1" \
    --prefix="$work/lua$1/prefix" "${@:2}"
  make -s -C src install
  make -s -C src/cdecl install
  make -s -C src/lua install WARN_CFLAGS="-Wall -Wextra -Wconversion -Werror"
}

run_lua_scripts() {
  local scripts
  scripts=$(basename -a "$top"/testsuite/lua/*.lua | xargs)
  make -s -C testsuite check \
    RUNTESTFLAGS="lua.exp='$scripts embedding.c handover.c examples'"
  list_unsupported .
  grep -q '^PASS: lua/threads.lua' testsuite/testrun.sum
}

step_lua53() {
  install_lua_module 5.3
  run_lua_scripts
  run_real_lua_code lua5.3 prefix/lib/lua/5.3
}

# The main configuration runs the scripts.
step_lua54() {
  install_lua_module 5.4
  run_real_lua_code lua5.4 prefix/lib/lua/5.4
}

step_lua55() {
  local lua=$work/lua-5.5
  [[ -f $lua/include/lua.h ]] ||
    micromamba create -y -q -p "$lua" -c conda-forge lua=5.5
  install_lua_module 5.5 LUA_CFLAGS="-I$lua/include" \
    LUA_LIBS="-L$lua/lib -Wl,-rpath,$lua/lib -llua"
  run_lua_scripts
  run_real_lua_code "$lua/bin/lua" prefix/lib/lua/5.5
}

# The other back end, whose va_list is a struct.
step_lua_aarch64() {
  configure_emulated arm64 aarch64-linux-gnu --disable-static
  make -s -C src
  make -s -C src/cdecl
  make -s -C src/lua
  make -s -C testsuite check \
    RUNTESTFLAGS="--target_board=qemu lua.exp='call*.lua threads.lua *.c'"
  grep -q '^PASS: lua/callbacks.lua: a variadic callback can' \
    testsuite/testrun.sum
}
