# Draws the README's chart from results.csv: each runtime's gain on each case.

set terminal svg size 880,320 font "sans-serif,14" background "white"
set datafile separator ","
set datafile columnheaders

runtimes = "ctypes cffi ruby-ffi php guile gobject"
cases = "ints ten structs callback sqlite"
array titles = ["two ints", "ten arguments", "two structs", "a callback", \
  "an SQLite loop"]
array colours = ["#8fb8de", "#1f6fb2", "#5a94c8", "#e0a458", "#b4b9bf"]

place(name) = sum [i = 1:words(runtimes)] (name eq word(runtimes, i) ? i : 0)
across(i) = place(strcol(1)) + (i - 3) * 0.18
gain(i) = strcol(2) eq word(cases, i) ? column("alone") / column("ffi-plan") : NaN

set title "Speed under ffi-plan run, end to end (1 is the program alone)"
set key below horizontal maxrows 1 Left reverse samplen 1
set border 3
set xtics scale 0 nomirror \
  ("ctypes" 1, "cffi" 2, "ruby-ffi" 3, "PHP" 4, "Guile" 5, "GObject" 6)
set ytics 1 nomirror
set xrange [0.45:6.55]
set yrange [0:3]
set arrow from graph 0, first 1 to graph 1, first 1 nohead front dashtype 2
set boxwidth 0.165
set style fill solid noborder

plot for [i = 1:5] "results.csv" using (across(i)):(gain(i)) \
    with boxes linecolor rgb colours[i] title titles[i], \
  for [i = 1:5] "results.csv" using (across(i)):(gain(i)):(sprintf("%.1f", gain(i))) \
    with labels offset 0,0.5 font ",11" notitle
