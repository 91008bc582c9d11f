# Totals a DejaGnu summary file.  STATUS is the exit status of runtest.

/^PASS:/ { passed++ }
/^(FAIL|XPASS|UNRESOLVED|UNTESTED|ERROR):/ { failed++; print }
/^UNSUPPORTED:/ { skipped++ }

END {
  if (!failed && (status || !passed)) {
    if (status == 127)
      print "FAIL: runtest was not found: install DejaGnu"
    else if (status)
      print "FAIL: runtest ended with status " status
    else
      print "FAIL: no test ran"
    failed = 1
  }
  printf "%d passed, %d failed%s\n", passed, failed,
    skipped ? ", " skipped " skipped" : ""
  exit failed > 0
}
