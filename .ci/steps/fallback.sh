# shellcheck shell=bash disable=SC2154 # steps.sh sets top and work
# The targets that have no back end, and the oldest C library.

packages+=(gcc-i686-linux-gnu g++-i686-linux-gnu libffi-dev:i386
  gcc-arm-linux-gnueabihf g++-arm-linux-gnueabihf
  gcc-s390x-linux-gnu g++-s390x-linux-gnu)
jobs+=("90 fallback" "40 i686" "90 armhf" "75 s390x" "10 old_glibc")

step_fallback() {
  configure_in fallback --disable-native
  run_suite none
}

step_i686() {
  configure_for i686 i686
  run_suite none
}

# Unpacks Debian's libffi and Lua for the architecture $1, with the libraries
# that they need, in the folder $2.  apt would not install them: it wants the
# same C library as this machine's, and security updates skip some ports.
unpack_debian() (
  [[ -f $2/unpacked ]] && return
  rm -rf "$2"
  mkdir -p "$2/apt/lists/partial"
  cd "$2/apt" || return
  local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
    -o Dir::State::status=/dev/null -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  # One stale source makes update fail, though the others may have it all.
  "${apt[@]}" update || true
  "${apt[@]}" download libc6 libgcc-s1 libstdc++6 libffi8 libffi-dev \
    liblua5.4-0 liblua5.4-dev
  local package link
  for package in *.deb; do
    dpkg -x "$package" ..
  done
  find .. -lname '/*' | while read -r link; do
    ln -sfn "$2$(readlink "$link")" "$link"
  done
  touch ../unpacked
)

# Configures for Debian's architecture $1, whose compiler is $2-gcc, to be run
# by qemu-user.
configure_emulated() {
  local root=$work/debian-$1
  local includes="-isystem $root/usr/include/$2" libs=-L$root/usr/lib/$2
  unpack_debian "$1" "$root"
  export QEMU_LD_PREFIX=$root
  configure_in "$1" --build=x86_64-linux-gnu --host="$2" --with-lua=5.4 \
    FFI_CFLAGS="$includes" FFI_LIBS="$libs -lffi" \
    LUA_CFLAGS="$includes -isystem $root/usr/include/lua5.4" \
    LUA_LIBS="$libs -llua5.4" "${@:3}"
}

run_emulated_fallback() {
  run_suite none RUNTESTFLAGS=--target_board=qemu
  grep -q "^PASS: lua" testsuite/testrun.sum
}

# 32 bits, and long double is double.
step_armhf() {
  configure_emulated armhf arm-linux-gnueabihf
  run_emulated_fallback
}

# Big-endian.  It also stands for the builds that have no archive.
step_s390x() {
  configure_emulated s390x s390x-linux-gnu --disable-static
  run_emulated_fallback
}

# manylinux_2_28's headers lack the kernel's later names.
step_old_glibc() {
  local prefix=$work/glibc-2.28
  local root=$prefix/x86_64-conda-linux-gnu/sysroot
  [[ -f $prefix/include/ffi.h ]] || micromamba create -y -q -p "$prefix" \
    -c conda-forge sysroot_linux-64=2.28 libffi=3.7.0
  configure_in old_glibc --without-lua --disable-static \
    CC="gcc --sysroot=$root -B$root/usr/lib64" \
    FFI_CFLAGS="-I$prefix/include" FFI_LIBS="-L$prefix/lib -lffi"
  make -s -C src WARN_CFLAGS="-Wall -Wextra -Werror"
  make -s -C testsuite check RUNTESTFLAGS='closure.exp="bind.c growth.c"'
}
