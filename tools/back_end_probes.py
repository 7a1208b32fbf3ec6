"""Small functions that each try a family of operations on a class of types, in text that LLVM 3.8 and later parse.

The names of the classes and of the instructions are those of crates/translate/src/facts/back_ends.rs.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

INTEGERS = {"i32": ["i32"], "i64": ["i64"], "i128": ["i128"], "integers": ["<4 x i32>"]}
FLOATS = {
    "half": ["half"],
    "bfloat": ["bfloat"],
    "float": ["float", "double"],
    "fp128": ["fp128"],
    "floats": ["<4 x float>"],
}
SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128"}

# Each family has its names, its result and arguments, and its overloaded types. `T` is the type that is tried, `E` its
# element, and `B`, `I` and `L` are as many `i1`, `i32` and `i64`. `=` gives a constant.
INTEGER_INTRINSICS = [
    ("abs", "T T i1=0", "T"),
    ("smax smin umax umin", "T T T", "T"),
    ("scmp ucmp", "I T T", "I T"),
    ("fshl fshr", "T T T T", "T"),
    ("sadd.sat uadd.sat ssub.sat usub.sat", "T T T", "T"),
    ("sshl.sat ushl.sat", "T T T", "T"),
    ("smul.with.overflow umul.with.overflow", "{T,B} T T", "T"),
    ("bitreverse", "T T", "T"),
    ("ctlz cttz", "T T i1=0", "T"),
    ("bswap ctpop", "T T", "T"),
    ("smul.fix umul.fix smul.fix.sat umul.fix.sat", "T T T i32=7", "T"),
    ("sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat", "T T T i32=7", "T"),
]
FLOAT_INTRINSICS = [
    ("sqrt", "T T", "T"),
    ("fma", "T T T T", "T"),
    ("fabs", "T T", "T"),
    ("copysign", "T T T", "T"),
    ("floor ceil trunc rint nearbyint round", "T T", "T"),
    ("roundeven", "T T", "T"),
    ("minnum maxnum", "T T T", "T"),
    ("minimum maximum", "T T T", "T"),
    ("minimumnum maximumnum", "T T T", "T"),
    ("canonicalize", "T T", "T"),
    ("lrint llrint lround llround", "L T", "L T"),
    ("fptosi.sat fptoui.sat", "I T", "I T"),
    ("is.fpclass", "B T i32=411", "T"),
    ("ldexp", "T T I", "T I"),
    ("frexp", "{T,I} T", "T I"),
    ("modf", "{T,T} T", "T"),
    ("sincos", "{T,T} T", "T"),
    ("sin cos exp exp2 log log2 log10", "T T", "T"),
    ("tan asin acos atan sinh cosh tanh exp10", "T T", "T"),
    ("pow atan2", "T T T", "T"),
]
REDUCTIONS = [
    ("add mul and or xor smax smin umax umin", "E T", "integers"),
    ("fadd fmul", "E E T", "floats"),
    ("fmax fmin", "E T", "floats"),
    ("fmaximum fminimum", "E T", "floats"),
]

# `%a` and `%b` are loaded from `%p`, which points to `T`.
WIDE_INSTRUCTIONS = {
    "mul": "%r = mul T %a, %b; store T %r, T* %p",
    "div": "%q = sdiv T %a, %b; %r = urem T %q, %b; store T %r, T* %p",
    "convert": "%f = sitofp T %a to float; %d = uitofp T %b to double; %x = fadd float %f, %f; %y = fadd double %d, %d;"
    " %i = fptoui float %x to T; %j = fptosi double %y to T; %r = xor T %i, %j; store T %r, T* %p",
}
ATOMIC_INSTRUCTIONS = (
    "%x = load atomic T, T* %p seq_cst, align 32; %y = atomicrmw add T* %p, T %x seq_cst;"
    " %z = cmpxchg T* %p, T %y, T %a seq_cst seq_cst; store atomic T %b, T* %p seq_cst, align 32"
)
SMALL_FLOAT_INSTRUCTIONS = {
    "move": "%i = bitcast T %a to i16; %c = icmp eq i16 %i, 5; %s = select i1 %c, T %b, T VALUE; br label %next; next:;"
    " store volatile T %s, T* %p; store volatile T %argument, T* %p",
    "arithmetic": "%x = fdiv T %a, %b; %c = fcmp olt T %x, %b; %i = fptosi T %x to i32;"
    " %j = select i1 %c, i32 %i, i32 7; %y = sitofp i32 %j to T; %d = fpext T %y to double; %e = fadd double %d, %d;"
    " %f = fptrunc double %e to T; %g = fpext T %f to float; %h = fadd float %g, %g; %r = fptrunc float %h to T;"
    " store T %r, T* %p",
    "rounding": "%x = fmul T %a, %b; %r = fadd T %x, %b; store T %r, T* %p",
}


class Probe(NamedTuple):
    names: str
    type_class: str
    # From a name for the function, and what tells whether the release has an intrinsic, to the function's text and the
    # declarations that it needs. The text is empty if there is nothing to try.
    write: Callable[[str, Callable[[str], bool]], tuple[str, set[str]]]


def spell(pattern: str, ty: str) -> str:
    lanes, element = found.groups() if (found := re.fullmatch(r"<(\d+) x (\w+)>", ty)) else ("", ty)
    shaped = {
        letter: f"<{lanes} x i{bits}>" if lanes else f"i{bits}" for letter, bits in {"B": 1, "I": 32, "L": 64}.items()
    }
    return re.sub(r"\b[TEBIL]\b", lambda letter: {"T": ty, "E": element, **shaped}[letter[0]], pattern)


def suffix(ty: str) -> str:
    return re.sub(r"<(\d+) x (\w+)>|\w+", lambda t: f"v{t[1]}{suffix(t[2])}" if t[1] else SUFFIXES.get(ty, ty), ty)


def intrinsic_probe(names: str, signature: str, overloads: str, type_class: str) -> Probe:
    def write(function: str, has: Callable[[str], bool]) -> tuple[str, set[str]]:
        lines: list[str] = []
        declarations = set()
        for name in filter(has, names.split()):
            for ty in (INTEGERS | FLOATS)[type_class]:
                result, *params = (spell(word, ty) for word in signature.split())
                callee = ".".join(["@llvm", name, *(suffix(spell(word, ty)) for word in overloads.split())])
                declarations.add(f"declare {result} {callee}({', '.join(p.split('=')[0] for p in params)})")
                arguments = []
                for param in params:
                    if "=" in param:
                        arguments.append(param.replace("=", " "))
                    else:
                        at = f"%v{len(lines)}"
                        lines += [
                            f"{at}p = bitcast i8* %p to {param}*",
                            f"{at} = load volatile {param}, {param}* {at}p",
                        ]
                        arguments.append(f"{param} {at}")
                at = f"%v{len(lines)}"
                lines += [f"{at} = call {result} {callee}({', '.join(arguments)})"]
                lines += [f"{at}p = bitcast i8* %p to {result}*", f"store volatile {result} {at}, {result}* {at}p"]
        body = "\n".join(lines)
        return f"define void @{function}(i8* %p) {{\n{body}\nret void\n}}\n" if lines else "", declarations

    return Probe(names, type_class, write)


def instruction_probe(name: str, ty: str, code: str) -> Probe:
    code = f"%a = load volatile T, T* %p; %b = load volatile T, T* %p; {code}; ret void".replace(";", "\n")
    code = code.replace("VALUE", "0xH3C00" if ty == "half" else "0xR3F80")
    params = "T* %p, T %argument" if "%argument" in code else "T* %p"
    return Probe(
        name, ty, lambda function, _: (spell(f"define void @{function}({params}) {{\n{code}\n}}\n", ty), set())
    )


def probes() -> Iterator[Probe]:
    for families, classes in ((INTEGER_INTRINSICS, INTEGERS), (FLOAT_INTRINSICS, FLOATS)):
        yield from (intrinsic_probe(*family, type_class) for family in families for type_class in classes)
    for names, signature, type_class in REDUCTIONS:
        yield intrinsic_probe(" ".join(f"vector.reduce.{name}" for name in names.split()), signature, "T", type_class)
    yield from (
        instruction_probe(name, ty, code) for name, code in WIDE_INSTRUCTIONS.items() for ty in ("i128", "i256")
    )
    yield from (instruction_probe("atomic", ty, ATOMIC_INSTRUCTIONS) for ty in ("i64", "i128", "i256"))
    for ty in ("half", "bfloat"):
        yield from (instruction_probe(name, ty, code) for name, code in SMALL_FLOAT_INSTRUCTIONS.items())
    yield instruction_probe("frem", "fp128", "%r = frem T %a, %b; store T %r, T* %p")
