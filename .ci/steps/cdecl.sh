# shellcheck shell=bash
# The declarations library on real headers, and on more random cases.

packages+=(libglib2.0-dev libgtk-3-dev libsdl2-dev libuv1-dev libssl-dev)
jobs+=("40 declarations")

step_declarations() {
  configure_in declarations --without-lua --disable-static
  make -s -C src
  make -s -C src/cdecl
  make -s -C testsuite check SEED=2 \
    RUNTESTFLAGS='cdecl.exp CDECL_HEADERS=many CDECL_CASES=3000 FUZZ_SECONDS=15'
  grep '^PASS: cdecl: headers of gtk' testsuite/testrun.sum
  make -s -C bench/cdecl bench-programs
}
