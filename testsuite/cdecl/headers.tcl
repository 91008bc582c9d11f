# Real headers, as gcc -E leaves them.  CDECL_HEADERS picks how many:
#   few    glibc's best known, which any machine has
#   many   also the large libraries, and every eighth of glibc's and Linux's
#   all    every one

# Headers that do not compile by themselves pass only if IS_OPTIONAL.  Returns
# whether they were compared.
proc compare_included {name headers is_optional args} {
    set source [write [plan_output included.c] \
		    [join [lmap header $headers {format "#include <%s>\n" $header}] ""]]
    set header [plan_output preprocessed.h]
    lassign [plan_exec {*}[oracle] -E -D_GNU_SOURCE {*}$args $source -o $header] \
	ok output
    if {$ok} {
	lassign [compare $header] ok output
    }
    if {!$ok && $is_optional
	&& ![lindex [plan_exec {*}[oracle] -fsyntax-only -w -D_GNU_SOURCE $source] 0]} {
	return 0
    }
    plan_verdict "cdecl: headers of $name" $ok $output
    return 1
}

proc compare_package {package header} {
    set ok [expr {![catch {exec pkg-config --cflags $package} flags]}]
    if {[plan_verdict "cdecl: $package is installed" $ok $flags]} {
	compare_included $package $header 0 {*}$flags
    }
}

# Every STEP-th header of a Debian package, each by itself.
proc compare_each {package step} {
    set compared 0
    foreach path [lsort [split [lindex [plan_exec dpkg -L $package] 1] \n]] {
	if {[regexp {^/usr/include/(?:[^/]*-linux-gnu/)?(.*\.h)$} $path - header]
	    && ![string match bits/* $header] && [incr seen] % $step == 0} {
	    incr compared [compare_included $header $header 1]
	}
    }
    plan_verdict "cdecl: most headers of $package compile by themselves" \
	[expr {$compared > 0.8 * $seen / $step}]
}

proc compare_headers {amount} {
    compare_included glibc {
	math.h regex.h complex.h stdlib.h wchar.h sys/socket.h stdio.h stddef.h
	stdatomic.h pthread.h signal.h link.h netinet/ip.h netinet/tcp.h
	sys/epoll.h sys/stat.h time.h ucontext.h unistd.h
    } 0 -O2
    compare_included Linux {
	linux/bpf.h linux/perf_event.h linux/io_uring.h linux/cciss_ioctl.h
	linux/batadv_packet.h linux/usb/ch9.h
    } 0
    if {$amount eq "few"} {
	return
    }
    foreach {package header} {
	glib-2.0 glib.h gtk+-3.0 gtk/gtk.h sdl2 SDL.h libuv uv.h
	sqlite3 sqlite3.h openssl openssl/ssl.h
    } {
	compare_package $package $header
    }
    foreach package {libc6-dev linux-libc-dev} {
	compare_each $package [expr {$amount eq "all" ? 1 : 8}]
    }
}
