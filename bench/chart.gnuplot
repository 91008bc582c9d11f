# Draws the README's chart from results.csv: the header mix's geometric means.

set terminal svg size 720,360 font "sans-serif,14" background "white"
set datafile separator ","
set datafile columnheaders

names = "stub plan one_shot ffi_plan avcall ffi_call closure ffcall ffi_clos"
array labels = ["compiled stub", "libffi-plan", \
  "libffi-plan, no plan kept", "libffi 3.7 plan", \
  "libffcall avcall", "ffi\\_call", "libffi-plan closure", \
  "libffcall callback", "libffi closure"]
array ns[|labels|]
do for [i = 1:|labels|] {
  stats "results.csv" \
    using (strcol(1) eq "mean" && strcol(2) eq "headers" \
      ? column(word(names, i)) : NaN) nooutput
  ns[i] = STATS_max
}

place(i) = i + (i > 6 ? 0.6 : 0)
colour(i) = i == 2 || i == 3 || i == 7 ? 0x1f6fb2 : 0xb4b9bf

set title "Nanoseconds per call over 256 random signatures"
unset key
unset xtics
set border 2
set ytics scale 0
set xrange [0:ns[6] * 1.12]
set yrange [10.3:0.3]
set style fill solid noborder
set datafile nocolumnheaders
set datafile separator whitespace

plot ns using (0):(place($1)):(0):2:(place($1) - 0.36):(place($1) + 0.36): \
    (colour($1)):ytic(labels[int($1)]) with boxxyerror linecolor rgb variable, \
  ns using 2:(place($1)):(sprintf("%.1f", $2)) with labels left offset 0.5,0
