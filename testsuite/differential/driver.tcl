# Tests random signatures that follow from $SEED.  They come in batches, which
# take turns among the compilers and are built on every core.  A batch that
# fails leaves its source in the subject's folder of out/.
#
# Any subject may source this, and then:
#
#   differential::build OPTION...   with plan_compile's options; returns whether
#                                   it could.  -plain 1 builds against libffi
#                                   alone
#   differential::test COUNT [CONVENTION [WRAPPER]]
#                                   default or ms; WRAPPER as in -wrapper

namespace eval differential {
    variable oracles {{gcc -O2} {clang -O2} {gcc -O0} {clang -O0}}
    variable largest_batch 250
    # On AArch64, gcc 12's va_arg breaks the aliasing rules for a struct of
    # vectors.
    variable flags {
	-w -Wno-psabi -pipe -fPIC -shared -fno-asynchronous-unwind-tables
	-fno-strict-aliasing
    }
    variable folder [file dirname [file normalize [info script]]]
    variable program

    variable is_apple_on_linux [string match *apple-on-linux.h* $::CPPFLAGS]
    if {$is_apple_on_linux || [plan_system] eq "apple"} {
	set oracles {{clang -O2} {clang -O0}}
    }
    # The model lays bit-fields out as System V does.
    if {[plan_system] eq "windows"} {
	lappend flags -mno-ms-bitfields
    }

    proc compiler {name} {
	if {$::differential::is_apple_on_linux && $name eq "clang"} {
	    return [list $::differential::folder/apple-oracle.sh]
	}
	if {![plan_cross]} {
	    return $name
	}
	if {$name eq "clang" && [plan_system] eq "windows"} {
	    set libgcc [exec {*}$::CC -print-libgcc-file-name]
	    return [list clang --target=$::host_alias -L[file dirname $libgcc]]
	}
	if {$name eq "clang"} {
	    return [list clang --target=$::host_alias]
	}
	return $::host_alias-gcc
    }

    # Writes a batch and starts to compile it.  Returns what `finish' takes.
    proc start {batch count convention} {
	variable oracles
	variable flags
	variable program
	lassign [lindex $oracles [expr {$batch % [llength $oracles]}]] cc level
	set file [plan_output $convention$batch]
	set words "$::SEED $batch $count $cc $convention"
	lassign [plan_load $program -args "emit $words $file.c"] ok output
	if {!$ok} {
	    error "cannot write batch $batch: $output"
	}
	set pipe [open |[list {*}[compiler $cc] $level {*}$flags \
			     $file.c -o $file.so 2>@1]]
	set name "$::subdir: seed $::SEED, batch $batch: $count by $cc $level"
	if {$convention ne "default"} {
	    append name ", ${convention}_abi"
	}
	return [list $name $pipe $words $file]
    }

    proc finish {wrapper name pipe words file} {
	variable program
	set messages [read $pipe]
	if {[catch {close $pipe}]} {
	    plan_verdict "$name: compiles" 0 $messages
	} elseif {[plan_run $name $program -args "run $words $file.so" \
		       -wrapper $wrapper]} {
	    file delete $file.c $file.so
	}
    }

    proc build {args} {
	variable folder
	variable program
	foreach name {gcc clang} {
	    if {![plan_require [lindex [compiler $name] 0]]} {
		return 0
	    }
	}
	set sources {
	    descriptors.c emit.c exclusions.c random.c run.c signatures.c types.c
	}
	if {[plan_native]} {
	    lappend sources probe-$::BACKEND.S
	}
	if {$::differential::is_apple_on_linux} {
	    lappend sources apple-on-linux.c
	}
	set libs [expr {[plan_system] eq "linux" ? "-ldl" : ""}]
	set options [dict merge [list -libs $libs] $args]
	if {[dict exists $options -plain]} {
	    dict unset options -plain
	    dict append options -flags " -DPLAIN_LIBFFI=1"
	    dict append options -libs " [plan_ffi_libs]"
	    dict set options -link none
	}
	set program [plan_compile $folder/differential.c {*}$options \
			 -sources [lmap file $sources {file join $folder $file}]]
	return [expr {$program ne ""}]
    }

    proc test {count {convention default} {wrapper ""}} {
	variable oracles
	variable largest_batch
	if {![regexp {^[1-9]\d*,\d+$} $count,$::SEED]} {
	    fail "$::subdir: the count must be positive and the seed a number"
	    return
	}

	# Batches differ in cost, so start more than there are cores.
	set window [expr {2 * [exec getconf _NPROCESSORS_ONLN]}]
	set size [expr {min ($largest_batch,
			     ($count - 1) / [llength $oracles] + 1)}]
	set started {}
	set batch 0
	for {set left $count} {$left > 0} {incr left -$size} {
	    lappend started [start $batch [expr {min ($size, $left)}] \
				 $convention]
	    incr batch
	    if {[llength $started] == $window} {
		set started [lassign $started oldest]
		finish $wrapper {*}$oldest
	    }
	}
	foreach job $started {
	    finish $wrapper {*}$job
	}
    }
}
