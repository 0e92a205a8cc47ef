#!/usr/bin/env python3
"""Trains from nothing on one thread, and matches each generation against the built-in weights.

Usage: training_curve.py OUTFLANK NEW_FOLDER

It prints the rows of the table in docs/training.md.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

GENERATIONS = 5
ENGINE = "--threads 1 --no-book --nodes 10000 --hash 16"
MATCH = "--games 400 --time 60 --seed 3 --json"


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def elo(program: str, weights: Path) -> str:
    """The Elo against the built-in weights, with the ends of its interval."""
    built_in = f"{shlex.quote(program)} {ENGINE}"
    trained = f"{built_in} --weights {shlex.quote(str(weights))}"
    engines = ("--engine", trained, "--engine", built_in)
    player = json.loads(run(program, "match", *engines, *MATCH.split()))["players"][0]
    values = (player[field] for field in ("elo", "elo_low", "elo_high"))
    return " | ".join("-inf" if value is None else f"{value:.0f}" for value in values)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program = sys.argv[1]
    folder = Path(sys.argv[2])
    folder.mkdir()
    blank = folder / "blank.weights"
    run(program, "train", "init", "--out", blank)
    seconds = 0.0
    total = 0
    for number in range(1, GENERATIONS + 1):
        started = processor_seconds()
        options = ("--weights", blank, "--threads", 1, "--generations", number)
        table = run(program, "train", "run", folder, *options)
        seconds += processor_seconds() - started
        # An early generation is fitted to its own games alone.
        total += int(table.splitlines()[-1].split()[1])
        strength = elo(program, folder / "best.weights")
        row = f"| Generation {number} | {total:,} | {seconds / 60:.1f} | {strength} |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
