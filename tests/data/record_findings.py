"""Checks every built-in kernel and every test kernel on a GPU, and prints findings-h100.tsv.

python record_findings.py RNGSCOPE > findings-h100.tsv
"""

import json
import subprocess
import sys
from pathlib import Path

DATA = Path(__file__).parent

# A clock or a race gives other numbers in every run on a GPU, and the CPU cannot run PTX.
LEFT_OUT = {"clock-seed", "shared-state", "kernels/clock-plus-thread.cu", "kernels/inline-ptx-register.cu"}


def main() -> None:
    rngscope = sys.argv[1]
    built_in = [
        kernel["name"]
        for kernel in json.loads(subprocess.check_output([rngscope, "list", "--json"]))["kernels"]
    ]
    files = [str(file.relative_to(DATA)) for file in sorted(DATA.glob("*/*.cu"))]
    print("# The kernel, the samples checked and the findings, on an H100. See record_findings.py.")
    for name in built_in + files:
        if name in LEFT_OUT:
            continue
        command = [rngscope, "check", name, "--json", "--backend", "cuda"]
        verdict = json.loads(subprocess.run(command, cwd=DATA, stdout=subprocess.PIPE, check=False).stdout)
        findings = " ".join(f"{finding['id']}/{finding['axis']}" for finding in verdict["findings"])
        print(f"{name}\t{verdict['samples']}\t{findings or 'none'}")


if __name__ == "__main__":
    main()
