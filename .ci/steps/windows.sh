# shellcheck shell=bash disable=SC2154 # steps.sh sets the variables
# Windows, built by mingw-w64 and run under Wine.

packages+=(gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 wine wine64
  lld llvm)
jobs+=("140 windows msvc")

# Fetches conda-forge's libffi, which MSVC built, into the folder $1.
fetch_windows_libffi() {
  [[ -f $1/Library/lib/libffi.dll.a ]] && return
  micromamba create -y -q -p "$1" --platform win-64 --no-deps \
    -c conda-forge libffi=3.7.0
  # The name that libtool looks for.
  cp "$1/Library/lib/ffi.lib" "$1/Library/lib/libffi.dll.a"
}

# As configure_in.  That libffi's .pc file holds its builder's paths.
configure_for_windows() {
  local ffi=$work/libffi-win-64/Library
  fetch_windows_libffi "${ffi%/*}"
  configure_in "$1" --build=x86_64-linux-gnu --host=x86_64-w64-mingw32 \
    PKG_CONFIG_LIBDIR=/nonexistent FFI_CFLAGS="-I$ffi/include" \
    FFI_LIBS="-L$ffi/lib -lffi" "${@:2}"
}

check_under_wine() {
  WINEPREFIX=$work/wine make -s -C testsuite check "$fewer_signatures" "${@:2}" \
    RUNTESTFLAGS="--target_board=wine $1"
  list_unsupported .
}

step_windows() {
  configure_for_windows windows
  grep -x "BACKEND = x86_64" Makefile
  make -s WARN_CFLAGS="-Wall -Wextra -Wconversion -Werror"
  make -s install DESTDIR="$PWD/staged"
  ls staged/usr/local/{bin/libffi-plan-1.dll,lib/libffi-plan{.a,.dll.a}}
  check_under_wine "amalgamation.exp call.exp closure.exp differential.exp \
    examples.exp intern.exp type.exp windows.exp"
}

# The amalgamation as MSVC would read it, which is the fallback.  Of GCC's
# built-in functions it may use only those that it defines for MSVC.
step_msvc() {
  configure_for_windows msvc -q --disable-native
  make -s amalgamation
  grep -oE '\<__(builtin|atomic)_\w+' ffi_plan.c | sort -u |
    grep -vwFf <(grep -o '__builtin_\w*' "$top/src/amalgamation/msvc.h") |
    sed 's/^/#pragma GCC poison /' >poison.h
  local ffi=$work/libffi-win-64/Library
  clang --target=x86_64-w64-mingw32 -fms-extensions -O2 -Wall -Wextra \
    -Wvla -pedantic -Werror -Wno-{language-extension-token,keyword-macro} \
    -Wno-{builtin-macro-redefined,microsoft,unused-function} -I"$ffi/include" \
    -include "$top/testsuite/amalgamation/as-msvc.h" -include poison.h \
    -c ffi_plan.c
  check_under_wine "LINK=none differential.exp windows.exp=msvc-libffi.c" \
    LDFLAGS="$PWD/ffi_plan.o -L$ffi/lib -lffi"
}
