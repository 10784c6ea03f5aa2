"""Times theorycheck against its peers on the same work, after checking that they agree.

Run `python3 benches/speed.py`. It builds the binary, installs the peers and makes the data under
target/bench (about 2 GB). It needs Node and a Unix. With the argument `odds` it stops after the rows on dice.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from peers import BONUS

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
BINARY = os.environ.get("THEORYCHECK", str(ROOT / "target" / "release" / "theorycheck"))
PYTHON = WORK / "venv" / "bin" / "python"
RUNS = 5
HEADER = "skill,STR,DEF,crit,element,damage\n"

LOG_CONFIG = """[suites.log]
{} = ['{}']
inputs = {{ actor = {{ type = "text" }}, target = {{ type = "text" }}, crit = {{ type = "bool" }} }}
outputs = {{ damage = {{ type = "int" }} }}
"""

CONFIG = """[suites.hits]
current = "v1"
snapshots = {snapshots}
[suites.hits.inputs]
skill = {{ type = "choice", values = ["Scratch", "Shred", "Slash"] }}
STR = {{ type = "int", min = 1, max = 999 }}
DEF = {{ type = "int", min = 0, max = 999 }}
crit = {{ type = "bool" }}
element = {{ type = "choice", values = ["neutral", "effective", "ineffective"] }}
[suites.hits.outputs]
damage = {{ type = "int" }}
"""
FORMULA = """param scratch = {0} in 0..99
param shred = {1} in 0..99
param slash = {2} in 0..99
bonus = {3}
critical(x) = if crit then x * 2 else x
elemental(x) = match element {{ "effective" => x * 2; "ineffective" => round(x * .5); _ => x }}
damage = max(1, 4 * STR + bonus - (floor(DEF / 3) * 4 + DEF % 3)) |> critical |> elemental
"""
BY_SKILL = 'match skill { "Scratch" => scratch; "Shred" => shred; "Slash" => slash }'
# The same values, written so that every reading depends on all three constants.
ENTANGLED = f"({BY_SKILL}) + 0 * (scratch + shred + slash)"

HIT = "hit = floor(floor(base * random(85..100) / 100) * (if happens(1/24) then 1.5 else 1))"
TURN = "heal(hp, h) = if hp <= h then 0 else min(1000, hp - h + 50); turn(hp, number) = heal(hp, again(hit))"
# For each of the peer's cases: what it is, the formula, the condition and the inputs.
CHANCES = {
    "dice": ("the sum of 300 twenty-sided dice", "", "sum(random(1..20) for i in 1..300) >= 3200", []),
    "turns": ("20 turns against a target that heals", f"{HIT}; {TURN};", "fold(1000, turn, 1..20) == 0", ["base=103"]),
    "kills": (
        "a kill in five hits, for 100 different attacks",
        f"{HIT};",
        "sum(again(hit) for i in 1..5) >= 700",
        ["base=101..200"],
    ),
}

MULTIPLIERS = [0.39956728, 0.411193551, 0.42250001, 0.432926419, 0.44310755, 0.4530599578, 0.46279839]
MONSTER = f"""unknown a in 0..15 by monster; unknown d in 0..15 by monster; unknown s in 0..15 by monster
unknown start in 1..4 by monster; m = {MULTIPLIERS}[start + boosts]
cp = floor((118 + a) * sqrt((118 + d) * (90 + s)) * m ^ 2 / 10); hp = floor((90 + s) * m)"""

Command = Sequence[object]


def hits(count: int) -> list[str]:
    rng, lines = random.Random(1), []
    for _ in range(count):
        skill, strength, defense = rng.choice(list(BONUS)), rng.randint(5, 130), rng.randint(5, 130)
        crit, element = rng.random() < 0.2, rng.choice(["neutral", "effective", "ineffective"])
        hit = max(1, 4 * strength + BONUS[skill] - (defense // 3 * 4 + defense % 3)) * (2 if crit else 1)
        damage = {"neutral": hit, "effective": hit * 2, "ineffective": (hit + 1) // 2}[element]
        damage += rng.randint(1, 9) if rng.random() < 0.02 else 0
        lines.append(f"{skill},{strength},{defense},{str(crit).lower()},{element},{damage}\n")
    return lines


def project(name: str, versions: int, sets: Sequence[Sequence[str]] = ()) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("formulas", "fixtures"):
        (folder / part / "hits").mkdir(parents=True)
    (folder / "validate.toml").write_text(CONFIG.format(snapshots=str(bool(sets)).lower()))
    for version in range(versions):
        (folder / f"formulas/hits/v{version + 1}.formula").write_text(FORMULA.format(12 + version, 17, 75, BY_SKILL))
    for index, lines in enumerate(sets):
        (folder / f"fixtures/hits/{index:04}.csv").write_text(HEADER + "".join(lines))
    if sets:
        output([BINARY, "-C", folder, "accept"])
    return folder


def prepare() -> None:
    if "THEORYCHECK" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    if not PYTHON.exists():
        venv.create(WORK / "venv", with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "numpy", "polars", "duckdb", "icepool"], check=True)
    if not (WORK / "200.csv").exists():
        body = "".join(hits(5_000_000))
        (WORK / "5m.csv").write_text(HEADER + body)
        with (WORK / "50m.csv").open("w") as file:
            file.writelines([HEADER] + [body] * 10)
        (WORK / "200.csv").write_text(HEADER + "".join(hits(200)))


def output(command: Command) -> str:
    # OpenBLAS settings that pin an old kernel would only slow the peer.
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, env=env, check=False)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stderr}{done.stdout}")
    return done.stdout


def medians(*commands: Command) -> list[float]:
    """Whole-process times, taken by turns so that a busy spell falls on all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(RUNS + 1):
        for samples, command in zip(times, commands, strict=True):
            start = time.perf_counter()
            output(command)
            samples.append(time.perf_counter() - start)
    return [statistics.median(samples[1:]) for samples in times]


def peak_mib(command: Command, runs: int = 3) -> float:
    """From a fresh interpreter, since a child starts out as large as its parent."""
    probe = "import os,sys;print(os.wait4(os.posix_spawn(sys.argv[1],sys.argv[1:],{}),0)[2].ru_maxrss)"
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peaks = [int(output([sys.executable, "-S", "-c", probe, *command]).split()[-1]) for _ in range(runs)]
    return statistics.median(peaks) / unit


@dataclass
class Row:
    """The ratio is `measured / baseline`, so lower is better in every row."""

    what: str
    measured: float
    compared_with: str
    baseline: float
    target: float | None
    unit: str = "s"

    def __str__(self) -> str:
        measured = f"{self.measured:.3g} {self.unit}"
        baseline = f"{self.compared_with}: {self.baseline:.3g} {self.unit}"
        return f"| {self.what} | {measured} | {baseline} | {self.measured / self.baseline:.3g} | {self.target or 'none'} |"


def agree(ours: object, peer: Command) -> None:
    theirs = [int(word) for word in output(peer).split()]
    if ours != theirs:
        sys.exit(f"theorycheck gives {ours}, and {peer} gives {theirs}")


def gate_memory(lines: Sequence[str]) -> list[Row]:
    """The cases that need most memory: a pull request that moves every reading under every version, and accepting it."""
    base, head = project("base", 3, [lines]), project("head", 3, [lines])
    for formula in (head / "formulas/hits").iterdir():
        formula.write_text(formula.read_text().replace("4 * STR", "5 * STR"))
    check = peak_mib([BINARY, "-C", head, "check", "--base", base, "--fail-on", "never"])
    accept = peak_mib([BINARY, "-C", head, "accept"], runs=1)
    peaks = {"`check --base`": check, "`accept`": accept}
    return [Row(f"peak memory of {name} on 100,000 readings", peak, "the goal", 150, 1, "MiB") for name, peak in peaks.items()]


def against_icepool(peer: Command) -> Iterator[Row]:
    for case, (what, steps, condition, inputs) in CHANCES.items():
        formula = f"{steps} y = floor(chance({condition}) * 10^12)"
        calc, icepool = [BINARY, "calc", "-j", 1, "-e", formula, *inputs, "--format", "json"], [*peer, "icepool", case]
        agree([result["outputs"]["y"] for result in json.loads(output(calc))["results"]], icepool)
        ours, theirs = medians(calc, icepool)
        yield Row(f"`calc`: {what}", ours, "icepool", theirs, 0.1)


def with_a_roll() -> Iterator[Row]:
    """The same hits, once as they are and once scaled by a roll."""
    rng, lines = random.Random(2), hits(1_000_000)
    parts = (line.rsplit(",", 1) for line in lines)
    (WORK / "1m.csv").write_text(HEADER + "".join(lines))
    (WORK / "rolled.csv").write_text(HEADER + "".join(f"{row},{int(hit) * rng.randint(85, 100) // 100}\n" for row, hit in parts))
    plain = FORMULA.format(12, 17, 75, BY_SKILL)
    check = [BINARY, "-C", project("one", 1), "check", "-s", "hits", "--fail-on", "never"]
    rolled = {
        draw: plain.replace("damage =", "hit =") + f"damage = floor(hit * {draw}(85..100) / 100)" for draw in ("any", "random")
    }
    none, *times = medians(
        [*check, WORK / "1m.csv", "-e", plain], *([*check, WORK / "rolled.csv", "-e", formula] for formula in rolled.values())
    )
    for draw, seconds in zip(rolled, times, strict=True):
        yield Row(f"`check`: 1,000,000 rows with `{draw}(85..100)`", seconds, "no roll", none, 5)


def monsters() -> Row:
    """Four readings each, with three hidden stats and a hidden level: 16,384 combinations."""
    rng, lines = random.Random(3), ["monster,boosts,cp,hp\n"]
    for monster in range(1000):
        attack, defense, stamina = (base + rng.randint(0, 15) for base in (118, 118, 90))
        start = rng.randint(0, 3)
        for boosts, m in enumerate(MULTIPLIERS[start : start + 4]):
            lines.append(f"m{monster},{boosts},{int(attack * (defense * stamina) ** 0.5 * m * m / 10)},{int(stamina * m)}\n")
    (WORK / "monsters.csv").write_text("".join(lines))
    (seconds,) = medians([BINARY, "check", WORK / "monsters.csv", "-e", MONSTER, "--fail-on", "lenient"])
    return Row("`check`: the unknowns of 1,000 monsters", seconds, "the goal", 5, 1)


def on_a_log() -> Iterator[Row]:
    """A made-up log of 1,000,000 lines, in which seven lines in ten are hits."""
    rng, lines = random.Random(4), []
    players, enemies = ["Aria", "Old Tom", "Sir Bors II", "xXsniperXx"], ["Rat", "Snow Owl", "the Eye of Doom", "Cave Troll"]
    for line in range(1_000_000):
        player, enemy, kind = rng.choice(players), rng.choice(enemies), rng.random()
        if kind < 0.7:
            text = f"{player} hits {enemy} for {rng.randint(600, 2000):,} damage.{' Critical!' if rng.random() < 0.2 else ''}"
        elif kind < 0.9:
            text = f"{player} heals {rng.choice(players)} by {rng.randint(10, 99)} health."
        else:
            text = f"{player} says: {' '.join(rng.choices(['lol', 'buy', 'sell', '5', 'gold', 'now', 'boss'], k=5))}"
        lines.append(f"[{line // 3600 % 24:02}:{line // 60 % 60:02}:{line % 60:02}] {text}\n")
    log = WORK / "1m.log"
    log.write_text("".join(lines))
    inspect = [BINARY, "inspect", log, "--format", "json"]
    commonest = json.loads(output(inspect))["lines"][0]
    regex = r"\[.*?\] (?<actor>.+?) hits (?<target>.+?) for (?<damage>[\d,]+) damage\.(?<crit> Critical!)?"
    checks: list[Command] = []
    for key, pattern in (("lines", commonest["template"]), ("patterns", regex)):
        folder = WORK / key
        folder.mkdir(exist_ok=True)
        (folder / "validate.toml").write_text(LOG_CONFIG.format(key, pattern))
        options = ["-s", "log", "-e", "damage = if crit then 2 else 1", "--decimal", ".", "--fail-on", "never"]
        checks.append([BINARY, "-C", folder, "check", log, *options])
        if json.loads(output([*checks[-1], "--format", "json", "--limit", 0]))["suites"][0]["readings"] != commonest["count"]:
            sys.exit(f"`{key}` does not read the lines that `inspect` counts")
    inspecting, with_template, with_regex = medians(inspect, *checks)
    yield Row("`inspect`: a log of 1,000,000 lines", inspecting, "the goal", 2, 1)
    yield Row("`check`: that log, with a template", with_template, "a regular expression", with_regex, 1.5)


def main() -> None:
    prepare()
    one, five, lines = project("one", 1), project("five", 5), hits(100_000)
    peer = [PYTHON, ROOT / "benches" / "peers.py"]
    print("| work | theorycheck | compared with | ratio | target |\n| --- | ---: | --- | ---: | ---: |")
    print(monsters())
    for row in [*against_icepool(peer), *with_a_roll()]:
        print(row)
    if sys.argv[1:] == ["odds"]:
        return
    print(*on_a_log(), sep="\n")

    fit = [BINARY, "-C", one, "fit", "-s", "hits", "-j", 1, WORK / "200.csv", "-e"]
    fits = [[*fit, FORMULA.format(0, 0, 0, bonus)] for bonus in (BY_SKILL, ENTANGLED)]
    numpy = [*peer, "numpy", WORK / "200.csv"]
    for command in fits:
        agree([json.loads(output([*command, "--format", "json"]))["after"]["exact"]], numpy)
    plain, entangled, theirs = medians(*fits, numpy)
    print(Row("`fit`: three separate constants", plain, "NumPy", theirs, 0.05))
    print(Row("`fit`: three constants that every reading uses", entangled, "NumPy", theirs, None))

    bundled, node = medians([BINARY, "-C", ROOT], ["node", "-e", "0"])
    print(Row("`check`: all the bundled suites", bundled, "just starting Node", node, 0.5))

    many, single = project("many", 3, [lines[at : at + 50] for at in range(0, len(lines), 50)]), project("single", 3, [lines])
    read = ["sh", "-c", f"find '{many}' -type f -exec cat {{}} + > /dev/null"]
    spread, whole, reading = medians([BINARY, "-C", many], [BINARY, "-C", single], read)
    print(Row("`check`: 100,000 readings in 2,000 files", spread, "an allowance", 2 * whole + reading, 1))

    def check(folder: Path, file: str = "5m.csv", threads: int = 2) -> Command:
        return [BINARY, "-C", folder, "check", WORK / file, "--fail-on", "never", "-j", threads]

    counts = json.loads(output([*check(one), "--format", "json", "--limit", 0]))["results"][0]["counts"]
    engines = [[*peer, name, WORK / "5m.csv"] for name in ("polars", "duckdb")]
    for engine in engines:
        agree([counts["exact"], counts["lenient"], counts["failed"]], engine)
    ours, polars, duckdb, serial, several, long = medians(
        check(one), *engines, check(one, threads=1), check(five), check(one, "50m.csv")
    )
    print(Row("`check`: 5,000,000 rows", ours, "Polars", polars, 0.75))
    print(Row("`check`: 5,000,000 rows", ours, "DuckDB", duckdb, 0.55))
    print(Row("`check`: 5,000,000 rows", ours, "one thread", serial, 0.667))
    print(Row("`check`: 5,000,000 rows under five versions", several, "one version", ours, 2))
    print(Row("`check`: 50,000,000 rows", long, "5,000,000 rows", ours, 11))
    long_peak = peak_mib(check(one, "50m.csv"))
    print(Row("peak memory of `check` on 50,000,000 rows", long_peak, "5,000,000 rows", peak_mib(check(one)), 1.1, "MiB"))
    print(*gate_memory(lines), sep="\n")


if __name__ == "__main__":
    main()
