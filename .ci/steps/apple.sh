# shellcheck shell=bash disable=SC2154 # steps.sh sets the variables
# macOS: linked by zig and inspected, since nothing here can run it.

packages+=(llvm python3)
jobs+=("90 apple_convention macos_arm64 macos_x86_64")

# As configure_in, for macOS on the processor $2, which conda calls $3.
configure_for_macos() {
  local zig=$work/zig/bin/zig prefix=$work/osx-$3
  [[ -x $zig ]] || micromamba create -y -q -p "$work/zig" -c conda-forge zig=0.15
  [[ -f $prefix/include/ffi.h ]] ||
    micromamba create -y -q -p "$prefix" --platform "osx-$3" --no-deps \
      -c conda-forge libffi
  # Lua's headers suit any system, and its functions come from the program.
  cp /usr/include/lua5.4/*.h /usr/include/*/lua5.4-deb-multiarch.h "$prefix/include"
  export ZIG_GLOBAL_CACHE_DIR=$work/zig-cache ZIG_LOCAL_CACHE_DIR=$work/zig-cache
  configure_in "$1" --build=x86_64-linux-gnu --host="$2-apple-darwin20" \
    CC="$zig cc -target $2-macos.11.0" CXX=no LD=false \
    AR=llvm-ar RANLIB=llvm-ranlib NM=llvm-nm STRIP=llvm-strip \
    CFLAGS=-O2 PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" \
    --with-lua LUA_CFLAGS="-I$prefix/include" \
    LUA_LIBS=-Wl,-undefined,dynamic_lookup "${@:4}"
  # The linker of zig makes no bundles, but dlopen takes a library as well.
  # Nor has it -dylib_file, which only says where an indirect library is.
  sed -i -e 's/ -bundle / -dynamiclib /' -e '/func_append.*-dylib_file/d' libtool
}

# Builds everything for the processor $1, which conda calls $2.  Then compares
# the library, and stripped clients of the archive and of the amalgamation,
# with the routines of the Linux object $3.
build_and_compare() {
  configure_for_macos "macos-$2" "$1" "$2" -q
  make -s
  make -s amalgamation install DESTDIR="$PWD/staged"
  find staged -name ffiplan.so | grep .
  find staged -name libffi-plan-cdecl.dylib | grep .

  local cc=("$work/zig/bin/zig" cc -target "$1-macos.11.0" -O1 -Wall -Wextra
    -Werror -I. -I"$work/osx-$2/include" -L"$work/osx-$2/lib" -lffi
    "-Wl,-dead_strip" "$top/examples/demo.c")
  "${cc[@]}" src/.libs/libffi-plan.a -o from-archive
  "${cc[@]}" ffi_plan.c -o from-amalgamation
  "$1-linux-gnu-gcc" -shared -nostdlib -I"$top/src" "$3" -o tested.so
  "$top/testsuite/apple/compare.py" tested.so src/.libs/libffi-plan.dylib \
    from-archive from-amalgamation
}

step_macos_x86_64() {
  build_and_compare x86_64 64 src/routines.S
}

# Needs the step apple_convention.
step_macos_arm64() {
  build_and_compare aarch64 arm64 "$work/apple-convention/src/.libs/routines.o"
}

# Apple's convention for arm64, on Linux under qemu.  Without return-address
# signing, which macOS lacks, the routines are those of a build for macOS.
step_apple_convention() {
  configure_for apple-convention aarch64 -q --disable-static --without-lua \
    CPPFLAGS="-include $top/testsuite/differential/apple-on-linux.h"
  make -s -C src libffi-plan.la HARDENING_CFLAGS=
  make -s -C testsuite check \
    RUNTESTFLAGS="--target_board=qemu differential.exp"
}
