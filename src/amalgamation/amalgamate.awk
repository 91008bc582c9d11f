# Usage: awk -f amalgamate.awk -v path='FOLDER...' [-v hide=1] FILE...
#
# Prints the FILEs as one, with each file of the project's that they include
# in its place.  A .S file becomes one __asm__ statement.  With hide, system
# headers stand between the macros that ffi_plan.c.in defines for them.

BEGIN {
  folder_count = split(path, folders, " ")
  for (i = 1; i < ARGC; i++)
    if (ARGV[i] ~ /\.S$/) {
      put("#if FFIPLAN_NATIVE\n__asm__(")
      in_assembly = 1
      paste(ARGV[i])
      in_assembly = 0
      # gcc takes it that the section is still this one.
      put("\".text\");\n#endif")
    } else
      paste(ARGV[i])
  put("")
  exit
}

function fail(message) {
  print "amalgamate.awk: " message | "cat 1>&2"
  exit 1
}

function exists(file,    line, status) {
  if (file in is_open)
    return 1
  status = getline line < file
  close(file)
  return status >= 0
}

# The project's file NAME, as the file FROM would find it, or "".
function find(name, from,    i) {
  sub(/[^\/]*$/, "", from)
  if (exists(from name))
    return from name
  for (i = 1; i <= folder_count; i++)
    if (exists(folders[i] "/" name))
      return folders[i] "/" name
  return ""
}

# Prints LINE, with no two blank lines in a row.
function put(line, is_system_header) {
  if (hide && is_system_header != after_system_header)
    print (is_system_header ? "FFIPLAN_" : "FFIPLAN_END_") "SYSTEM_HEADERS"
  after_system_header = is_system_header
  if (line != "" || !after_blank)
    print line
  after_blank = line == ""
}

# conditions[N] spells the N conditionals that enclose the current line.  A
# header's own guard adds nothing to it.
function follow_conditional(line, file) {
  if (line ~ /^#ifndef [A-Z0-9_]+_H$/ && !in_assembly) {
    pasted[file, conditions[depth]]
    conditions[depth + 1] = conditions[depth]
    depth++
  } else if (line ~ /^# *if/) {
    conditions[depth + 1] = conditions[depth] "\n" line
    depth++
  } else if (line ~ /^# *el/)
    conditions[depth] = conditions[depth] "\n" line
  else if (line ~ /^# *endif/)
    depth--
}

# Whether the compiler has surely read this guarded header by now.
function is_pasted(file,    i) {
  for (i = 0; i <= depth; i++)
    if ((file, conditions[i]) in pasted)
      return 1
  return 0
}

function follow_include(line, from,    name, file) {
  name = line
  sub(/^[^<"]*./, "", name)
  sub(/[>"].*/, "", name)
  file = find(name, from)
  if (file != "") {
    if (!is_pasted(file))
      paste(file)
  } else if (line ~ /"/)
    fail(from ": cannot include " name)
  else
    put(line, !in_assembly)
}

function strip_comments(line,    code, at) {
  code = ""
  while ((at = index(line, in_comment ? "*/" : "/*"))) {
    if (!in_comment)
      code = code substr(line, 1, at - 1)
    line = substr(line, at + 2)
    in_comment = !in_comment
  }
  return in_comment ? code : code line
}

function put_assembly(line) {
  gsub(/[ \t]+/, " ", line)
  gsub(/^ | $/, "", line)
  gsub(/[\\"]/, "\\\\&", line)
  if (line != "")
    put("\"" line "\\n\"")
}

function paste(file,    line, more, status) {
  is_open[file]
  while ((status = getline line < file) > 0) {
    if (in_assembly)
      line = strip_comments(line)
    while (line ~ /^#.*\\$/ && (getline more < file) > 0)
      line = line "\n" more
    follow_conditional(line, file)
    if (line ~ /^# *include/)
      follow_include(line, file)
    else if (in_assembly && line !~ /^#/)
      put_assembly(line)
    else
      put(line)
  }
  if (status < 0)
    fail("cannot read " file)
  close(file)
  delete is_open[file]
  put("")
}
