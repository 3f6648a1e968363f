"""Measures rngscope and its peers on this machine in one run, and writes docs/performance.md.

The GPU parts need a Python with PyTorch and CuPy for CUDA, and the toolkit's nvcc on PATH.
The window is timed where there is an X display, and needs xdotool.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from peers import cpu_peers, gpu_peers, has_gpu
from timing import Rngscope
from window import responses, start_and_rate

ROOT = Path(__file__).resolve().parent.parent
PICTURES = [
    "histogram",
    "scatter",
    "correlation",
    "image",
    "bits",
    "duplicates",
    "avalanche",
    "pi",
    "diffusion",
]
SHAPES = [(1000, 1), (32, 10**6), (2**24, 1), (100003, 37), (163840, 64)]
KERNELS = {"Uniform": "correct", "Bits": "correct-bits", "Integers": "rejection", "Normal": "correct-normal"}


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def rate(samples_per_second: float) -> str:
    return (
        f"{samples_per_second / 1e9:.3g} G"
        if samples_per_second >= 1e9
        else f"{samples_per_second / 1e6:.3g} M"
    )


def comparison(rates: dict[str, float]) -> str:
    own = rates["rngscope"]
    rows = [
        [name, rate(value), "" if name.startswith("rngscope") else f"{own / value:.3g}"]
        for name, value in rates.items()
    ]
    return table(["", "Samples/s", "rngscope ÷ this"], rows)


def gpu_frame(gpu: Rngscope) -> str:
    threads, draws = 2**18, 1024
    rates = {
        "rngscope": gpu.live_rate("correct", threads, draws),
        "rngscope, `reused-seed` (a warp hits one cell)": gpu.live_rate("reused-seed", threads, draws),
        "rngscope, `modulo --range 2` (four cells in all)": gpu.live_rate(
            "modulo", threads, draws, "--range", 2
        ),
    }
    return f"### On the GPU: 2^18 threads × 1,024 draws\n\n{comparison(rates | gpu_peers(threads, draws))}\n"


def cpu_frame(cpu: Rngscope, threads: int, draws: int) -> str:
    rates = {"rngscope": cpu.on_cores(1).live_rate("correct", threads, draws)} | cpu_peers(threads, draws)
    return f"### On one CPU core: {threads:,} threads × {draws:,} draws\n\n{comparison(rates)}\n"


def fast_init(gpu: Rngscope) -> str:
    rows = [json.loads(line) for line in gpu.run("bench", "--study", "fast-init", "--json").splitlines()]
    lines = []
    for plain, fast in zip(rows[::2], rows[1::2], strict=True):
        slow, quick = plain["value"]["median"], fast["value"]["median"]
        lines.append(
            [
                plain["label"].split(":")[0],
                f"{slow * 1e3:.3g} ms",
                f"{quick * 1e3:.3g} ms",
                f"{slow / quick:.0f}",
            ]
        )
    return (
        "## A faster curand_init\n\nMedians by CUDA events around the whole call, its tables included.\n\n"
        f"{table(['States', '`curand_init`', '`fast_curand_init`', 'Times faster'], lines)}\n"
    )


def checks(machines: dict[str, Rngscope]) -> str:
    rows = []
    for name, machine in machines.items():
        # The first use of a kernel on a GPU includes the driver's compiling it.
        rough_runs = 3 if machine.backend == "cuda" else 1
        rough = {kernel: machine.seconds("check", kernel, runs=rough_runs) for kernel in machine.kernels()}
        start = machine.start_seconds()
        timed = ["correct", *sorted(rough, key=rough.__getitem__)[-3:]]
        seconds = {kernel: machine.seconds("check", kernel, runs=5) - start for kernel in timed}
        slowest = max(seconds, key=seconds.__getitem__)
        rows.append(
            [name, f"{start:.2f} s", f"{seconds['correct']:.2f} s", f"{seconds[slowest]:.2f} s, `{slowest}`"]
        )
    return (
        "## The check\n\nWall time of `rngscope check`, less the time to start, which is that of dumping one sample.\n"
        "Every kernel is timed, and then the three slowest again, for a median of five. That leaves out a GPU\n"
        "driver's compiling of a kernel the first time that it is used.\n\n"
        f"{table(['On', 'Start', '`correct`', 'Slowest built-in kernel'], rows)}\n"
    )


def window(machines: dict[str, Rngscope]) -> str:
    columns = []
    for machine in machines.values():
        first_picture, frames = start_and_rate(machine, "1920x1080")
        columns.append(
            {
                "First picture after the start": f"{first_picture:.2f} s",
                "Frames a second, sampling flat out": frames,
            }
            | {
                action: f"{statistics.median(seconds) * 1e3:.0f} ({max(seconds) * 1e3:.0f}) ms"
                for action, seconds in responses(machine, "1920x1080").items()
            }
        )
    rows = [[row, *(column[row] for column in columns)] for row in columns[0]]
    return (
        "## The window\n\nAt 1920 × 1080, worked with xdotool. A response is the time from starting xdotool to the first\n"
        "frame that shows the result or its progress: the median, and the worst in brackets.\n\n"
        f"{table(['', *machines], rows)}\n"
    )


def other_shapes(name: str, machine: Rngscope) -> str:
    start = machine.start_seconds()
    shapes = [("--threads", threads, "--draws", draws) for threads, draws in SHAPES]

    def milliseconds(*command: object) -> list[str]:
        return [f"{max(machine.seconds(*command, *shape) - start, 0) * 1e3:.0f}" for shape in shapes]

    rows = [
        [f"Live, {output} (samples/s)", *(rate(machine.live_rate(kernel, *shape)) for shape in SHAPES)]
        for output, kernel in KERNELS.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        for picture in PICTURES:
            rows.append(
                [
                    f"`render` {picture} (ms)",
                    *milliseconds("render", "correct", "--picture", picture, "-o", f"{folder}/a.csv"),
                ]
            )
    rows += [[f"`{command}` (ms)", *milliseconds(command, "correct")] for command in ("dump", "check")]
    return f"### {name}\n\n{table(['Threads × draws', *(f'{t:,} × {d:,}' for t, d in SHAPES)], rows)}\n"


def page(program: str) -> str:
    cpu = Rngscope(program, "cpu")
    gpu = Rngscope(program, "cuda") if has_gpu() else None
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
    hardware = f"{processor.split(':')[1].strip()}, {os.cpu_count()} cores"
    machines = {"Two CPU cores": cpu.on_cores(2)}
    if gpu:
        hardware = subprocess.getoutput("nvidia-smi --query-gpu=name --format=csv,noheader") + "; " + hardware
        machines = {"The GPU": gpu} | machines
    return (
        f"# Performance\n\n`./run benchmark` writes this page, from one run on: {hardware}.\n\n"
        "## The live frame\n\n"
        "A frame is uniform floats, a 256-bin histogram, a 256 × 256 grid of neighbouring threads and the\n"
        "correlation of 256 threads with each other. rngscope's rate is `live_samples_per_second` from\n"
        "`rngscope bench`: the viewer's own pipeline, making its figures as it goes. All rates are medians.\n\n"
        + (gpu_frame(gpu) if gpu else "")
        + cpu_frame(cpu, 2**14, 64)
        + cpu_frame(cpu, 2**10, 1024)
        + (fast_init(gpu) if gpu else "")
        + checks(machines)
        + (window(machines) if "DISPLAY" in os.environ else "")
        + "## Other shapes\n\nCommands are timed once, for one launch with its set-up, less the time to start, so\n"
        "figures under about 50 ms on the GPU are noise. `check` runs six seeds and several launches.\n\n"
        + "".join(other_shapes(name, machine) for name, machine in machines.items())
        + "The cost view's H100 figures are in `assets/recorded-h100.jsonl`, which is the output of\n"
        "`rngscope bench --study all --json` on one.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rngscope", default="rngscope", help="the program to measure")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/performance.md")
    arguments = parser.parse_args()
    arguments.output.write_text(page(arguments.rngscope))
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
