#!/bin/bash
# Usage: command.sh BUILD/src/run
# The ffi-plan command itself, and children that it must not disturb.
# shellcheck disable=SC2016,SC2317 # children expand these; run_cases calls them
set -Eu
built=$(realpath "$1")
PATH=$built:$PATH
export LC_ALL=C
unset LD_PRELOAD LD_LIBRARY_PATH ASAN_OPTIONS FFI_PLAN_REPORT
# shellcheck source=testsuite/run/cases.sh
. "$(dirname "$0")/cases.sh"

hint="Try 'ffi-plan --help'."
preload=$built/platforms/'$PLATFORM'/ffi-plan-preload.so

compile() {
  ${CC:-cc} -w -x c - "${@:2}" <<<"$1"
}

without_pids() {
  "$@" 2>&1 | sed 's/\[[0-9]*\]//'
}

test_becomes_the_command() {
  prints 'status 7' ffi-plan run sh -c 'exit 7'
  prints 'status 143' ffi-plan run sh -c 'kill $$' 2>/dev/null
  prints $'a b\n\n--report' ffi-plan run -- printf '%s\n' 'a b' '' --report
  [[ $(echo input | ffi-plan run cat) == input ]]
  ffi-plan run sh -c 'echo $$' >pid &
  wait $!
  [[ $(<pid) == "$!" ]]
  local state='grep ^Sig[BI] /proc/self/status; ls /proc/self/fd'
  [[ $(ffi-plan run sh -c "$state") == "$(sh -c "$state")" ]]
}

test_says_what_is_wrong() {
  prints $'ffi-plan: absent: command not found\nstatus 127' ffi-plan run absent
  prints $'ffi-plan: ./absent: No such file or directory\nstatus 127' \
    ffi-plan run ./absent
  prints $'ffi-plan: /: Permission denied\nstatus 126' ffi-plan run /
  prints $'ffi-plan: run needs a command\n'"$hint"$'\nstatus 2' ffi-plan run
  prints $'ffi-plan: run has no option \'-xy\'\n'"$hint"$'\nstatus 2' \
    ffi-plan run -xy true
  prints $'ffi-plan: expected \'run\' or \'describe\', not \'ls\'\n'"$hint"$'\nstatus 2' \
    ffi-plan ls
  prints $'ffi-plan: cannot write the report to \'a/b\': No such file or directory\nstatus 125' \
    ffi-plan run --report=a/b true
  ffi-plan run --report=/dev/fd/9 true 2>&1 9>&- | grep -q 'Bad file descriptor'
  ffi-plan run --report= true 2>&1 | grep -q 'needs a file name'
  ffi-plan run --report out true 2>&1 | grep -q 'write --report=out)$'
  ffi-plan run A=1 true 2>&1 | grep -q "put 'env' before it"
  ffi-plan --help | grep -q '^Usage: ffi-plan run'
  ffi-plan --version | grep -qx 'ffi-plan [0-9.]*'
}

test_adds_to_the_users_settings_once() {
  compile 'int mine;' -shared -o mine.so
  LD_PRELOAD=./mine.so LD_LIBRARY_PATH=/a ASAN_OPTIONS=b=1 \
    prints "./mine.so:$preload"$'\n/a\nb=1:verify_asan_link_order=0' \
    ffi-plan run ffi-plan run printenv LD_PRELOAD LD_LIBRARY_PATH ASAN_OPTIONS
  LD_PRELOAD=./mine.so ffi-plan run grep -q mine.so /proc/self/maps
}

# Makes ./calls, which leaves a closure allocated.  Arguments are flags.
compile_libffi_user() {
  # shellcheck disable=SC2086 # a list of words
  compile '#include <ffi.h>
    #include <stdlib.h>
    static void handle (ffi_cif *cif, void *r, void **a, void *data) {}
    int main (void) {
      static ffi_cif cif;
      void *code;
      ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 0, &ffi_type_void, NULL);
      ffi_closure *closure = ffi_closure_alloc (sizeof *closure, &code);
      ffi_prep_closure_loc (closure, &cif, handle, NULL, code);
      ffi_call (&cif, FFI_FN (code), NULL, NULL);
    }' -o calls "$@" ${FFI_FLAGS--lffi}
}

# The command, which ends by running ./calls, makes just its report.
reports_the_calls() {
  prints '' "$@"
  prints 'ffi-plan: calls: 1 call and 1 callback, 100.0% through plans' \
    without_pids grep ^ffi-plan report
}

test_waits_for_wrappers_to_be_ready() {
  compile '#define _GNU_SOURCE
    #include <dlfcn.h>
    #define WRAP(name)                                                   \
      static void *(*next_##name) (void *, void *, void *);              \
      __attribute__ ((constructor)) static void find_##name (void)       \
      { next_##name = dlsym (RTLD_NEXT, #name); }                        \
      void *wrap_##name (void *, void *, void *) __asm__ (#name);        \
      void *wrap_##name (void *a, void *b, void *c)                      \
      { void *volatile result = next_##name (a, b, c); return result; }
    WRAP (dlopen) WRAP (malloc) WRAP (strcmp) WRAP (getenv) WRAP (mprotect)' \
    -shared -fPIC -o wrappers.so
  compile_libffi_user
  LD_PRELOAD=./wrappers.so ./calls
  reports_the_calls ffi-plan run --report=report \
    env LD_PRELOAD="./wrappers.so:$preload" ./calls
  reports_the_calls ffi-plan run --report=report \
    env LD_PRELOAD="$preload:./wrappers.so" ./calls
  compile_libffi_user -Wl,--no-as-needed -x none ./wrappers.so
  reports_the_calls ffi-plan run --report=report ./calls
}

test_only_the_first_of_two_installations_acts() {
  compile_libffi_user
  copy_to other
  reports_the_calls other/bin/ffi-plan run ffi-plan run --report=report ./calls
}

test_a_leak_checker_finds_nothing() {
  compile_libffi_user -fsanitize=leak
  ./calls || skip 'LeakSanitizer does not work here'
  prints '' ffi-plan run ./calls
}

test_reports_on_standard_error() {
  prints 'ffi-plan: true: no call reached libffi.so.8' \
    without_pids ffi-plan run --report true
  [[ ! $(ffi-plan run --report true 2>/dev/null) ]]
  # cat closes it on the way out.
  prints 'ffi-plan: cat: no call reached libffi.so.8' \
    without_pids ffi-plan run --report cat /dev/null
}

test_every_process_reports_to_the_file() {
  echo stale >'a report'
  prints '' ffi-plan run --report='a report' sh -c 'cd /; cat /dev/null; :'
  prints $'ffi-plan: cat: no call reached libffi.so.8\nffi-plan: sh: no call reached libffi.so.8' \
    without_pids cat 'a report'
}

test_the_report_stays_out_of_captured_output() {
  local script='echo "got $(cat /dev/null 2>&1)"; cat /dev/null >data 2>&1; echo end'
  local line='ffi-plan: cat: no call reached libffi.so.8' name
  local all=$line$'\ngot \n'$line$'\nend\n'${line/cat/sh}
  for name in - /dev/stderr /dev/stdout /dev/fd/2 /proc/self/fd/1; do
    prints "$all" without_pids ffi-plan run --report=$name sh -c "$script"
    ffi-plan run --report=$name sh -c "$script" >log 2>&1
    prints "$all" without_pids cat log
    [[ ! -s data ]]
  done
  prints '' ffi-plan run --report=/dev/fd/5 sh -c 'cat /dev/null 5>data' 5>log
  [[ ! -s data && $(wc -l <log) == 2 ]]
}

test_reports_on_each_own_standard_error_without_the_command() {
  prints '' env LD_PRELOAD="$preload" \
    sh -c 'FFI_PLAN_REPORT=- cat /dev/null 2>log'
  prints 'ffi-plan: cat: no call reached libffi.so.8' without_pids cat log
}

test_a_fifo_without_a_reader_holds_nothing_up() {
  mkfifo unread
  prints '' timeout 60 ffi-plan run --report=unread true
}

test_the_report_harms_nothing() {
  compile '#include <fcntl.h>
    #include <unistd.h>
    int main (void) {
      for (int fd = 2; fd < 300; fd++) close (fd);
      for (int fd = 2; fd < 300; fd++) open ("data", O_WRONLY | O_CREAT, 0600);
    }' -o reuses-descriptors
  ffi-plan run --report ./reuses-descriptors 2>log
  [[ -f data && ! -s data ]]
  ffi-plan run --report true 2>&-
  mkfifo fifo
  # shellcheck disable=SC2094 # makes a pipe that has no reader
  exec 3<>fifo 4>fifo 3<&-
  env --default-signal=PIPE ffi-plan run --report true 2>&4
}

# Makes a tree that is laid out as an installed one.
copy_to() {
  mkdir -p "$1/bin"
  cp "$built/ffi-plan" "$1/bin"
  cp -RL "$built/platforms" "$1/bin"
}

test_works_from_a_folder_with_a_space() {
  copy_to 'my prefix'
  prints 'ffi-plan: true: no call reached libffi.so.8' \
    without_pids 'my prefix/bin/ffi-plan' run --report true
  copy_to a:b
  a:b/bin/ffi-plan run true 2>&1 | grep -q 'would split'
}

test_a_static_child_is_silent() {
  compile 'int main (void) {}' -static -o static
  prints '' ffi-plan run ./static
}

test_a_setuid_child_is_silent() {
  ((EUID == 0)) || skip 'only root can make one'
  compile '#include <sys/auxv.h>
    int main (void) { return !getauxval (AT_SECURE); }' -o setuid
  chown 65534 setuid
  chmod u+s setuid
  ./setuid || skip 'this file system ignores the bit'
  prints '' ffi-plan run --report ./setuid
}

test_a_child_with_much_static_tls_starts() {
  compile '__thread char big[100000] __attribute__ ((tls_model ("initial-exec")));
    int peek (void) { return big[0]; }' -shared -fPIC -o tls.so
  compile 'int peek (void); int main (void) { return peek (); }' -x none ./tls.so -o tls
  prints '' ffi-plan run ./tls
}

test_a_sanitized_child_starts() {
  compile 'int main (void) {}' -fsanitize=address -o asan
  prints '' ffi-plan run env ASAN_OPTIONS=detect_leaks=0 ./asan
  compile 'const char *__asan_default_options (void) { return "detect_leaks=0"; }
    int main (void) {}' -fsanitize=address -rdynamic -o asan
  prints '' ffi-plan run ./asan
}

# Else a child with an older glibc would not start.
test_the_preloaded_library_asks_for_no_version() {
  readelf -d "$built/.libs/ffi-plan-preload.so" >dynamic
  grep -q SONAME dynamic
  prints 'status 1' grep -E 'NEEDED|VERNEED' dynamic
}

test_describes_a_declaration() {
  local declaration='struct v { float x, y; }; long double f (char *, struct v);'
  prints $'GP64   avalue[0] -> rdi\nSSE64  avalue[1] -> xmm0\nX87    st0 -> rvalue' \
    ffi-plan describe --abi sysv64 "$declaration"
  prints $'GP64   avalue[0] -> rcx\nGP64   avalue[1] -> rdx\nSSE64  xmm0 -> rvalue' \
    ffi-plan describe --abi=win64 "$declaration"
  ffi-plan describe --abi gnuw64 "$declaration" | grep -q '^RESULT .* rcx'
  ffi-plan describe --abi aapcs64 "$declaration" | grep -qx 'FP128  v0 -> rvalue'
  ffi-plan describe "$declaration" --abi apple-arm64 | grep -qx 'FP64   v0 -> rvalue'
  ffi-plan describe 'int printf (const char *, ...)' | grep -q '^GP64 '
}

test_describes_a_function_in_a_header() {
  ${CC:-cc} -E - <<<$'#include <stdio.h>\n#include <stdlib.h>' >header
  prints $'SE32   avalue[0] -> rdi\nGP64   avalue[1] -> rsi\nSE32   rax -> rvalue' \
    ffi-plan describe --abi sysv64 - fputc <header
  prints 'SSE64  xmm0 -> rvalue' \
    ffi-plan describe - --abi sysv64 <<<'int f (int); double g (void);'
  ffi-plan describe - absent <header 2>&1 | grep -q "declares no 'absent'"
  ffi-plan describe - f <<<$'# 7 "a.h"\nfoo f ();' 2>&1 | grep -q '^ffi-plan: a.h:7: '
  ffi-plan describe - </dev/null 2>&1 | grep -q 'it is empty'
  printf 'int f (int);\0' | ffi-plan describe - 2>&1 | grep -q 'not text'
  ffi-plan describe 'int fputc (int, FILE *)' 2>&1 | grep -q 'cc -E HEADER'
}

test_refuses_what_it_cannot_describe() {
  prints $'ffi-plan: \'int\' is not a function type\nstatus 1' ffi-plan describe 'int x'
  ffi-plan describe $'int\nf (foo)' 2>&1 | grep -q "^ffi-plan: line 2: .*'foo'"
  ffi-plan describe --abi vax 'int (int)' 2>&1 | grep -q "unknown ABI 'vax'"
  ffi-plan describe int f 2>&1 | grep -q 'one declaration, in quotes'
  ffi-plan describe 'int (int)' 2>&1 >/dev/full | grep -q 'cannot write'
}

run_cases
