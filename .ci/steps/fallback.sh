# shellcheck shell=bash
# The targets that have no back end.

packages+=(gcc-i686-linux-gnu g++-i686-linux-gnu libffi-dev:i386)
jobs+=("50 fallback" "40 i686")

step_fallback() {
  configure_in fallback --disable-native
  run_suite none
}

step_i686() {
  configure_for i686 i686
  run_suite none
}
