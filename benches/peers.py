"""The same work as theorycheck, done with NumPy, Polars and DuckDB. Each prints its result."""

import csv
import sys
from collections.abc import Callable
from typing import Any

BONUS = {"Scratch": 12, "Shred": 17, "Slash": 75}
BATCH = 500


def numpy_fit(path: str) -> list[int]:
    """The most readings that any of the 1,000,000 candidates gets exact."""
    import numpy as np

    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    strength, defense, seen = (np.array([int(row[name]) for row in rows], np.int32) for name in ("STR", "DEF", "damage"))
    skill = np.array([list(BONUS).index(row["skill"]) for row in rows])
    base = 4 * strength - (defense // 3 * 4 + defense % 3)
    # In halves, so that one multiplication and shift does the crit and every element.
    halves = {"effective": 4, "neutral": 2, "ineffective": 1}
    factor = np.array([halves[row["element"]] * (2 if row["crit"] == "true" else 1) for row in rows], np.int32)
    candidates = np.indices((100, 100, 100), np.int32).reshape(3, -1).T
    best = 0
    for start in range(0, len(candidates), BATCH):
        damage = (np.maximum(1, candidates[start : start + BATCH][:, skill] + base) * factor + 1) >> 1
        best = max(best, int((damage == seen).sum(axis=1).max()))
    return [best]


def polars_check(path: str) -> list[int]:
    """Exact, lenient and failed."""
    import polars as pl

    number, text = pl.Int32(), pl.String()
    schema = {"skill": text, "STR": number, "DEF": number, "crit": pl.Boolean(), "element": text, "damage": number}
    skill, defense, element = pl.col("skill"), pl.col("DEF"), pl.col("element")
    bonus = pl.when(skill == "Scratch").then(12).when(skill == "Shred").then(17).otherwise(75)
    base = pl.max_horizontal(1, 4 * pl.col("STR") + bonus - (defense // 3 * 4 + defense % 3))
    hit = pl.when(pl.col("crit")).then(base * 2).otherwise(base)
    damage = pl.when(element == "effective").then(hit * 2).when(element == "ineffective").then((hit + 1) // 2).otherwise(hit)
    off = pl.col("off")
    errors = pl.scan_csv(path, schema=schema).select(off=(damage - pl.col("damage")).abs())
    counts = errors.select(exact=(off == 0).sum(), lenient=off.is_between(1, 3).sum(), failed=(off > 3).sum())
    return list(counts.collect(engine="streaming").row(0))


def duckdb_check(path: str) -> list[int]:
    """Exact, lenient and failed."""
    import duckdb

    query = """
        with hits as (
            select element, damage, (case when crit then 2 else 1 end) * greatest(1, 4 * STR - (DEF // 3 * 4 + DEF % 3)
                + case skill when 'Scratch' then 12 when 'Shred' then 17 else 75 end) as hit
            from read_csv(?, header = true, auto_detect = false, columns = {
                'skill': 'varchar', 'STR': 'int', 'DEF': 'int', 'crit': 'boolean', 'element': 'varchar', 'damage': 'int'})
        ), errors as (
            select abs(case element when 'effective' then hit * 2 when 'ineffective' then (hit + 1) // 2 else hit end
                - damage) as miss from hits
        )
        select count(*) filter (miss = 0), count(*) filter (miss between 1 and 3), count(*) filter (miss > 3) from errors
    """
    return list(duckdb.execute(query, [path]).fetchall()[0])


def icepool_hit(base: int) -> Any:
    import icepool

    return icepool.map(lambda roll, crit: base * roll // 100 * (3 if crit else 2) // 2, icepool.d(16) + 84, icepool.coin(1, 24))


def icepool_chances(case: str) -> list[int]:
    """In millionths of a millionth."""
    import icepool

    if case == "dice":
        chances = [(300 @ icepool.d(20)).probability(">=", 3200)]
    elif case == "turns":
        left = icepool.map(lambda hp, hit: 0 if hp <= hit else min(1000, hp - hit + 50), 1000, icepool_hit(103), repeat=20)
        chances = [left.probability(0)]
    else:
        chances = [(5 @ icepool_hit(base)).probability(">=", 700) for base in range(101, 201)]
    return [int(chance * 10**12) for chance in chances]


PEERS: dict[str, Callable[[str], list[int]]] = {
    "numpy": numpy_fit,
    "polars": polars_check,
    "duckdb": duckdb_check,
    "icepool": icepool_chances,
}

if __name__ == "__main__":
    print(*PEERS[sys.argv[1]](sys.argv[2]))
