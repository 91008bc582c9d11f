#!/usr/bin/env python3
"""Usage: compare.py TESTED.so MACH-O...

Checks that each linked Mach-O file holds the routines that the suite runs on
Linux, where TESTED.so has them alone: the same instructions at the same offsets, the same tables,
and the same rules for unwinding.  And that none of its code uses x18.
"""

import bisect
import re
import subprocess
import sys


def run(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def plain(text: str) -> str:
    """An instruction without its comment, and in neither system's dialect."""
    text = re.sub(r"\s+(##? |// |; ).*", "", text)
    if text.startswith("xchg"):
        return " ".join(sorted(re.split(r",?\s", text)))
    lanes = re.compile(r"\.\d*[bhsd]\b")
    return lanes.sub("", text) + "".join(lanes.findall(text)[:1])


class Binary:
    def __init__(self, path: str) -> None:
        self.path = path
        listed = re.findall(r"(?m)^(\w+) (\w+) \w _?(\w+)$", run("llvm-nm", "-S", path))
        self.symbols = {name: int(address, 16) for address, _, name in listed}
        self.spans = [(int(at, 16), int(at, 16) + int(size, 16)) for at, size, _ in listed]
        listing = run("llvm-objdump", "-d", "--no-show-raw-insn", path)
        self.instructions = {
            int(address, 16): text
            for address, text in re.findall(r"(?m)^ *(\w+):\s+(\S.*)$", listing)
        }
        self.read_unwind_rules()

    def read_unwind_rules(self) -> None:
        rules: dict[int, str] = {}
        for line in run("llvm-dwarfdump", "--eh-frame", self.path).splitlines():
            if match := re.search(r"FDE .* pc=\w+\.\.\.(\w+)", line):
                rules.setdefault(int(match[1], 16), "none")
            elif match := re.match(r" +0x(\w+): (CFA=.*)", line):
                rules[int(match[1], 16)] = match[2]
        self.rules = rules
        self.rule_starts = sorted(rules)

    def rule(self, address: int) -> str:
        return self.rules[self.rule_starts[bisect.bisect(self.rule_starts, address) - 1]]

    def room(self, symbol: str, followers: str) -> int:
        """The distance from SYMBOL to the next whose name matches FOLLOWERS."""
        start = self.symbols[symbol]
        others = [at for name, at in self.symbols.items() if re.search(followers, name)]
        return min((at - start for at in others if at > start), default=2**32)

    def code(self, start: int, first: int, size: int) -> list[tuple[int, str, str]]:
        """Each instruction's offset, text and unwind rule, but for padding."""

        def relative(target: re.Match[str]) -> str:
            offset = int(target[1], 16) - start
            return str(offset) if 0 <= offset < size else "outside"

        listed = []
        for address in range(start + first, start + size):
            text = self.instructions.get(address, "nop")
            text = re.sub(r"0x(\w+) <.*>", relative, plain(text))
            if not re.search(r"\bnop", text):
                listed.append((address - start, text, self.rule(address)))
        return listed

    def data(self, section: str, start: int, size: int) -> bytes:
        found = bytearray()
        for line in run("llvm-objdump", "-s", "-j", section, self.path).splitlines():
            if match := re.match(r" (\w+) ((?:\w+ )+) ", line):
                for offset, byte in enumerate(bytes.fromhex(match[2])):
                    if start <= int(match[1], 16) + offset < start + size:
                        found.append(byte)
        return bytes(found)

    def closure_of(self, trampoline: int) -> int:
        """The address that a trampoline loads, after its landing pad."""
        load = self.instructions[trampoline + 4]
        address = int(re.findall(r"0x(\w+) <", load)[-1], 16)
        if load.startswith("adrp"):
            address += int(re.findall(r"#(\d+)", self.instructions[trampoline + 8])[0])
        return address

    def closure_offsets(self) -> list[int]:
        table = self.symbols["ffiplan_trampolines"]
        return [
            self.closure_of(table + 16 * i) - self.symbols["ffiplan_first_closures"]
            for i in range(1, 4096)
        ]

    def uses_dwarf_at(self, address: int) -> bool:
        """Whether Apple's unwinder goes on from its index to the rules."""
        listing = run("llvm-objdump", "--unwind-info", self.path)
        entries = re.findall(r"function offset=(\w+), encoding\S*=(\w+)", listing)
        modes = [
            int(encoding, 16) >> 24 & 15
            for offset, encoding in entries
            if int(offset, 16) <= address % 2**32
        ]
        return modes[-1] == (3 if "arm64" in listing else 4)


def main(tested_path: str, *paths: str) -> int:
    tested = Binary(tested_path)
    sets = re.findall(r"ffiplan_(\w+)_code\b", " ".join(tested.symbols))
    assert sets and paths
    verdicts = []

    def check(what: str, is_right: bool) -> None:
        verdicts.append(is_right)
        print("PASS:" if is_right else "FAIL:", what)

    for binary in map(Binary, paths):
        for abi in sets:
            name = f"{binary.path}: {abi}"
            code, table = f"ffiplan_{abi}_code", f"ffiplan_{abi}_table"
            start = tested.symbols[code]
            first = tested.room(code, "")
            limit = start + tested.room(code, "_code$|_closure_trap$")
            size = max(end for at, end in tested.spans if at < limit) - start
            expected = tested.code(start, first, size)
            actual = binary.code(binary.symbols[code], first, size)
            print(*[pair for pair in zip(expected, actual) if pair[0] != pair[1]][:5])
            check(f"{name}: {len(actual)} instructions", actual == expected != [])
            check(f"{name}: unwind index", binary.uses_dwarf_at(binary.symbols[code]))
            numbers = tested.data(
                ".rodata", tested.symbols[table], tested.room(table, "_table$")
            ).rstrip(b"\0")
            check(
                f"{name}: table of {len(numbers)} bytes",
                binary.data("__const", binary.symbols[table], len(numbers))
                == numbers
                != b"",
            )
        check(
            f"{binary.path}: trampolines",
            binary.closure_offsets() == list(range(0, 64 * 4095, 64)),
        )
        every_instruction = "\n".join(binary.instructions.values())
        check(f"{binary.path}: no x18", not re.search(r"(?<!\w)[xw]18\b", every_instruction))
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return not all(verdicts)


sys.exit(main(*sys.argv[1:]))
