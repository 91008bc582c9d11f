# shellcheck shell=bash
# What the test scripts share.  They run in a scratch folder.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# Fails unless the command after $1 prints just that, on both streams together.
prints() {
  diff <(printf '%s' "${1:+$1$'\n'}") <("${@:2}" 2>&1 || echo "status $?")
}

# Runs each function named test_*, as far as its first failing command.
run_cases() {
  local name failed=0
  for name in $(compgen -A function test_); do
    (
      set -e
      trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
      "$name"
    )
    case $? in
    0) echo "PASS: ${name#test_}" ;;
    77) ;;
    *) echo "FAIL: ${name#test_}" && ((++failed)) ;;
    esac
  done
  ((!failed))
}

skip() {
  echo "UNSUPPORTED: ${FUNCNAME[1]#test_}: $1"
  exit 77
}
