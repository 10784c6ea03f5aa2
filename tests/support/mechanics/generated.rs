//! Random mechanics of each kind, composed from the parts that games are made of, and tables that have no formula.

use super::{Mechanic, parse};
use fastrand::Rng;

pub const KINDS: [&str; 7] = ["chain", "cases", "names", "curve", "dice", "by hand", "decimals"];

const MULTIPLIERS: [f64; 10] = [0.5, 0.75, 0.8, 1.1, 1.15, 1.2, 1.25, 1.3, 1.5, 2.0];
const DIVISORS: [i32; 8] = [2, 3, 4, 5, 8, 10, 16, 20];
const ROUND_NUMBERS: [i32; 8] = [50, 100, 100, 128, 150, 200, 256, 400];
const GROWTHS: [f64; 9] = [1.04, 1.05, 1.07, 1.08, 1.1, 1.12, 1.15, 1.2, 1.25];

pub fn mechanic(kind: &str, seed: u64) -> Mechanic {
    let index = KINDS.iter().position(|other| *other == kind).unwrap() as u64;
    let mut maker =
        Maker { random: Rng::with_seed(seed * 100 + index), declarations: Vec::new(), steps: Vec::new() };
    let (readings, result) = match kind {
        "chain" => (400, maker.chain()),
        "cases" => (400, maker.cases()),
        "names" => (600, maker.names()),
        "curve" => (0, maker.curve()),
        "dice" => (2000, maker.dice()),
        "by hand" => (45, maker.by_hand()),
        _ => (400, maker.decimals()),
    };
    let toml = format!(
        "[{}-{seed}]\nkind = '{kind}'\nreadings = {readings}\n{}truth = '''\n{}out = {result}\n'''\n",
        kind.replace(' ', "-"),
        maker.declarations.concat(),
        maker.steps.concat()
    );
    parse(&toml).remove(0)
}

/// A set with a value for each level, as a designer might type it: a trend, with each value nudged at random.
pub fn table_with_no_formula(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let scale = f64::from(random.i32(3..60));
    let power = random.choice([1.0, 1.0, 1.5, 2.0]).unwrap();
    let growth = random.choice([1.0, 1.0, 1.03, 1.08]).unwrap();
    let share = random.choice([0.0, 0.0, 0.02, 0.05]).unwrap();
    let steps = random.i32(1..=4);
    let mut set = String::from("level,out\n");
    for level in 1..=random.i32(20..=100) {
        let trend = 20.0 + scale * f64::from(level).powf(power) * f64::powi(growth, level);
        let nudge = trend * share * (2.0 * random.f64() - 1.0) + f64::from(random.i32(-steps..=steps));
        set += &format!("{level},{}\n", (trend + nudge).round());
    }
    set
}

struct Maker {
    random: Rng,
    /// The lines of TOML for the inputs and the tables.
    declarations: Vec<String>,
    steps: Vec<String>,
}

impl Maker {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn whole(&mut self, low: i32, high: i32) -> i32 {
        self.random.i32(low..=high)
    }

    fn rounding(&mut self) -> &'static str {
        self.pick(&["floor", "floor", "floor", "floor", "round", "ceil"])
    }

    fn input(&mut self, stem: &str, values: &str) -> String {
        let name = format!("{stem}{}", self.declarations.len() + 1);
        self.declarations.push(format!("inputs.{name} = {values}\n"));
        name
    }

    fn range(&mut self, stem: &str, low: i32, high: i32) -> String {
        self.input(stem, &format!("{{ min = {low}, max = {high} }}"))
    }

    fn stat(&mut self) -> String {
        let (low, high) = self.pick(&[(10, 99), (20, 150), (20, 400), (50, 600)]);
        self.range("stat", low, high)
    }

    fn flag(&mut self) -> String {
        let values = self.pick(&["[false, true]", "[false, false, false, true]"]);
        self.input("flag", values)
    }

    /// Returns the input, and its values.
    fn choice(&mut self, stem: &str, count: i32) -> (String, Vec<String>) {
        let values: Vec<String> = (1..=count).map(|value| format!("{stem}{value:02}")).collect();
        (self.input(stem, &format!("{values:?}")), values)
    }

    fn step(&mut self, value: &str) -> String {
        let name = format!("step{}", self.steps.len() + 1);
        self.steps.push(format!("{name} = {value}\n"));
        name
    }

    /// A formula of one line in `x`, and perhaps in what `another` gives.
    fn line(&mut self, x: &str, another: &mut dyn FnMut(&mut Self) -> String) -> String {
        let (times, plus) = (self.whole(2, 12), self.whole(2, 80));
        let (divisor, round) = (self.pick(&DIVISORS), self.pick(&ROUND_NUMBERS));
        match self.whole(0, 7) {
            0 => format!("{times} * {x} + {plus}"),
            1 => format!("{times} * {x} // {divisor} + {plus}"),
            2 => format!("{times} * {x} + {} - {} // {divisor}", plus + 300, another(self)),
            3 => format!("{x} * {} // {round} + {plus}", another(self)),
            4 => format!("{times} * {x} * {round} // ({round} + {})", another(self)),
            5 => format!("({x} // {divisor} + {times}) * {}", another(self)),
            6 => format!("{x} * ({round} + {}) // {round}", another(self)),
            _ => format!("({x} + {}) // 2 * {times}", another(self)),
        }
    }

    fn base(&mut self) -> String {
        let x = self.stat();
        let line = self.line(&x, &mut Self::stat);
        self.step(&line)
    }

    /// One more rounded step after `value`.
    fn stage(&mut self, value: &str) -> String {
        let (rounding, multiplier) = (self.rounding(), self.pick(&MULTIPLIERS));
        let stage = match self.whole(0, 8) {
            0..=2 => format!("{rounding}({value} * (if {} then {multiplier} else 1))", self.flag()),
            3 => format!("{value} + (if {} then {} else 0)", self.flag(), self.whole(3, 60)),
            4 => {
                let (choice, values) = self.choice("stance", 3);
                let other = self.pick(&[0.9, 1.05, 1.4]);
                format!(
                    "{rounding}({value} * (if {choice} == {:?} then {multiplier} else if {choice} == {:?} then {other} else 1))",
                    values[1], values[2]
                )
            }
            5 => format!("{value} * (100 + {}) // 100", self.range("bonus", 0, 120)),
            6 => format!("{value} * (100 - {}) // 100", self.range("resist", 0, 70)),
            7 => format!(
                "{value} * (100 + {} // {}) // 100",
                self.range("rating", 0, 900),
                self.pick(&DIVISORS)
            ),
            _ => format!("{value} + {}", self.range("flat", 0, 60)),
        };
        self.step(&stage)
    }

    fn stages(&mut self, mut value: String, fewest: i32, most: i32) -> String {
        for _ in 0..self.whole(fewest, most) {
            value = self.stage(&value);
        }
        value
    }

    fn chain(&mut self) -> String {
        let base = self.base();
        self.stages(base, 2, 5)
    }

    fn cases(&mut self) -> String {
        let count = self.whole(3, 5);
        let (choice, values) = self.choice("skill", count);
        let stats: Vec<String> = (0..4).map(|_| self.stat()).collect();
        let mut cases = String::new();
        for (index, value) in values.iter().enumerate() {
            let first = self.random.usize(..stats.len());
            let second = (first + self.random.usize(1..stats.len())) % stats.len();
            let line = self.line(&stats[first], &mut |_| stats[second].clone());
            cases += &if index + 1 < values.len() {
                format!("if {choice} == {value:?} then {line} else ")
            } else {
                line
            };
        }
        let base = self.step(&cases);
        self.stages(base, 0, 1)
    }

    fn table(&mut self, keys: &[String], mut value: impl FnMut(&mut Self) -> i32) {
        let cells: Vec<String> = keys.iter().map(|key| format!("{key:?} = {}", value(self))).collect();
        self.declarations.push(format!("tables.hidden = {{ {} }}\n", cells.join(", ")));
    }

    fn names(&mut self) -> String {
        if self.whole(0, 4) == 0 {
            let count = self.whole(3, 6);
            let ((mine, rows), (theirs, columns)) =
                (self.choice("mine", count), self.choice("theirs", count));
            let keys: Vec<String> = rows
                .iter()
                .flat_map(|row| columns.iter().map(move |column| format!("{row}, {column}")))
                .collect();
            self.table(&keys, |maker| maker.pick(&[50, 75, 100, 100, 150, 200]));
            return format!("{} * hidden[{mine}, {theirs}].value // 100", self.base());
        }
        let count = self.whole(12, 45);
        let (name, keys) = self.choice("name", count);
        let highest = self.pick(&[60, 150, 250]);
        self.table(&keys, |maker| maker.whole(5, highest));
        let hidden = format!("hidden[{name}].value");
        let (attack, round) = (self.range("attack", 100, 900), self.pick(&ROUND_NUMBERS));
        let line = match self.whole(0, 4) {
            0 => format!("{attack} * {round} // ({round} + {hidden})"),
            1 => format!(
                "{hidden} * {attack} // ({} * {}) + {}",
                self.whole(1, 3),
                self.stat(),
                self.whole(0, 5)
            ),
            2 => format!("{} * {attack} // {} + 200 - {hidden}", self.whole(3, 9), self.pick(&DIVISORS[..4])),
            3 => format!("({attack} + {hidden}) * (100 + {}) // 100", self.range("bonus", 0, 120)),
            _ => format!("({} * {attack} + {}) * {hidden} // 100", self.whole(1, 4), self.whole(0, 40)),
        };
        let base = self.step(&line);
        self.stages(base, 0, 1)
    }

    /// Rising levels, at least ten apart, at which a new band starts.
    fn band_starts(&mut self, last_level: i32) -> Vec<i32> {
        let count = self.whole(2, 3);
        let width = last_level / (count + 1);
        (1..=count).map(|band| band * width + self.whole(5 - width / 2, width / 2 - 5)).collect()
    }

    fn bands(&mut self, level: &str, last_level: i32, rule: impl Fn(&mut Self) -> String) -> String {
        let starts = self.band_starts(last_level);
        starts
            .iter()
            .map(|start| format!("if {level} < {start} then {} else ", rule(self)))
            .collect::<String>()
            + &rule(self)
    }

    fn curve(&mut self) -> String {
        let last = self.pick(&[60, 80, 99, 120]);
        let level = self.range("level", 1, last);
        let (start, growth, rounding) = (10 * self.whole(2, 30), self.pick(&GROWTHS[..7]), self.rounding());
        match self.whole(0, 7) {
            0 => self.bands(&level, last, |maker| match maker.whole(0, 2) {
                0 => format!("{} * {level} + {}", maker.whole(2, 40), maker.whole(0, 200)),
                1 => format!(
                    "{} * {level} ^ 2 // {} + {}",
                    maker.whole(1, 9),
                    maker.pick(&DIVISORS[..4]),
                    maker.whole(0, 50)
                ),
                _ => format!(
                    "{level} ^ 2 * ({} + {level}) // {}",
                    maker.whole(5, 40),
                    maker.pick(&[10, 50, 100])
                ),
            }),
            1 => {
                let rate = self.bands(&level, last, |maker| maker.whole(100, 300).to_string());
                format!("{} * {level} * {} // 100", self.whole(2, 9), self.step(&rate))
            }
            2 => format!("sum({rounding}({start} * {growth} ^ l) for l in 1..{level})"),
            3 => format!(
                "sum(l ^ 2 // {} + {} * l for l in 1..{level})",
                self.pick(&DIVISORS[..5]),
                self.whole(2, 30)
            ),
            4 => {
                self.steps.push(format!("grow(value, l) = {rounding}(value * {growth})\n"));
                format!("fold({start}, grow, 1..{level})")
            }
            5 => {
                let (period, bonus) = (self.pick(&[3, 4, 5, 10]), self.whole(3, 50));
                let periodic = match self.whole(0, 1) {
                    0 => format!("(if {level} % {period} == 0 then {bonus} else 0)"),
                    _ => format!("{bonus} * ({level} // {period}) + {level} % 2"),
                };
                format!("{start} + {} * {level} + {periodic}", self.whole(2, 20))
            }
            6 => format!("significant({start} * {growth} ^ {level}, {})", self.whole(2, 3)),
            _ => {
                let mut slope = self.whole(9, 20);
                let mut curve = format!("{start} + {slope} * {level}");
                for cap in self.band_starts(last) {
                    let drop = self.whole(1, slope / 2);
                    slope -= drop;
                    curve += &format!(" - {drop} * max(0, {level} - {cap})");
                }
                curve
            }
        }
    }

    fn dice(&mut self) -> String {
        let attack = self.range("attack", 20, 200);
        let base = match self.whole(0, 2) {
            0 => attack.clone(),
            1 => format!("({} * {attack} + {})", self.whole(2, 5), self.whole(2, 40)),
            _ => format!("({attack} * {} // {})", self.pick(&[3, 5, 7]), self.pick(&[2, 4])),
        };
        let (low, high, out_of) =
            self.pick(&[(90, 110, 100), (85, 100, 100), (95, 105, 100), (80, 120, 100), (217, 255, 255)]);
        let rolled = match self.whole(0, 5) {
            0 => format!(
                "{base}{}",
                format!(" + random(1..{})", self.pick(&[4, 6, 8, 10])).repeat(self.random.usize(2..=3))
            ),
            1 => format!("{base} + random(0..{})", self.whole(3, 15)),
            2 => format!("{base} * random({low}..{high}) // {out_of}"),
            3 => format!("{base} * random({low}..{high}) // {out_of} - {}", self.range("armour", 0, 15)),
            4 => format!(
                "random({}..({attack} // {} + {}))",
                self.whole(0, 1),
                self.pick(&DIVISORS[..4]),
                self.whole(1, 6)
            ),
            _ => format!("{base} + random(0..({attack} // {}))", self.pick(&[4, 8, 10])),
        };
        let is_wide = rolled.starts_with("random");
        let mut hit = self.step(&rolled);
        if !is_wide && self.whole(0, 2) == 0 {
            let (chance, multiplier) = (self.pick(&[0.05, 0.1, 0.2, 0.25]), self.pick(&[1.5, 2.0, 2.0]));
            hit = self.step(&format!("floor({hit} * (if happens({chance}) then {multiplier} else 1))"));
        }
        match self.whole(0, 5) {
            0 if !is_wide => format!("if happens({}) then {hit} else 0", self.pick(&[0.75, 0.8, 0.9, 0.95])),
            1 if !is_wide => format!("if happens({} / 100) then {hit} else 0", self.range("aim", 50, 95)),
            _ => hit,
        }
    }

    fn by_hand(&mut self) -> String {
        let base = self.base();
        self.stages(base, 1, 1)
    }

    fn decimals(&mut self) -> String {
        let (rounding, places) = (self.pick(&["round", "round", "floor"]), self.whole(1, 3));
        let rating = self.range("rating", 0, 3000);
        let (large, small) = (50 * self.whole(8, 60), 5 * self.whole(4, 19));
        let value = match self.whole(0, 4) {
            0 => format!("{small} * {rating} / ({rating} + {large})"),
            1 => format!(
                "{} / (1 + {rating} / {large})",
                self.input("time", "{ min = 1.5, max = 8, step = 0.5 }")
            ),
            2 => format!(
                "{} + {rating} / {small} + {} / {}",
                self.whole(1, 10),
                self.stat(),
                5 * self.whole(4, 19)
            ),
            3 => format!(
                "{} * (1000 + {small} * {rating} // {large}) / 1000",
                self.input("time", "{ min = 1.5, max = 8, step = 0.5 }")
            ),
            _ => format!("{} * sqrt({rating}) / {small}", self.stat()),
        };
        let value = match self.whole(0, 2) {
            0 => format!("({value}) * (1 + {} / 100)", self.range("bonus", 0, 40)),
            _ => value,
        };
        format!("{rounding}({value}, {places})")
    }
}
