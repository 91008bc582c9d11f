# Turns qemu's log of count.c into instructions per call.  Each contestant runs
# once and then twice, so the difference is one turn of its loop.

function verdict(over, under, limit, at_least,    ratio) {
  ratio = mean[over] / mean[under]
  printf "%-9s / %-9s %s %-2d %6.2f %s\n", over, under,
    at_least ? ">=" : "<=", limit, ratio,
    (at_least ? ratio >= limit : ratio <= limit) ? "met" : "MISSED"
}

BEGIN {
  contestants = split("direct stub plan exported ffi_call closure ffi_clos", name)
}

!/^Trace/ { next }

$NF == "count_mark" {
  if (!in_mark && ++marks % 2 == 0) {
    run = marks / 2 - 1
    if (run % 2)
      logs[int(run / 2) % contestants + 1] += log(executed - once)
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
  print "Instructions per call, with the loop and the callee: geometric mean of " rows " rows"
  for (i = 1; i <= contestants; i++) {
    mean[name[i]] = exp(logs[i] / rows)
    printf "%-9s %6.1f\n", name[i], mean[name[i]]
  }
  verdict("ffi_call", "plan", 8, 1)
  verdict("ffi_clos", "closure", 4, 1)
  verdict("plan", "stub", 2, 0)
}
