#!/usr/bin/env python3
"""Solves problem files with Edax and with Outflank, one after the other, and prints a table.

Edax reads data/eval.dat from the folder of its binary. Each engine's own search time counts, so
Edax is not charged for wiping its tables. Run it with nothing else running.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    scores: list[int]
    nodes: int
    seconds: float


def run_edax(binary: Path, problems: Path, threads: int, hash_bits: int) -> Run:
    options = ["-n", str(threads), "-h", str(hash_bits), "-l", "60"]
    command = [str(binary), *options, "-solve", str(problems.resolve())]
    text = subprocess.run(
        command, cwd=binary.parent, capture_output=True, text=True, check=True
    ).stdout
    total = re.search(r"(\d+) nodes in +([\d:.]+)", text)
    if total is None:
        sys.exit(f"Edax printed no total for {problems}")
    seconds = 0.0
    for part in total[2].split(":"):
        seconds = 60 * seconds + float(part)
    scores = re.findall(r"^ *\d+\| *\d+ +([-+]\d+)", text, re.MULTILINE)
    return Run([int(score) for score in scores], int(total[1]), seconds)


def run_outflank(binary: str, problems: Path, threads: int, hash_mb: int) -> Run:
    options = ["--json", "--threads", str(threads), "--hash", str(hash_mb)]
    command = [binary, "solve", str(problems), *options]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [json.loads(line) for line in text.splitlines()]
    return Run(
        [row["score"] for row in rows],
        sum(row["nodes"] for row in rows),
        sum(row["seconds"] for row in rows),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edax", type=Path, help="the Edax binary")
    parser.add_argument("problems", type=Path, nargs="+", help="OBF files")
    parser.add_argument("--outflank", default="outflank", help="the Outflank binary")
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    parser.add_argument("--hash", type=int, default=256, help="Outflank's table, in MB")
    parser.add_argument(
        "--edax-hash", type=int, nargs="+", default=[22], help="bits; the best counts"
    )
    parser.add_argument(
        "--rounds", type=int, default=1, help="take turns this often; the best counts"
    )
    args = parser.parse_args()

    print("| Problems | Threads | Edax -h | Edax s | Edax nodes ", end="")
    print("| Outflank s | Outflank nodes | Speed ratio |")
    print("|---" + "|--:" * 7 + "|", flush=True)
    for problems in args.problems:
        for threads in args.threads:
            theirs, own = [], []
            for _ in range(max(args.rounds, 1)):
                for bits in args.edax_hash:
                    run = run_edax(args.edax.resolve(), problems, threads, bits)
                    theirs.append((bits, run))
                own.append(run_outflank(args.outflank, problems, threads, args.hash))
            bits, edax = min(theirs, key=lambda run: run[1].seconds)
            ours = min(own, key=lambda run: run.seconds)
            if ours.scores != edax.scores:
                sys.exit(f"The engines disagree about a score in {problems}")
            cells = [problems.stem, str(threads), str(bits)]
            for run in (edax, ours):
                cells += [f"{run.seconds:.2f}", f"{run.nodes / 1e6:,.0f} M"]
            ratio = edax.seconds / ours.seconds
            print(f"| {' | '.join(cells)} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
