#!/bin/sh
# Usage: apple-oracle.sh FLAG... FILE.c -o FILE.so
# Compiles for Apple's convention, into a library that AArch64 Linux can load.
set -eu
for output; do :; done
clang --target=arm64-apple-macos11-elf -ffreestanding -fno-stack-protector \
  -Wno-unused-command-line-argument -S "$@" -o "$output.s"
# Only the spelling of addresses and of comments is still Apple's.
sed -i -E 's/;.*//
  s/([[:alnum:]_.]+)@GOTPAGEOFF/:got_lo12:\1/; s/([[:alnum:]_.]+)@GOTPAGE/:got:\1/
  s/([[:alnum:]_.]+)@PAGEOFF/:lo12:\1/; s/@PAGE//' "$output.s"
clang --target=aarch64-linux-gnu -shared -Wl,-Bsymbolic "$output.s" -o "$output"
rm "$output.s"
