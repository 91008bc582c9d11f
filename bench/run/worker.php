<?php
// worker.php LIBRARY: answers each line "CASE COUNT" with a sum.

declare(strict_types=1);

[$own, $sqlite] = explode("\n\n", file_get_contents(__DIR__ . "/declarations.txt"));
$lib = FFI::cdef($own, $argv[1]);
$sql = FFI::cdef($sqlite, "libsqlite3.so.0");
$db = $sql->new("void *");
$statement = $sql->new("void *");
$sql->sqlite3_open(":memory:", FFI::addr($db));
$sql->sqlite3_prepare_v2($db, "select ?1 + 1, ?2 * 2, length (?3)", -1,
                         FFI::addr($statement), null);

$cases = [
    "ints" => function (int $count) use ($lib): int {
        for ($i = $total = 0; $i < $count; $i++)
            $total += $lib->two_ints($i, 1);
        return $total;
    },
    "ten" => function (int $count) use ($lib): int {
        for ($i = $total = 0; $i < $count; $i++)
            $total += $lib->ten_arguments($i, 2.0, "text", 4, 5.0, 6, null, 8, 9.0, 10);
        return $total;
    },
    "structs" => function (int $count) use ($lib): int {
        $point = $lib->new("struct point");
        $size = $lib->new("struct size");
        [$point->x, $point->y, $size->width, $size->height] = [1, 2, 3.0, 4.0];
        for ($i = $total = 0; $i < $count; $i++)
            $total += $lib->two_structs($point, $size);
        return $total;
    },
    "callback" => fn (int $count): int
        => $lib->call_back(fn (int $a, int $b): int => $a + $b, $count),
    "sqlite" => function (int $count) use ($sql, $statement): int {
        for ($i = $total = 0; $i < $count; $i++) {
            $sql->sqlite3_bind_int($statement, 1, $i);
            $sql->sqlite3_bind_double($statement, 2, 1.5);
            $sql->sqlite3_bind_text($statement, 3, "text", 4, null);
            $sql->sqlite3_step($statement);
            $total += $sql->sqlite3_column_int($statement, 0);
            $total += (int) $sql->sqlite3_column_double($statement, 1);
            $total += $sql->sqlite3_column_int($statement, 2);
            $sql->sqlite3_reset($statement);
        }
        return $total;
    },
];
while (fscanf(STDIN, "%s %d", $name, $count) === 2)
    echo $cases[$name]($count) . "\n";
