# Draws declarations that gcc accepts, with attributes wherever it does.

namespace eval draw {

proc below {n} {
    return [expr {int(rand() * $n)}]
}

proc pick {args} {
    return [lindex $args [below [llength $args]]]
}

# TEXT once in ODDS times, in a case that may be odd.
proc sometimes {odds text} {
    variable is_odd
    return [expr {$is_odd && [below $odds] == 0 ? $text : ""}]
}

proc attribute {} {
    return [pick packed __packed__ aligned unused "align (16)" \
		{*}[lrepeat 6 "aligned ([expr {1 << [below 6]}])"]]
}

proc attributes {{odds 14}} {
    if {[sometimes $odds yes] eq ""} {
	return ""
    }
    return " __attribute__ (([attribute][sometimes 3 ", [attribute]"]))[attributes 4] "
}

# Each with the bits that it has on every target.
variable integers {
    char 8 {signed char} 8 {unsigned char} 8 short 16 {unsigned short} 16 int 32
    unsigned 32 long 32 {long long} 64 {unsigned long long} 64 _Bool 1
    {enum small} 8 {enum signed32} 32 {enum moded} 16
}

variable prelude {
enum __attribute__ ((packed)) small { SMALL = 200 };
enum signed32 { NEGATIVE = -1 };
enum moded { MODED = 1 } __attribute__ ((mode (HI)));
enum wide { WIDE = 0x100000000, NARROW = 1 };
enum high { HIGH = 0x80000000 };
enum wraps { WRAPS = 0xFFFFFFFE, WRAPS_B, WRAPS_C = WRAPS_B + 1 };
typedef void *address;
typedef int loose_int __attribute__ ((aligned (2)));
typedef short strict_short __attribute__ ((aligned (8)));
typedef float four_floats __attribute__ ((vector_size (16)));
typedef char four_chars __attribute__ ((vector_size (4)));
typedef double four_doubles __attribute__ ((vector_size (32)));
typedef struct later early __attribute__ ((aligned (8)));
struct later { int a; };
typedef struct { char a; } pair __attribute__ ((aligned (16), aligned (4)));
typedef struct { char a; } __attribute__ ((aligned (16), aligned (4))) duo;
typedef struct { char a; int (__attribute__ ((aligned (16))) *p); } pointing;
typedef struct { int x : 3 __attribute__ ((mode (QI))); } narrowed;
typedef struct { float f; int tail[0]; } tailed;
typedef struct { float f; struct { int head[0]; float g; } s; } headed;
typedef struct { float f; struct { float g; int tail[0]; } s; float h; } cut;
typedef union { double a; _Bool : 0; } padded;
typedef struct { long double a; } lone;
typedef union { float a; } one_of_one;
typedef struct { _Atomic long long a; } counter;
typedef struct { double a[1]; } array_of_one;
typedef struct { unsigned char a; long long b : 64; } __attribute__ ((packed)) bits;
typedef struct { _Alignas (16) struct { long b; } s; } raised;
typedef struct { _Alignas (16) struct { float a, b; } s; float c, d; } floats;
}

proc scalar {} {
    variable integers
    variable real_share
    variable has_int128
    set rare [pick "_Complex long" "_Complex float" "_Complex double" \
		  four_floats four_chars four_doubles "_Atomic long long" \
		  "_Atomic (_Complex float)" "_Atomic struct { char c\[2\]; }" \
		  address address loose_int loose_int \
		  [expr {$has_int128 ? "unsigned __int128" : "_Float64"}]]
    if {[sometimes 12 yes] ne ""} {
	return $rare
    }
    if {rand() < $real_share} {
	return [pick float double float double "long double"]
    }
    return [pick {*}[dict keys $integers]]
}

proc bitfield {name} {
    variable integers
    set type [pick {*}[dict keys $integers] loose_int strict_short]
    set bits [dict get [list {*}$integers loose_int 32 strict_short 16] $type]
    set mode ""
    if {$type eq "int" && [set mode [sometimes 4 " __attribute__ ((mode (QI)))"]] ne ""} {
	set bits 8
    }
    set width [expr {min($bits, [pick [expr {1 + [below $bits]}] \
				     [expr {1 + [below $bits]}] [pick 8 16 32 64]])}]
    if {[below 4] == 0} {
	set name ""
	set width [pick 0 $width]
    }
    return "[attributes]$type [attributes 30]$name : $width$mode[attributes];"
}

# gcc refuses an array of what is aligned beyond its size, so attributes of the
# type stay out of arrays.  The library refuses them on an _Atomic.
proc declarator {name} {
    switch [below 14] {
	0 - 1 { return "$name\[[pick 1 2 3 [expr {[sometimes 1 0] eq "" ? 2 : 0}]]\]" }
	2 { return "([attributes 2]$name)" }
	3 { return "*[attributes 4][pick "" volatile][attributes 4] $name" }
	4 { return [expr {[below 2] ? "([attributes 3]*[attributes 4]$name)" : $name}] }
	5 { return [expr {[below 3] ? $name : "([attributes 2]$name\[2\])"}] }
	default { return $name }
    }
}

proc member {depth} {
    variable names
    set name m[incr names]
    set is_record [expr {$depth < 3 && [below 5] == 0}]
    set alignas [sometimes 40 "_Alignas (64) "]
    if {$is_record && [below 3] == 0} {
	return "[attributes 5]$alignas[record [incr depth]];"
    }
    if {!$is_record && [sometimes 3 yes] ne ""} {
	return [bitfield $name]
    }
    set type [expr {$is_record ? [record [incr depth]] : [scalar]}]
    set declarator [declarator $name]
    if {[string match {(*attribute*\[*} $declarator]
	|| ([string match _Atomic* $type] && [string match (* $declarator])} {
	set declarator "([regsub -all {aligned( \(\d+\))?} [string range $declarator 1 end] unused]"
    }
    return "[attributes]$alignas$type [attributes 30]$declarator[attributes];"
}

proc record {depth} {
    set keyword [expr {[sometimes 4 yes] ne "" ? "union" : "struct"}]
    set members {}
    for {set n [pick 1 2 2 3 3 4 [expr {7 - $depth}]]} {$n} {incr n -1} {
	lappend members [member $depth]
    }
    return "$keyword[attributes] { [join $members] }[attributes]"
}

# NARROW is cast because C23 changed its type.
proc expression {depth} {
    variable integers
    if {$depth == 0} {
	return [pick 0 1 7 -3 2147483647 2147483648 0x80000000 4294967295u 5L \
	    3ULL 0xffffffffffffffff 017 0b101 'a' {'\377'} {'\n'} 'ab' L'x' \
	    SMALL NEGATIVE WIDE (int)NARROW HIGH WRAPS_B {sizeof "a\n\101" "b"} \
	    "sizeof (long)" "sizeof (enum wide)" {_Alignof (short[3])} \
	    "__alignof__ (long long)" "_Alignof (double)" "_Alignof (four_doubles)" \
	    (int)2.75 "(1.5f > 1)" "sizeof 1.0f" "(0 && 1 / 0)" \
	    "sizeof ((cut *)0)->s" "__alignof__ (((raised *)0)->s)" \
	    "__builtin_offsetof (cut, s.tail\[2\])" "(unsigned long)&((cut *)0)->h" \
	    "sizeof (__typeof__ (WIDE))"]
    }
    set form [pick "@ OP @" "@ OP @" "(@ OP @)" "(@ ? @ : @)" "- @" ~@ !@ \
		  (TYPE)@ "sizeof (@)" "(@ / ((@) & 15 | 1))" "(@ % -7)" \
		  "((@) << 3)" "((@) >> ((@) & 15))"]
    set form [string map [list TYPE [pick {*}[dict keys $integers]] \
	OP [pick + - * & | ^ < > <= >= == != && ||]] $form]
    set parts [lassign [split $form @] text]
    foreach part $parts {
	append text [expression [below $depth]] $part
    }
    return $text
}

proc header {seed count int128} {
    variable prelude
    variable has_int128 $int128
    expr {srand($seed)}
    set text $prelude
    for {set i 0} {$i < $count} {incr i} {
	variable is_odd [below 4] real_share [pick 0 0.3 0.3 1] names 0
	set limit [pick 1 2 4 8 16]
	lassign [sometimes 6 [pick [list "pack ($limit)" "pack ()"] \
	    [list "pack (push, $limit)" "pack (pop)"] \
	    [list "pack (push, a, 1)\n#pragma pack (push, $limit)" "pack (pop, a)"]]] \
	    before after
	append text [expr {$before ne "" ? "#pragma $before\n" : ""}] \
	    "[attributes 20]typedef [attributes 20][record 1] " \
	    "([attributes 20]t$i)[attributes 10];\n" \
	    [expr {$after ne "" ? "#pragma $after\n" : ""}]
	append text "typedef [attributes 3]int [attributes 3]int$i" \
	    [sometimes 3 " __attribute__ ((mode ([pick QI HI DI word])))"] \
	    "[attributes 3], [attributes 3]other$i;\n"
	append text "enum[attributes 3] e$i { E$i[sometimes 3 " __attribute__ ((unused))"] = " \
	    "[pick 1 -1 200 -200 70000 0x80000000], F$i }[attributes 3];\n"
	if {$i % 4 == 0} {
	    append text [regsub { \{} [record 2] " r$i \{"] ";\n"
	}
	set value [expression 4]
	append text "static const long long v$i = $value, s$i = sizeof ($value);\n"
    }
    return $text
}

}
