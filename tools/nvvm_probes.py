"""Functions that call one `llvm.nvvm.*` intrinsic, and the inline PTX that their code comes to.

Each operand comes from, and each result goes to, inline assembly that holds only a comment, which names its register.
`crates/translate/src/profiles/nvvm/inline_ptx.rs` splits values into registers as `parts` does here.
"""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).resolve().parent.parent / "crates/ir/src/intrinsics/targets"
# They are no instructions, or have become generic ones.
SKIPPED = r"compiler\.|internal\.|reflect|texsurf\.|move\.|ptr\.|bitcast\.|ldg\.|atomic\.load\."
OVERLOADS = {
    "anyint": ["i16", "i32", "i64", "i128"],
    "anyfp": ["half", "bfloat", "float", "double", "<2 x half>", "<2 x bfloat>"],
    "anyptr": [f"ptr addrspace({space})" for space in (0, 1, 3)],
}
LOADED = {
    "anyint": ["i8", "<2 x i16>", "<4 x i8>", "<2 x i32>", "<4 x i32>", "<2 x i64>"],
    "anyfp": ["<2 x float>", "<4 x float>", "<2 x double>"],
}
FLOATS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}
CONSTRAINTS = {"i16": "h", "i32": "r", "i64": "l", "float": "f", "double": "d"}


class Call(NamedTuple):
    """An intrinsic with one signature and one choice of overloaded types."""

    name: str
    first: float
    last: float
    overloads: tuple[str, ...]
    results: tuple[str, ...]
    parameters: tuple[str, ...]
    immediates: tuple[int, ...]

    def suffix(self, pointee: str = "") -> str:
        return "".join(f".{mangled(kind)}{pointee * kind.startswith('ptr')}" for kind in self.overloads)


def mangled(kind: str) -> str:
    if kind.startswith("<"):
        lanes, element = shape(kind)
        return f"v{lanes}{mangled(element)}"
    return f"p{kind[14:-1]}" if kind.startswith("ptr") else FLOATS.get(kind, kind)


def shape(kind: str) -> tuple[int, str]:
    found = re.fullmatch(r"<(\d+) x (.*)>", kind)
    return (int(found[1]), found[2]) if found else (0, kind)


def bits(kind: str) -> int:
    lanes, element = shape(kind)
    if element.startswith("ptr"):
        return 32 if "(6)" in element else 64
    return max(lanes, 1) * int(re.sub(r"\D", "", mangled(element)))


def parse_type(words: list[str], chosen: tuple[str, ...]) -> list[str]:
    """The next type in the notation of `signatures.txt`, or the fields of a struct."""
    word = words.pop(0)
    kind, number = re.findall(r"(\D+)(\d*)", word)[0]
    match kind:
        case "void":
            return []
        case "s":
            return [field for _ in range(int(number)) for field in parse_type(words, chosen)]
        case "v":
            return [f"<{number} x {parse_type(words, chosen)[0]}>"]
        case "p" | "ptr":
            if kind == "p":
                parse_type(words, chosen)
            return [f"ptr addrspace({number})"]
        case "anyint" | "anyfp" | "anyptr" | "same":
            return [chosen[int(number)]]
    return [word]


def overloads(name: str, kind: str) -> list[str]:
    if kind == "anyptr" and name.startswith(("ldu.", "atomic.")):
        # The back end takes any other for one of these.
        return OVERLOADS[kind][:2]
    extra = ["ptr addrspace(4)"] if name.startswith("prefetch.") else LOADED.get(kind, []) * name.startswith("ldu.")
    return OVERLOADS[kind] + extra


def calls() -> list[Call]:
    """Every intrinsic of LLVM 7 and later. Releases that differ only in pointee types and `immarg` are one run."""
    signatures = dict(line.split(" ", 1) for line in (TABLES / "signatures.txt").read_text().splitlines())
    found: dict[tuple[object, ...], Call] = {}
    for name, *runs in map(str.split, (TABLES / "names.txt").read_text().splitlines()):
        if not name.startswith("llvm.nvvm.") or re.match(SKIPPED, name := name.removeprefix("llvm.nvvm.")):
            continue
        for releases, key in (run.split("=") for run in runs):
            (first, last), notation = map(float, releases.split("-")), signatures.get(key)
            if last < 7 or not notation:
                continue
            kinds = [kind for _, kind in sorted((n, kind) for kind, n in re.findall(r"(any[a-z]+)(\d)", notation))]
            for chosen in itertools.product(*(overloads(name, kind) for kind in kinds)):
                words, immediates = notation.split(), []
                results, parameters = parse_type(words, chosen), list[str]()
                while words:
                    if words[0] == "imm" and words.pop(0):
                        immediates.append(len(parameters))
                    parameters += parse_type(words, chosen)
                same = (name, tuple(results), tuple(parameters), chosen)
                first = found[same].first if same in found else max(first, 7)
                found[same] = Call(name, first, last, chosen, tuple(results), tuple(parameters), tuple(immediates))
    return list(found.values())


def parts(kind: str) -> list[str]:
    """The types of the registers that hold a value."""
    lanes, element = shape(kind)
    if lanes and bits(element) >= 32:
        return [element] * lanes
    if kind == "i128":
        return ["i64"] * 2
    return [kind if kind in ("float", "double") else f"i{max(bits(kind), 16)}"]


class Writer:
    """Writes a probe's body."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.parameters: list[str] = []

    def emit(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def mark(self, number: int, part: str, value: str) -> None:
        self.lines.append(f'call void asm sideeffect "// operand {number} $0", "{CONSTRAINTS[part]}"({part} {value})')

    def operand(self, number: int, part: str) -> str:
        if part != "i64":
            return self.emit(f'call {part} asm sideeffect "// operand {number} $0", "={CONSTRAINTS[part]}"()')
        # The back end wants to see where the handle of a texture comes from.
        self.parameters.append(f"i64 %p{number}")
        self.mark(number, part, f"%p{number}")
        return f"%p{number}"

    def joined(self, kind: str, values: list[str]) -> str:
        part = parts(kind)[0]
        if len(values) > 1 or kind == f"<1 x {part}>":
            vector, whole = f"<{len(values)} x {part}>", "undef"
            for lane, value in enumerate(values):
                whole = self.emit(f"insertelement {vector} {whole}, {part} {value}, i32 {lane}")
            return self.emit(f"bitcast {vector} {whole} to {kind}")
        if kind == "i1":
            return self.emit(f"icmp ne i16 {values[0]}, 0")
        cast = "inttoptr" if kind.startswith("ptr") else "trunc" if kind == "i8" else "bitcast"
        return self.emit(f"{cast} {part} {values[0]} to {kind}")

    def split(self, kind: str, value: str) -> list[str]:
        part, count = parts(kind)[0], len(parts(kind))
        if count > 1:
            vector = f"<{count} x {part}>"
            whole = self.emit(f"bitcast {kind} {value} to {vector}")
            return [self.emit(f"extractelement {vector} {whole}, i32 {lane}") for lane in range(count)]
        cast = "ptrtoint" if kind.startswith("ptr") else "zext" if kind in ("i1", "i8") else "bitcast"
        return [self.emit(f"{cast} {kind} {value} to {part}")]


def registers(call: Call) -> list[str]:
    """The type of each operand of the inline assembly: results first."""
    inputs = [kind for position, kind in enumerate(call.parameters) if position not in call.immediates]
    return [part for kind in [*call.results, *inputs] for part in parts(kind)]


def probe(call: Call, values: tuple[int, ...], name: str = "f", typed: bool = False) -> tuple[str, str]:
    """The intrinsic's declaration, and a function that calls it with these immediates."""
    writer, arguments, given = Writer(), [], dict(zip(call.immediates, values, strict=True))
    number = itertools.count(sum(len(parts(kind)) for kind in call.results))
    for position, kind in enumerate(call.parameters):
        if position in given:
            arguments.append(f"{kind} {given[position]}")
            continue
        marked = [writer.operand(next(number), part) for part in parts(kind)]
        arguments.append(f"{kind} {writer.joined(kind, marked)}")
    result = f"{{ {', '.join(call.results)} }}" if len(call.results) > 1 else "".join(call.results) or "void"
    callee, number = f"@llvm.nvvm.{call.name}{call.suffix('i8' * typed)}", itertools.count()
    instruction = f"call {result} {callee}({', '.join(arguments)})"
    if not call.results:
        writer.lines.append(instruction)
    whole = writer.emit(instruction) if call.results else ""
    for index, kind in enumerate(call.results):
        field = writer.emit(f"extractvalue {result} {whole}, {index}") if len(call.results) > 1 else whole
        for part, value in zip(parts(kind), writer.split(kind, field), strict=True):
            writer.mark(next(number), part, value)
    declaration = f"declare {result} {callee}({', '.join(call.parameters)})"
    definition = "\n".join([f"define void @{name}({', '.join(writer.parameters)}) {{", *writer.lines, "ret void", "}"])
    spell = r"i8 \1*" if typed else r"ptr \1"
    return re.sub(r"ptr (addrspace\(\d+\))", spell, declaration), re.sub(r"ptr (addrspace\(\d+\))", spell, definition)


def bodies(ptx: str) -> Iterator[tuple[str, str]]:
    """Each function that is defined, with its name."""
    for found in re.finditer(r"(?ms)^\.visible \.func (\w+)\([^{;]*^\{(.*?)^\s*ret;", ptx):
        yield found[1], found[2]


def inline_ptx(body: str) -> str | None:
    """A probe's instructions with `$N` for each operand, or None if they call something or branch."""
    kinds = {prefix: kind for kind, prefix in re.findall(r"\.reg \.(\w+)\s+(%[a-z]+)<", body)}
    names, copies = dict[str, str](), ""
    # An input comes first, so a result that is one gets copied.
    for number, register in re.findall(r"// operand (\d+) (%\w+)", body):
        if register in names:
            copies += f" mov.{kinds[register.rstrip('0123456789')]} ${number}, {names[register]};"
        names.setdefault(register, f"${number}")
    code = " ".join(re.sub(r"//.*|ld\.param.*|\.reg \.\w+\s+%[a-z]+<\d+>;", "", body).split())
    if re.search(r"\b(call|bra)\b|\$L|%SP", code):
        return None
    declared: list[str] = []

    def rename(found: re.Match[str]) -> str:
        if found[0] not in names and found[1] in kinds:
            names[found[0]] = f"%t{len(declared)}"
            declared.append(f".reg .{kinds[found[1]]} {names[found[0]]};")
        return names.get(found[0], found[0])

    code = re.sub(r"(%[a-z]+)\d+\b", rename, code) + copies
    code = re.sub(r"\s*,\s*", ", ", re.sub(r"\s+;", ";", code)).strip()
    return f"{{ {' '.join(declared)} {code} }}" if declared else code
