# Copies the timer's figures into a page, and prints that:
#
#   awk -f update-page.awk results.md performance.md
#
# A row of the page is replaced by the one with its name in the table with its
# title, so the page chooses what it shows.

BEGIN { FS = " *[|] *" }

!/^[|]/ { title = "" }

/^[|]/ {
  if (title == "")
    title = $2
  key = title SUBSEP $2 SUBSEP (title == "Worst rows" ? $3 : "")
}

NR == FNR {
  if (title != "") {
    titles[title]
    gsub(/  +/, " ")
    rows[key] = $0
  }
  next
}

!(title in titles) { print; next }

key in rows { print rows[key]; next }

{
  print "no figures for " title ": " $2 > "/dev/stderr"
  missing = 1
}

END { exit missing }
