# shellcheck shell=bash
# What the linters and the type check need to compile one file on its own.

# Prints the project's files that match the given git pathspecs.
project_files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

# Prints the target triplet that back end $1 is checked for.
backend_triplet() {
  case $1 in
  none) echo i686-linux-gnu ;;
  *) echo "$1-linux-gnu" ;;
  esac
}

# Prints the preprocessor flags for back end $1.
backend_cppflags() {
  echo "-D_GNU_SOURCE -Iinclude -Isrc -Isrc/$1" \
    "$(pkg-config --cflags lua5.4 | sed 's/-I/-isystem /g')"
}
