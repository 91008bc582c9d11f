<?php
$lib = FFI::cdef(file_get_contents(__DIR__ . "/declarations.txt"), $argv[1]);

echo $lib->weigh(-1, 65535, -3, 10 ** 10, 5, 6, -7, 5), "\n";
echo $lib->blend(1.5, 4, 0.25), "\n";
$sample = $lib->new("struct sample");
[$sample->count, $sample->mean] = [3, 2];
$sample = $lib->extend($sample, 4);
echo "$sample->count $sample->mean\n";
echo $lib->dot(2, 3, 0.25, -2, 4.5), "\n";
echo $lib->fold(fn ($value, $i) => 2 * $value + $i - 0.5, 4), "\n";
