# Tests $SIGNATURES random signatures that follow from $SEED.  They come in
# batches, which take turns among the compilers and are built on every core.
# A batch that fails leaves its source in out/differential.

namespace eval differential {
    variable oracles {{gcc -O2} {clang -O2} {gcc -O0} {clang -O0}}
    variable largest_batch 250
    # On AArch64, gcc 12's va_arg breaks the aliasing rules for a struct of
    # vectors.
    variable flags {
	-w -Wno-psabi -pipe -fPIC -shared -fno-asynchronous-unwind-tables
	-fno-strict-aliasing
    }
    variable program

    proc compiler {name} {
	if {![plan_cross]} {
	    return $name
	}
	if {$name eq "clang"} {
	    return [list clang --target=$::host_alias]
	}
	return $::host_alias-gcc
    }

    # Writes a batch and starts to compile it.  Returns what `finish' takes.
    proc start {batch count} {
	variable oracles
	variable flags
	variable program
	lassign [lindex $oracles [expr {$batch % [llength $oracles]}]] cc level
	set file [plan_output batch$batch]
	set words "$::SEED $batch $count $cc"
	lassign [plan_load $program -args "emit $words $file.c"] ok output
	if {!$ok} {
	    error "cannot write batch $batch: $output"
	}
	set pipe [open |[list {*}[compiler $cc] $level {*}$flags \
			     $file.c -o $file.so 2>@1]]
	set name "$::subdir: seed $::SEED, batch $batch: $count by $cc $level"
	return [list $name $pipe $words $file]
    }

    proc finish {name pipe words file} {
	variable program
	set messages [read $pipe]
	if {[catch {close $pipe}]} {
	    plan_verdict "$name: compiles" 0 $messages
	} elseif {[plan_run $name $program -args "run $words $file.so"]} {
	    file delete $file.c $file.so
	}
    }

    proc main {} {
	variable oracles
	variable largest_batch
	variable program
	if {![regexp {^[1-9]\d*,\d+$} $::SIGNATURES,$::SEED]} {
	    fail "$::subdir: the count must be positive and the seed a number"
	    return
	}
	foreach name {gcc clang} {
	    if {![plan_require [lindex [compiler $name] 0]]} {
		return
	    }
	}
	set sources {
	    descriptors.c emit.c exclusions.c random.c run.c signatures.c types.c
	}
	if {[plan_native]} {
	    lappend sources probe-$::BACKEND.S
	}
	set program [plan_compile differential.c -sources $sources \
			 -libs "-rdynamic -ldl"]
	if {$program eq ""} {
	    return
	}

	# Batches differ in cost, so start more than there are cores.
	set window [expr {2 * [exec nproc]}]
	set size [expr {min ($largest_batch,
			     ($::SIGNATURES - 1) / [llength $oracles] + 1)}]
	set started {}
	set batch 0
	for {set left $::SIGNATURES} {$left > 0} {incr left -$size} {
	    lappend started [start $batch [expr {min ($size, $left)}]]
	    incr batch
	    if {[llength $started] == $window} {
		set started [lassign $started oldest]
		finish {*}$oldest
	    }
	}
	foreach job $started {
	    finish {*}$job
	}
    }

    main
}
