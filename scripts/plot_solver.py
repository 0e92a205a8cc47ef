#!/usr/bin/env python3
"""Draws docs/solver.svg from the table of solving times in docs/performance.md. Needs Matplotlib."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"
KERNELS = {"Speed": "Fastest builds (AVX-512)", "Speed, AVX2": "All held to AVX2"}
BAR = 0.38

Row = dict[str, str]


def read_table(page: str, first_column: str) -> list[Row]:
    table = page[page.index(f"| {first_column} |") :].split("\n\n")[0]
    names, _, *rows = (
        [cell.strip(" *") for cell in line.strip("|").split("|")]
        for line in table.splitlines()
    )
    return [dict(zip(names, row, strict=True)) for row in rows]


def draw(axes: Axes, rows: list[Row]) -> None:
    for offset, (column, label) in zip((-BAR, 0), KERNELS.items(), strict=True):
        places = [place + offset for place in range(len(rows))]
        speeds = [float(row[column]) for row in rows]
        bars = axes.barh(places, speeds, BAR, align="edge", label=label)
        axes.bar_label(bars, fmt="%.2f", padding=3, fontsize="small")
    threads = {"1": "one thread", "2": "two threads"}
    names = [f"{row['Problems']}, {threads[row['Threads']]}" for row in rows]
    axes.set_yticks(range(len(rows)), names)
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel(
        "Speed, with the faster of Edax-AVX and Egaroucid as 1\n(both on stand-in weights)"
    )
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    figure = Figure(figsize=(8, 5), layout="constrained")
    draw(figure.subplots(), read_table(page, "Problems"))
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    # With no date and a fixed salt, the same table gives the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "outflank"}):
        figure.savefig(DOCS / "solver.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
