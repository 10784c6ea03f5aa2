"""Operon on the problems of `cargo bench --bench discovery`, for 30 s each on one thread.

It needs pyoperon and scikit-learn, and `cargo build --release`. A problem is solved when some model of Operon's final
front, floored, rounded or raised to the grid, is exact on all 2,000 fresh readings. That is kinder than what
`discover` is held to, which has one formula and must place its own roundings.
"""

import json
import os
import random
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("THEORYCHECK", str(ROOT / "target" / "release" / "theorycheck"))
READINGS, SLIPS, FRESH, SECONDS = 200, 4, 2000, 30


def true_values(problem: dict[str, Any], rows: list[list[Any]]) -> list[float]:
    lines = [[*problem["inputs"], "out"], *([*row, 0] for row in rows)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "blank.csv"
        path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        command = [BINARY, "check", str(path), "-e", problem["truth"], "--all", "--format", "json", "--fail-on", "never"]
        graded = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return [reading["outputs"]["out"]["predicted"] for reading in graded["results"][0]["readings"]]


def features(value: Any, values: Any) -> list[float]:
    """Operon takes only numbers, so a text has a column for each of its values."""
    return [float(value == own) for own in values] if isinstance(value, str) else [float(value)]


def is_solved(name: str, problem: dict[str, Any]) -> bool:
    rng, inputs = random.Random(name), list(problem["inputs"].values())
    rows = [
        [rng.randint(own["min"], own["max"]) if isinstance(own, dict) else rng.choice(own) for own in inputs]
        for _ in range(READINGS + FRESH)
    ]
    x = np.array([[own for pair in zip(row, inputs, strict=True) for own in features(*pair)] for row in rows])
    y = np.array(true_values(problem, rows), dtype=float)
    grid = next(10.0**-places for places in range(7) if np.allclose(y, np.round(y, places), rtol=0, atol=1e-9))
    for row in range(SLIPS):
        y[row] += rng.choice([-1, 1]) * rng.choice([rng.randint(1, 9), rng.randint(10, 99), abs(y[row]) // 2 + 2])
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,constant,variable,square,sqrt,pow,fmin,fmax,floor",
        objectives=["mae", "length"],
        optimizer_iterations=5,
        generations=10**6,
        max_evaluations=10**12,
        max_time=SECONDS,
        n_threads=1,
        random_state=0,
    ).fit(x[:READINGS], y[:READINGS])
    fresh, steps = np.asfortranarray(x[READINGS:]), np.round(y[READINGS:] / grid)
    front = [model.evaluate_model(own["tree"], fresh).ravel() / grid for own in model.pareto_front_]
    return any(np.array_equal(rounding(own), steps) for own in front for rounding in (np.floor, np.round, np.ceil))


def main() -> None:
    problems = tomllib.loads((ROOT / "benches" / "discovery" / "known.toml").read_text())
    solved = 0
    for name, problem in problems.items():
        result = is_solved(name, problem)
        solved += result
        print("solved" if result else "MISSED", name, flush=True)
    print(f"{solved} of {len(problems)} solved")


if __name__ == "__main__":
    main()
