#!/usr/bin/env python3
"""Drives Outflank from Python: a batch through JSON, then a conversation in GTP.

Usage: example.py [PATH_TO_OUTFLANK]
"""

import json
import subprocess
import sys

OUTFLANK = sys.argv[1] if len(sys.argv) > 1 else "outflank"


def analyse(transcripts: list[str]) -> None:
    command = [OUTFLANK, "analyze", "-", "--depth", "10", "--json"]
    lines = "\n".join(transcripts)
    done = subprocess.run(
        command, input=lines, stdout=subprocess.PIPE, text=True, check=True
    )
    for transcript, line in zip(transcripts, done.stdout.splitlines(), strict=True):
        row = json.loads(line)
        print(f"{transcript}: {row['side']} plays {row['move']} for {row['score']:+}")


def ask(engine: "subprocess.Popen[str]", command: str) -> str:
    assert engine.stdin and engine.stdout
    print(command, file=engine.stdin, flush=True)
    lines = []
    while line := engine.stdout.readline().strip():
        lines.append(line)
    reply = "\n".join(lines)
    if not reply.startswith("="):
        raise RuntimeError(f"{command}: {reply}")
    return reply[1:].strip()


def play_a_game() -> None:
    command = [OUTFLANK, "gtp", "--level", "5"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:
        while ask(engine, "outflank-legal_moves"):
            ask(engine, "genmove black")
            ask(engine, "genmove white")
        print(ask(engine, "outflank-transcript"), ask(engine, "final_score"))


if __name__ == "__main__":
    analyse(["f5d6", "f5f6", "f5f4"])
    play_a_game()
