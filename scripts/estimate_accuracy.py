#!/usr/bin/env python3
"""Compares the moves and scores of `outflank analyze` with the answers in a file of problems.

Usage: estimate_accuracy.py OUTFLANK PROBLEMS.obf [OPTION...]

The file must give the score of every best move. The options go to `analyze`, as in `--depth 15`.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

ANSWER = re.compile(r"(\w+):([+-]?\d+)")


def read_answers(problems: Path) -> list[dict[str, int]]:
    """The proven score of each move, for each problem."""
    lines = problems.read_text(encoding="utf-8").lower().splitlines()
    return [
        {move: int(score) for move, score in ANSWER.findall(line)}
        for line in lines
        if line.strip()
    ]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    program, problems, *options = sys.argv[1:]
    command = [program, "analyze", problems, "--json", "--threads", "1", *options]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    rows = [json.loads(line) for line in output.splitlines()]
    found = 0
    errors = []
    for row, answers in zip(rows, read_answers(Path(problems)), strict=True):
        best = max(answers.values())
        # A pass is the only move wherever it is legal, and files spell it in several ways.
        found += row["move"] == "pass" or answers.get(row["move"]) == best
        errors.append(abs(row["score"] - best))
    print(f"best moves: {found} of {len(rows)}, {found / len(rows):.1%}")
    print(f"mean error: {mean(errors):.2f} discs")
    print(f"seconds: {sum(row['seconds'] for row in rows):.1f}")


if __name__ == "__main__":
    main()
