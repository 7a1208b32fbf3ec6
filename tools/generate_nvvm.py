#!/usr/bin/env python3
"""Writes the tables in crates/translate/src/facts/nvvm, whose mod.rs describes them. See README.md beside this file."""

import argparse
import itertools
import re
import sys
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from nvvm_compilers import GPUS, BackEnd, Toolkit, surviving
from nvvm_probes import CONSTRAINTS, Call, bodies, calls, inline_ptx, probe, registers

FACTS = Path(__file__).resolve().parent.parent / "crates/translate/src/facts/nvvm"
# Between them, these have every instruction.
WIDEST = ["100a", "90a", "120a", "103a", "60"]
# An immediate either picks among a few forms, or is printed. One of these is valid for each.
NUMBERS = [0, 1, 128, 24]
MOST_FORMS = 16
REGISTERS = {"h": ".b16", "r": ".b32", "l": ".b64", "f": ".f32", "d": ".f64"}
BATCH = 128

Values = tuple[int, ...]


@dataclass
class Form:
    """What an intrinsic is for some immediates. Those in `printed` may be any, and are `#N` in the text."""

    values: Values
    text: str
    printed: set[int] = field(default_factory=set)
    # For each GPU, the first toolkit that has the instruction.
    needs: dict[str, str] = field(default_factory=dict)

    def filled(self) -> str:
        return re.sub(r"#(\d)", lambda found: str(self.values[int(found[1])]), self.text)


@dataclass
class Row:
    call: Call
    is_pure: bool
    forms: list[Form]
    libraries: list[str] = field(default_factory=list)


def compile_call(back_end: BackEnd, gpu: str, question: tuple[Call, Values]) -> tuple[str, str] | None:
    """The module as LLVM reads it, and the inline PTX."""
    compiled = back_end.compile("\n".join(probe(*question)), gpu)
    text = inline_ptx(dict(bodies(compiled[1])).get("f", "call")) if compiled else None
    return (compiled[0], text) if compiled and text else None


def is_pure(printed: str, text: str) -> bool:
    groups = re.findall(r"(?m)^attributes #\d+ = (.*)", printed)
    accesses = re.search(r"= (load|atomicrmw|cmpxchg) ", printed)
    # LLVM does not say so of all that the threads of a warp do together.
    return (
        not accesses
        and ".sync" not in text
        and all("memory(none)" in group and "convergent" not in group for group in groups)
    )


def choices(call: Call, printed: str, position: int) -> list[int]:
    """The values that an immediate may have, or a few of them."""
    if call.parameters[position] == "i1":
        return [0, 1]
    declared = re.findall(rf"(?m)^declare .*@llvm\.nvvm\.{re.escape(call.name)}[\w.]*\((.*)\)", printed)
    parameters = re.split(r", (?![^(]*\))", declared[0]) if declared else []
    if bounds := re.findall(r"range\(i\d+ (\d+), (\d+)\)", "".join(parameters[position : position + 1])):
        return list(range(*map(int, bounds[0])))[:MOST_FORMS]
    return [*range(MOST_FORMS), 24, 32, 128]


def row_for(back_end: BackEnd, gpu: str, call: Call, values: Values, printed: str, text: str) -> Row:
    def texts(all_values: list[Values]) -> dict[Values, str]:
        answers = surviving(partial(compile_call, back_end, gpu), [(call, values) for values in all_values])
        return {values: answer[1] for values, answer in zip(all_values, answers, strict=True) if answer}

    def generalised(values: Values, text: str, index: int, other: int, other_text: str) -> str | None:
        words, other_words = (re.split(r"(?<![\w$%.:])((?:0x[0-9a-f]+|\d+)U?)\b", it) for it in (text, other_text))
        differing = [at for at, (a, b) in enumerate(zip(words, other_words, strict=False)) if a != b]
        if len(words) != len(other_words) or len(differing) != 1 or differing[0] % 2 == 0:
            return None
        numbers = [int(it[differing[0]].rstrip("U"), 0) for it in (words, other_words)]
        words[differing[0]] = f"#{index}"
        return "".join(words) if numbers == [values[index], other] else None

    def with_value(values: Values, index: int, value: int) -> Values:
        return (*values[:index], value, *values[index + 1 :])

    if not call.immediates:
        return Row(call, is_pure(printed, text), [Form(values, text)])
    # For each immediate that is printed, another value for it.
    others, ranges = dict[int, int](), []
    for index, position in enumerate(call.immediates):
        possible = choices(call, printed, position)
        varied = texts([with_value(values, index, value) for value in possible if value != values[index]])
        is_printed = [generalised(values, text, index, it[index], other) for it, other in varied.items()]
        if varied and all(is_printed):
            others[index] = next(iter(varied))[index]
        ranges.append([values[index]] if index in others else sorted({values[index], *(it[index] for it in varied)}))
    forms = [Form(values, text, set(others)) for values, text in texts(list(itertools.product(*ranges))).items()]
    for index, other in others.items():
        varied = texts([with_value(form.values, index, other) for form in forms])
        for form in forms:
            assert "#" not in form.text, f"{call.name} prints two immediates"
            other_text = varied[with_value(form.values, index, other)]
            form.text = generalised(form.values, form.text, index, other, other_text) or sys.exit(call.name)
    return Row(call, is_pure(printed, text), forms)


def ask_back_end(back_end: BackEnd, wanted: list[Call]) -> list[Row]:
    rows = []
    # The children inherit its target machines.
    for gpu in WIDEST:
        back_end.compile("", gpu)
    for number, gpu in itertools.product(NUMBERS, WIDEST):
        tried = [call for call in wanted if call.immediates or number == NUMBERS[0]]
        questions = [
            (call, tuple(0 if call.parameters[at] == "i1" else number for at in call.immediates)) for call in tried
        ]
        for question, answer in zip(questions, surviving(partial(compile_call, back_end, gpu), questions), strict=True):
            if answer:
                rows.append(row_for(back_end, gpu, *question, *answer))
                wanted.remove(question[0])
        print(f"LLVM {back_end.release}, sm_{gpu}: {len(wanted)} left", file=sys.stderr)
    return rows


def generic_tensor_maps(rows: list[Row]) -> list[Row]:
    """PTX can change a tensor map at a generic address. LLVM fails at that, or writes nothing."""
    generic = "ptr addrspace(0)"
    return [
        Row(
            row.call._replace(overloads=(generic,), parameters=(generic, *row.call.parameters[1:])),
            row.is_pure,
            [replace(form, text=form.text.replace(".global.b", ".b"), needs=dict(form.needs)) for form in row.forms],
        )
        for row in rows
        if row.call.name.startswith("tensormap.replace.") and row.call.suffix() == ".p1"
    ]


def blocks(row: Row, form: Form) -> set[str]:
    """A form as ptxas can take it, also with the size of a cache line, which is all that some allow."""
    kinds = [REGISTERS[CONSTRAINTS[kind]] for kind in registers(row.call)]
    declared = "".join(f".reg {kind} %o{number}; " for number, kind in enumerate(kinds))
    texts = [form.filled(), re.sub(r"#\d", "128", form.text)]
    return {f"{{ {declared}{text.replace('$', '%o')} }}" for text in texts}


def ask_ptxas(toolkits: list[Toolkit], rows: list[Row]) -> None:
    """The newest ptxas that knows a GPU tells what each version of PTX has for it."""
    forms: dict[str, list[Form]] = {}
    for row in rows:
        for form in row.forms:
            for block in blocks(row, form):
                forms.setdefault(block, []).append(form)
    for gpu in sorted({gpu for toolkit in toolkits for gpu in toolkit.gpus}, key=GPUS.index, reverse=True):
        knowing, left = [toolkit for toolkit in toolkits if gpu in toolkit.gpus], list(forms)
        if knowing[-1] is not toolkits[-1]:
            # An older ptxas stops at each word that it does not know, so it gets only what it may have.
            older = {toolkit.name for toolkit in toolkits[: toolkits.index(knowing[-1]) + 1]}
            left = [text for text in left if not forms[text][0].needs or older & {*forms[text][0].needs.values()}]
        left = knowing[-1].accepted(left, gpu, knowing[-1].ptx_version)
        print(f"sm_{gpu} has {len(left)} forms", file=sys.stderr)
        for toolkit in knowing:
            accepted = set(knowing[-1].accepted(left, gpu, toolkit.ptx_version))
            for form in (form for text in accepted for form in forms[text]):
                form.needs.setdefault(gpu, toolkit.name)
            left = [text for text in left if text not in accepted]
    for row in rows:
        row.forms = [form for form in row.forms if form.needs]


def essence(text: str | None) -> str:
    """Without what releases spell differently: the types of registers, moves, loads and selections."""
    text = re.sub(r"\.reg \S+ \S+;|\s", "", text or "call")
    return re.sub(r"(mov|selp|setp\.ne|ld[ug]?\.[\w.]*?)\.[subf](\d+)", r"\1.b\2", text)


def same_code(toolkit: Toolkit, gpu: str, questions: list[tuple[Row, Form]]) -> list[bool]:
    """For each form, whether the library makes of the intrinsic what LLVM does."""
    typed = toolkit.dialect(gpu) == 7
    probes = [probe(row.call, form.values, f"f{at}", typed) for at, (row, form) in enumerate(questions)]
    text = "\n".join([*{declaration for declaration, _ in probes}, *(definition for _, definition in probes)])
    passed, output = surviving(partial(toolkit.compile, gpu=gpu), [text], 20)[0] or (False, "")
    if passed:
        ours = {name: essence(inline_ptx(body)) for name, body in bodies(output)}
        return [ours.get(f"f{at}") == essence(form.filled()) for at, (_, form) in enumerate(questions)]
    named = {int(number) for number in re.findall(r"[Ff]unction `?f(\d+)\b", output)}
    if len(questions) == 1:
        return [False]
    if not named:
        half = len(questions) // 2
        return same_code(toolkit, gpu, questions[:half]) + same_code(toolkit, gpu, questions[half:])
    rest = [question for at, question in enumerate(questions) if at not in named]
    answers = iter(same_code(toolkit, gpu, rest) if rest else [])
    return [at not in named and next(answers) for at in range(len(questions))]


def can_be_spelled(call: Call, dialect: int) -> bool:
    """LLVM 7 has no `bfloat`, and only its own intrinsics are known to take these pointee types."""
    types = " ".join(call.results + call.parameters)
    return dialect > 7 or not ("bfloat" in types or "half" in types or ("ptr" in types and call.first > 7))


def ask_library(toolkit: Toolkit, dialect: int, rows: list[Row]) -> None:
    gpus = [gpu for gpu in [*WIDEST, "90"] if gpu in toolkit.gpus and toolkit.dialect(gpu) == dialect]
    versions = {row_version: tuple(map(int, row_version.split("."))) for row in rows for form in row.forms
                for row_version in form.needs.values()}  # fmt: skip
    left = [row for row in rows if row.forms and can_be_spelled(row.call, dialect)]
    for gpu in gpus:
        has_it = [
            all(gpu in form.needs and versions[form.needs[gpu]] <= toolkit.version for form in row.forms)
            for row in left
        ]
        asked, left = list(itertools.compress(left, has_it)), [row for row, has in zip(left, has_it) if not has]
        # Most rows fail at their first form.
        for forms in (slice(1), slice(1, None)):
            questions = [(row, form) for row in asked for form in row.forms[forms]]
            batches = [questions[start : start + BATCH] for start in range(0, len(questions), BATCH)]
            answers = [answer for batch in batches for answer in same_code(toolkit, gpu, batch)]
            failed = {id(row) for (row, _), is_same in zip(questions, answers, strict=True) if not is_same}
            asked = [row for row in asked if id(row) not in failed]
        for row in asked:
            row.libraries.append(f"{toolkit.name}/{dialect}")


def shortened(text: str) -> str:
    """With `$4..$7` for a run of operands."""

    def runs(found: re.Match[str]) -> str:
        numbers = enumerate(map(int, re.findall(r"\d+", found[0])))
        groups = [[n for _, n in run] for _, run in itertools.groupby(numbers, lambda pair: pair[1] - pair[0])]
        return ", ".join(
            f"${run[0]}{'..' if len(run) > 2 else ', '}${run[-1]}" if run[1:] else f"${run[0]}" for run in groups
        )

    return re.sub(r"\$\d+(, \$\d+)+", runs, text)


def write(toolkits: list[Toolkit], rows: list[Row]) -> None:
    sets: dict[str, dict[str, int]] = {"needs": {}, "libraries": {"": 0}}
    lines = []
    for row in sorted(rows, key=lambda row: (row.call.name + row.call.suffix(), row.call.first)):
        call, libraries = row.call, sets["libraries"].setdefault(" ".join(row.libraries), len(sets["libraries"]))
        head = f"{call.name}{call.suffix()} {call.first:g}-{call.last:g} {libraries} {'pure' if row.is_pure else '-'}"
        for form in row.forms:
            listed = " ".join(f"{gpu}={toolkit}" for gpu, toolkit in reversed(form.needs.items()))
            values = [f"{call.immediates[at]}={'#' if at in form.printed else value}" for at, value in
                      enumerate(form.values)]  # fmt: skip
            needs = sets["needs"].setdefault(listed, len(sets["needs"]))
            text = shortened(re.sub(r"#\d", "#", form.text))
            lines.append(f"{head} {needs} {','.join(values) or '-'} {text}".rstrip())
            head = ""
    (FACTS / "intrinsics.txt").write_text("".join(f"{line}\n" for line in lines))
    for name, numbered in sets.items():
        (FACTS / f"{name}.txt").write_text("".join(f"{n} {line}".rstrip() + "\n" for line, n in numbered.items()))
    described = [
        [
            toolkit.name,
            ",".join(map(str, toolkit.ir_version)),
            *(f"{gpu}={toolkit.dialect(gpu)}" for gpu in toolkit.gpus),
        ]
        for toolkit in toolkits
    ]
    (FACTS / "toolkits.txt").write_text("".join(" ".join(words) + "\n" for words in described))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm", type=Path, nargs="+", required=True, help="folders of LLVM 22 and later")
    parser.add_argument("--cuda", type=Path, nargs="+", required=True, help="folders of CUDA toolkits")
    options = parser.parse_args()
    rows, left = list[Row](), calls()
    for folder in sorted(options.llvm, key=lambda folder: int(folder.name)):
        own = [call for call in left if call.first <= int(folder.name)]
        # Two releases of LLVM cannot share a process.
        answer = surviving(lambda asked: ask_back_end(BackEnd(asked[0]), asked[1]), [(folder, own)], 3600)[0]
        rows += answer or sys.exit(f"LLVM {folder.name} gave no answer")
        done = {row.call for row in rows}
        left = [call for call in left if call not in done]
    rows += generic_tensor_maps(rows)
    toolkits = sorted(map(Toolkit, options.cuda), key=lambda toolkit: toolkit.version)
    ask_ptxas(toolkits, rows)
    for toolkit in toolkits:
        for dialect in sorted({toolkit.dialect(gpu) for gpu in toolkit.gpus}):
            ask_library(toolkit, dialect, rows)
    write(toolkits, rows)
    lacking = {call.name for call in calls()} - {row.call.name for row in rows if row.forms}
    print("No back end and ptxas compile:", *sorted(lacking))


if __name__ == "__main__":
    main()
