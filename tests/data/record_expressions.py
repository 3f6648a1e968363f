"""Generates C++ expressions, runs them on a GPU, and prints expressions-h100.tsv.

python record_expressions.py RNGSCOPE > expressions-h100.tsv
"""

import os
import random
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

KERNELS = 8
EXPRESSIONS_A_KERNEL = 500
THREADS = 64

OPERANDS = {
    "int": ["i0", "i1"],
    "u32": ["u0", "u1"],
    "i64": ["l0", "l1"],
    "u64": ["w0", "w1"],
    "float": ["f0", "f1", "f2"],
    "double": ["d0", "d1", "d2"],
}

# {T} is an expression of the form's own type, {n} a shift count and {any} an expression of any type.
ANY_TYPE = ["({T} + {T})", "({T} - {T})", "({T} * {T})", "({any} < {any} ? {T} : {T})"]
WHOLE = [
    "({T} / ({T} | 1))",
    "({T} % ({T} | 1))",
    "({T} & {T})",
    "({T} ^ {T})",
    "({T} | {T})",
    "(~{T})",
    "min({T}, {T})",
    "max({T}, {T})",
]
WHOLE += ["({T} << {n})", "({T} >> {n})"] * 2 + [
    "({T} << 7)",
    "({T} >> 13)",
    "({T} * 747796405)",
    "({T} % 6)",
]
REAL = ["({T} / {T})", "({T} * {T} + {T})", "({T} - {T} * {T})", "(-{T})"]
FORMS = {
    "int": [*WHOLE, "(int)(short){any}", "(int)(u8){any}", "(int)(signed char){any}", "__mulhi({int}, {int})"]
    + [
        "__popc({u32})",
        "__clz({int})",
        "__ffs({int})",
        "__float2int_rn({float})",
        "__double2int_rd({double})",
    ],
    "u32": [*WHOLE, "__umulhi({u32}, {u32})", "__brev({u32})", "__float2uint_rz({float})"]
    + ["__funnelshift_l({u32}, {u32}, {n})", "__byte_perm({u32}, {u32}, {u32} & 0x7777)"]
    + ["pair(next(s), next(s))", "Pair(next(s), next(s)).value", "make_uint2(next(s), next(s)).y"]
    + ["(next(s) - next(s))", "(next(s) % (next(s) | 1))"],
    "i64": [*WHOLE, "__mul64hi({i64}, {i64})", "__float2ll_rn({float})"],
    "u64": [*WHOLE, "__umul64hi({u64}, {u64})", "__brevll({u64})", "((u64)next(s) << 32 | next(s))"],
    "float": [*REAL, "({T} * 0.1f + 0.7f)", "({T} * 0x1p-32f)", "sqrtf({T})", "floorf({T})", "rintf({T})"]
    + ["fabsf({T})", "fminf({T}, {T})", "fmaxf({T}, {T})", "fmaf({T}, {T}, {T})", "__saturatef({T})"],
    "double": [
        *REAL,
        "({T} * 2 - 1)",
        "({T} * 0x1p-53)",
        "sqrt({T})",
        "ceil({T})",
        "round({T})",
        "trunc({T})",
    ],
}


class Expressions(dict[str, str]):
    """Fills each field of a form with a fresh expression."""

    def __init__(self, chance: random.Random, own_type: str, depth: int) -> None:
        self.chance, self.own_type, self.depth = chance, own_type, depth

    def __missing__(self, field: str) -> str:
        if field == "n":
            return self.chance.choice(["n0", "n1", "(32 - n0)"])
        wanted = (
            self.own_type if field == "T" else self.chance.choice(list(OPERANDS)) if field == "any" else field
        )
        return expression(self.chance, wanted, self.depth - self.chance.choice([1, 1, 2]))


def expression(chance: random.Random, of_type: str, depth: int) -> str:
    if depth <= 0:
        return chance.choice(OPERANDS[of_type])
    casts = [f"({of_type}){{float}}", f"({of_type}){{double}}", f"({of_type}){{any}}"] * 2
    return chance.choice(ANY_TYPE + FORMS[of_type] + casts).format_map(Expressions(chance, of_type, depth))


def distinct_expressions(count: int) -> list[str]:
    chance = random.Random(1)
    found: dict[str, None] = {}
    while len(found) < count:
        of_type = chance.choice(list(OPERANDS))
        text = expression(chance, of_type, chance.choice([1, 2, 2, 3]))
        found[f"({'double' if of_type in ('float', 'double') else 'u64'}){text}"] = None
    return list(found)


def answers(rngscope: str, expressions: list[str]) -> list[int]:
    cases = "".join(
        f"case {at}: out(id, draw) = word({text}); break;\n" for at, text in enumerate(expressions)
    )
    with tempfile.NamedTemporaryFile("w", suffix=".cu") as kernel:
        kernel.write(Path(__file__).with_name("expressions.cu.in").read_text().replace("@CASES@", cases))
        kernel.flush()
        shape = ["--threads", str(THREADS), "--draws", str(len(expressions))]
        words = subprocess.check_output([rngscope, "dump", kernel.name, "--backend", "cuda", *shape])
    return [zlib.crc32(words[at : at + 4 * THREADS]) for at in range(0, len(words), 4 * THREADS)]


def main() -> None:
    expressions = distinct_expressions(KERNELS * EXPRESSIONS_A_KERNEL)
    print(
        "# The CRC-32 of what 64 threads computed on an H100, and the expression. See record_expressions.py."
    )
    parts = [
        expressions[at : at + EXPRESSIONS_A_KERNEL] for at in range(0, len(expressions), EXPRESSIONS_A_KERNEL)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        recorded = chain.from_iterable(pool.map(partial(answers, sys.argv[1]), parts))
        for answer, text in zip(recorded, expressions, strict=True):
            print(f"{answer}\t{text}")


if __name__ == "__main__":
    main()
