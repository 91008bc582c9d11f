#!/bin/sh
# Usage: side-by-side.sh JOBS SRCDIR RUNTEST...
# Runs each subject by a RUNTEST of its own, JOBS at a time, and joins their
# summaries and logs as one run would have left them.

jobs=$1 srcdir=$2
shift 2

# shellcheck disable=SC2016 # the inner shell expands it
one_subject='
  logs=out/logs/$0
  mkdir -p "$logs"
  "$@" --outdir "$logs" "$0" >"$logs/output" 2>&1
  status=$?
  sed -e "/^Test run by/,/default.exp as/d" -e "/=== *Summary/,\$d" -e "/^\$/d" \
    "$logs/output"
  exit $status'

(cd "$srcdir" && printf '%s\n' */*.exp) |
  sed -e '/^config\//d' -e '/^lib\//d' -e 's,.*/,,' |
  xargs -P "$jobs" -I {} sh -c "$one_subject" {} "$@"
status=$?
cat out/logs/*/testrun.sum >testrun.sum
cat out/logs/*/testrun.log >testrun.log
exit $status
