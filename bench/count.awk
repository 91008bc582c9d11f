# Turns qemu's log of count.c into instructions per call.  Each contestant runs
# once and then twice, so the difference is one turn of its loop.

function mean(kind, who) {
  return exp(logs[kind, who] / rows)
}

function record(who, count) {
  logs["whole", who] += log(count)
  if (who == "direct")
    direct = count
  else
    logs["added", who] += log(count > direct ? count - direct : 1)
}

BEGIN {
  contestants = split("direct stub plan exported ffi_call one_shot interned" \
    " prep_call closure ffi_clos", name)
}

!/^Trace/ { next }

$NF == "count_mark" {
  if (!in_mark && ++marks % 2 == 0) {
    run = marks / 2 - 1
    if (run % 2)
      record(name[int(run / 2) % contestants + 1], executed - once)
    once = executed
  }
  in_mark = 1
  executed = 0
  next
}

{ in_mark = 0; executed++ }

END {
  rows = marks / 4 / contestants
  if (rows != expected_rows) {
    print "the log holds " rows " rows, not " expected_rows
    exit 1
  }
  print "Instructions per call: geometric mean of " rows " rows of the header mix"
  print "  whole  with the loop and the callee"
  print "  added  beyond the same row's direct call"
  printf "%-9s %6s %6s\n", "", "whole", "added"
  for (i = 1; i <= contestants; i++)
    printf "%-9s %6.1f %6.1f\n", name[i], mean("whole", name[i]),
      (i > 1 ? mean("added", name[i]) : 0)
}
