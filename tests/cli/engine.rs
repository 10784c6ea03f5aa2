//! The column engine against a plain evaluator that shares none of its code.

use crate::helpers::*;
use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

pub const MODELS: [&str; 3] = ["exact", "f64", "f32"];
pub const OUTPUTS: usize = 24;
const ROUNDINGS: [&str; 8] =
    ["floor", "ceil", "trunc", "away", "round", "round_half_down", "round_half_even", "round_half_away"];
const SMALL: [&str; 12] = ["0", "1", "2", "3", "7", "10", "100", "0.5", "1.15", "2.5", "0.1", "255"];
const LARGE: [&str; 6] = [
    "9223372036854775807",
    "9223372036854775808",
    "4611686018427387904",
    "562949953421311",
    "3037000500",
    "16777217",
];

/// As a reading spells each, and its rate in the table if it has a row.
const RANKS: [(&str, Option<&str>); 5] = [
    ("A", Some("1.5")),
    ("A-", Some("0.1")),
    ("fire ball", Some("3")),
    ("FIRE_BALL", Some("3")),
    ("Z", None),
];
const TABLE: &str = "rank,rate\nA,1.5\nA-,0.1\nFire-Ball,3\n";
const PRELUDE: &str = "table rates = \"rates.csv\" by rank\nparam k = 2.5 in 0..5 step 0.5\nhit = a * b + a\ndecay(so_far, item) = floor(so_far * 0.9) + item
table chart = \"chart.csv\" by attacker\ntable curve = \"curve.csv\" by x
soak(state, item) = { shield = max(0, state.shield - item), lost = state.lost + state.shield }";
const GRID: &str = "attacker,A,A-,Fire-Ball\nA,1.5,7,7\nA-,7,0.1,7\nFire-Ball,7,7,3\n";
const CURVE: [[&str; 2]; 3] = [["0", "10"], ["2.5", "0.1"], ["100", "255"]];
/// A list has at most three items, and so one `any` draws at most three times.
const MOST_DRAWS: u32 = 3;

pub enum Tree {
    Literal(String),
    Input(usize),
    Binary(&'static str, Box<Tree>, Box<Tree>),
    Round(&'static str, Box<Tree>),
    Power(Box<Tree>, i32),
    If(&'static str, Box<[Tree; 4]>),
    /// The sum of `item * k` over the list's items above the limit.
    Sum(Box<[Tree; 2]>),
    /// `floor(so_far * 0.9) + item` over the list.
    Fold(Box<Tree>),
    /// `any` of two literals.
    Draw([String; 2]),
    /// The table's rate for the reading's rank.
    Rate,
    Param,
    /// A `match` on the reading's rank, with no arm for some ranks.
    ByRank(Box<[Tree; 2]>),
    /// A `match` on the first, with a range, a list of values and a default.
    ByNumber(Box<[Tree; 4]>),
    /// The step `hit = a * b + a`, with `a` replaced.
    Hit(Box<Tree>),
    /// On both operands as `i16`; a shift is by 3.
    Bits(&'static str, Box<[Tree; 2]>),
    Byte(Box<Tree>),
    /// Of the list as it is, sorted or reversed.
    Item(&'static str, usize),
    /// The sum of `x * y` over every pair of items.
    Pairs,
    /// A fold over a record of two fields.
    Soak(Box<Tree>),
    /// The grid's cell for the reading's rank against itself.
    Grid,
    Bracket(Box<Tree>),
    Interpolate(Box<Tree>),
}

fn literal(random: &mut Rng, has_large: bool) -> String {
    (*if has_large && random.u8(..4) == 0 { random.choice(&LARGE) } else { random.choice(&SMALL) }.unwrap())
        .to_owned()
}

/// `may_draw` allows one `any`.
fn tree(random: &mut Rng, depth: u32, has_large: bool, may_draw: &mut bool) -> Tree {
    if depth == 1 && random.bool() && std::mem::take(may_draw) {
        return Tree::Draw([(); 2].map(|()| literal(random, has_large)));
    }
    let kind = if depth == 0 {
        random.choice([0, 0, 0, 1, 1, 1, 2, 2, 2, 14, 15, 19, 20, 21]).unwrap()
    } else {
        random.u8(1..27)
    };
    let (operator, rounding) = (
        random.choice(["+", "-", "*", "/", "//", "%", "min", "max"]).unwrap(),
        random.choice(ROUNDINGS).unwrap(),
    );
    let (relation, power, input, text) = (
        random.choice(["<", "<=", "=="]).unwrap(),
        random.i32(-2..4),
        random.usize(..3),
        literal(random, has_large),
    );
    let bits = random.choice(["xor", "bit_and", "bit_or", "shift_left", "shift_right"]).unwrap();
    let mut child = || tree(random, depth - 1, has_large, may_draw);
    match kind {
        0 => Tree::Literal(text),
        1 | 2 => Tree::Input(input),
        3..8 => Tree::Binary(operator, child().into(), child().into()),
        8 | 9 => Tree::Round(rounding, child().into()),
        10 => Tree::Power(child().into(), power),
        11 => Tree::If(relation, [(); 4].map(|()| child()).into()),
        12 => Tree::Sum([(); 2].map(|()| child()).into()),
        13 => Tree::Fold(child().into()),
        14 => Tree::Rate,
        15 => Tree::Param,
        16 => Tree::ByRank([(); 2].map(|()| child()).into()),
        17 => Tree::ByNumber([(); 4].map(|()| child()).into()),
        18 => Tree::Hit(child().into()),
        19 => Tree::Item(["", "sort", "reverse"][input], 1 + power.unsigned_abs() as usize % 2),
        20 => Tree::Pairs,
        21 => Tree::Grid,
        22 => Tree::Bits(
            bits,
            [child(), if bits.starts_with("shift") { Tree::Literal("3".into()) } else { child() }].into(),
        ),
        23 => Tree::Byte(child().into()),
        24 => Tree::Soak(child().into()),
        25 => Tree::Bracket(child().into()),
        _ => Tree::Interpolate(child().into()),
    }
}

impl std::fmt::Display for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "{text}"),
            Self::Input(index) => write!(f, "{}", ["a", "b", "c"][*index]),
            Self::Binary(name @ ("min" | "max"), a, b) => write!(f, "{name}({a}, {b})"),
            Self::Binary(operator, a, b) => write!(f, "({a} {operator} {b})"),
            Self::Round(name, a) => write!(f, "{name}({a})"),
            Self::Power(a, power) => write!(f, "({a} ^ {power})"),
            Self::If(relation, parts) => {
                write!(f, "(if {} {relation} {} then {} else {})", parts[0], parts[1], parts[2], parts[3])
            }
            Self::Sum(parts) => write!(f, "sum(item * {} for item in list if item > {})", parts[0], parts[1]),
            Self::Fold(start) => write!(f, "fold({start}, decay, list)"),
            Self::Draw([a, b]) => write!(f, "any([{a}, {b}])"),
            Self::Rate => write!(f, "rates[rank].rate"),
            Self::Param => write!(f, "k"),
            Self::ByRank(arms) => {
                write!(f, "(match rank {{ \"A-\" => {}; \"a\", \"Fire Ball\" => {} }})", arms[0], arms[1])
            }
            Self::ByNumber(parts) => write!(
                f,
                "(match {} {{ 0..3 => {}; 0.5, 7 => {}; _ => {} }})",
                parts[0], parts[1], parts[2], parts[3]
            ),
            Self::Hit(a) => write!(f, "hit(a = {a})"),
            Self::Bits(name, parts) => write!(f, "{name}(i16({}), i16({}))", parts[0], parts[1]),
            Self::Byte(a) => write!(f, "i8({a})"),
            Self::Item(order, position) => write!(f, "{order}(list)[{position}]"),
            Self::Pairs => write!(f, "sum(p * q for p in list for q in list)"),
            Self::Soak(shield) => write!(f, "fold({{ shield = abs({shield}), lost = 0 }}, soak, list).lost"),
            Self::Grid => write!(f, "chart[rank][rank]"),
            Self::Bracket(a) => write!(f, "bracket(curve, {a}).y"),
            Self::Interpolate(a) => write!(f, "interpolate(curve.y, {a})"),
        }
    }
}

fn parse(text: &str) -> BigRational {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    text.parse().unwrap_or_else(|_| {
        BigRational::new(
            format!("{whole}{fraction}").parse().unwrap(),
            BigInt::from(10).pow(fraction.len() as u32),
        )
    })
}

/// Every value is a fraction, and a float model rounds it after each operation. None is an error.
struct Reference<'a> {
    model: &'a str,
    row: &'a Row,
    /// A bit for each draw to come.
    tape: Cell<u32>,
}

pub struct Row {
    pub inputs: [String; 3],
    pub list: Vec<String>,
    pub rank: &'static str,
}

impl Reference<'_> {
    fn narrow(&self, value: BigRational) -> Option<BigRational> {
        let digits = match self.model {
            "exact" => {
                return Some(value).filter(|value| value.numer().bits().max(value.denom().bits()) <= 4096);
            }
            "f64" => return BigRational::from_float(value.to_f64()?),
            _ => 24,
        };
        let two = |power: i32| BigRational::from_integer(2.into()).pow(power);
        let guess = value.numer().bits() as i32 - value.denom().bits() as i32;
        let unit = two((guess + i32::from(value.abs() >= two(guess)) - digits).max(-149));
        Some(round("round_half_even", &(value / &unit)) * unit).filter(|single| single.abs() < two(128))
    }

    fn number(&self, text: &str) -> Option<BigRational> {
        self.narrow(parse(text))
    }

    fn binary(&self, operator: &str, a: BigRational, b: BigRational) -> Option<BigRational> {
        self.narrow(match operator {
            "/" | "//" | "%" if b.is_zero() => return None,
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "//" => self.narrow(a / b)?.floor(),
            "%" => &a - (&a / &b).floor() * b,
            "min" => a.min(b),
            _ => a.max(b),
        })
    }

    fn interpolated(&self, x: BigRational) -> Option<BigRational> {
        let (rows, x) =
            (CURVE.map(|row| row.map(|text| self.number(text).unwrap())), x.clamp(parse("0"), parse("100")));
        let below = rows.iter().rposition(|[key, _]| *key <= x)?;
        let [x0, y0] = rows[below].clone();
        if x == x0 {
            return Some(y0);
        }
        let [x1, y1] = rows[below + 1].clone();
        let rise = self.binary("*", self.binary("-", y1, y0.clone())?, self.binary("-", x, x0.clone())?)?;
        self.binary("+", y0, self.binary("/", rise, self.binary("-", x1, x0)?)?)
    }

    fn eval(&self, tree: &Tree) -> Option<BigRational> {
        let mut items = self.row.list.iter().map(|item| self.number(item).unwrap());
        match tree {
            Tree::Literal(text) => self.number(text),
            Tree::Draw(choices) => {
                self.number(&choices[self.tape.replace(self.tape.get() >> 1) as usize & 1])
            }
            Tree::Rate | Tree::Grid => self.number(RANKS.iter().find(|(rank, _)| *rank == self.row.rank)?.1?),
            Tree::Param => self.number("2.5"),
            Tree::Bits(name, parts) => {
                let (a, b) = (wrapped(&self.eval(&parts[0])?, 16), wrapped(&self.eval(&parts[1])?, 16));
                Some(BigRational::from_integer(
                    match *name {
                        "xor" => a ^ b,
                        "bit_and" => a & b,
                        "bit_or" => a | b,
                        "shift_left" => a << b,
                        _ => a >> b,
                    }
                    .into(),
                ))
            }
            Tree::Byte(a) => Some(BigRational::from_integer(wrapped(&self.eval(a)?, 8).into())),
            Tree::Item(order, position) => {
                let mut items: Vec<_> = items.collect();
                match *order {
                    "sort" => items.sort(),
                    "reverse" => items.reverse(),
                    _ => {}
                }
                items.get(position - 1).cloned()
            }
            Tree::Pairs => items
                .clone()
                .flat_map(|p| items.clone().map(move |q| (p.clone(), q)))
                .try_fold(BigRational::zero(), |sum, (p, q)| self.binary("+", sum, self.binary("*", p, q)?)),
            Tree::Soak(shield) => {
                let (mut shield, mut lost) =
                    (self.eval(shield).map(|own| own.abs()), Some(BigRational::zero()));
                for item in items {
                    lost = self.binary("+", lost?, shield.clone()?);
                    shield = self.binary("-", shield?, item).map(|left| left.max(BigRational::zero()));
                }
                lost
            }
            Tree::Bracket(a) => {
                let x = self.eval(a)?;
                self.number(CURVE.iter().rfind(|[key, _]| parse(key) <= x)?[1])
            }
            Tree::Interpolate(a) => self.interpolated(self.eval(a)?),
            Tree::ByRank(_) if self.row.rank == "Z" => None,
            Tree::ByRank(arms) => self.eval(&arms[usize::from(self.row.rank != "A-")]),
            Tree::ByNumber(parts) => {
                let subject = self.eval(&parts[0])?;
                let is_among = |texts: &[&str]| texts.iter().any(|text| parse(text) == subject);
                self.eval(
                    &parts[if is_among(&["0", "1", "2", "3"]) {
                        1
                    } else if is_among(&["0.5", "7"]) {
                        2
                    } else {
                        3
                    }],
                )
            }
            Tree::Hit(a) => {
                let a = self.eval(a)?;
                self.binary("+", self.binary("*", a.clone(), self.number(&self.row.inputs[1])?)?, a)
            }
            Tree::Input(index) => self.number(&self.row.inputs[*index]),
            Tree::Binary(operator, a, b) => self.binary(operator, self.eval(a)?, self.eval(b)?),
            Tree::Round(name, a) => Some(round(name, &self.eval(a)?)),
            Tree::Power(a, power) => {
                self.narrow(self.eval(a).filter(|base| !base.is_zero() || *power >= 0)?.pow(*power))
            }
            Tree::If(relation, parts) => {
                let order = self.eval(&parts[0])?.cmp(&self.eval(&parts[1])?);
                let holds =
                    (order.is_lt() && relation.contains('<')) || (order.is_eq() && relation.contains('='));
                self.eval(&parts[if holds { 2 } else { 3 }])
            }
            Tree::Sum(parts) => {
                items.try_fold(BigRational::zero(), |sum, item| match item > self.eval(&parts[1])? {
                    true => self.binary("+", sum, self.binary("*", item, self.eval(&parts[0])?)?),
                    false => Some(sum),
                })
            }
            Tree::Fold(start) => items.try_fold(self.eval(start)?, |so_far, item| {
                self.binary("+", self.binary("*", so_far, self.number("0.9")?)?.floor(), item)
            }),
        }
    }
}

/// As a signed integer of this many bits.
fn wrapped(value: &BigRational, bits: u32) -> i64 {
    let low = (value.to_integer() % BigInt::from(1 << bits)).to_i64().unwrap();
    low << (64 - bits) >> (64 - bits)
}

fn round(name: &str, value: &BigRational) -> BigRational {
    let (half, sign) = (BigRational::new(1.into(), 2.into()), value.signum());
    let (up, down) = ((value + &half).floor(), (value - &half).ceil());
    match name {
        "floor" => value.floor(),
        "ceil" => value.ceil(),
        "trunc" => value.trunc(),
        "away" => value.abs().ceil() * sign,
        "round" => up,
        "round_half_down" => down,
        "round_half_even" => {
            if up.numer().bit(0) {
                down
            } else {
                up
            }
        }
        _ => (value.abs() + half).floor() * sign,
    }
}

#[derive(Deserialize)]
pub struct Predicted {
    pub predicted: Box<RawValue>,
    fraction: Option<String>,
    pub outcomes: Option<usize>,
}

pub struct Trial {
    pub folder: Folder,
    pub trees: Vec<Tree>,
    pub rows: Vec<Row>,
    /// By row, then output's name.
    pub predicted: Vec<HashMap<String, Predicted>>,
}

/// Random formulas and readings, and what the engine makes of them. Seeds differ in whether there are
/// fractions, huge values and draws, since each takes the engine down another path.
pub fn trial(seed: u64, model: &str) -> Trial {
    let (mut random, has_large, has_fractions) =
        (Rng::with_seed(seed), seed.is_multiple_of(3), seed.is_multiple_of(2));
    let trees: Vec<Tree> = (0..OUTPUTS as u32)
        .map(|index| {
            tree(&mut random, 1 + index % 4, has_large, &mut (seed % 4 == 1 && [1, 5, 9].contains(&index)))
        })
        .collect();
    let input = |random: &mut Rng| {
        let size = if has_fractions || has_large {
            literal(random, has_large)
        } else {
            random.u16(..300).to_string()
        };
        if random.u8(..3) == 0 && size != "0" { format!("-{size}") } else { size }
    };
    let rows: Vec<Row> = (0..30)
        .map(|_| Row {
            inputs: [(); 3].map(|()| input(&mut random)),
            list: (0..random.u8(..4)).map(|_| input(&mut random)).collect(),
            rank: random.choice(RANKS).unwrap().0,
        })
        .collect();
    let steps: String =
        trees.iter().enumerate().map(|(index, tree)| format!("y{index} = {tree}\n")).collect();
    let header: String = (0..OUTPUTS).map(|index| format!(",y{index}")).collect();
    let lines: String = rows
        .iter()
        .map(|row| {
            format!("{},{},{}{}\n", row.inputs.join(","), row.rank, row.list.join("; "), ",0".repeat(OUTPUTS))
        })
        .collect();
    let formula = format!("numbers {model}\n{PRELUDE}\n{steps}");
    let folder = Folder::with(&[
        ("f.formula", &formula),
        ("rates.csv", TABLE),
        ("chart.csv", GRID),
        ("curve.csv", &format!("x,y\n{}\n", CURVE.map(|row| row.join(",")).join("\n"))),
        ("a.csv", &format!("a,b,c,rank,list{header}\n{lines}")),
    ]);

    #[derive(Deserialize)]
    struct Level<T> {
        #[serde(alias = "results", alias = "readings", alias = "outputs")]
        inner: T,
    }
    let run = folder.run("a.csv -f f.formula --all --format json --fail-on never").exits(0);
    let mut report: Level<Vec<Level<Vec<Level<_>>>>> = serde_json::from_str(&run.out).unwrap();
    Trial {
        folder,
        trees,
        rows,
        predicted: report.inner.remove(0).inner.into_iter().map(|reading| reading.inner).collect(),
    }
}

fn agrees_in(model: &str) {
    let (mut answered, mut all, mut drawn) = (0, 0, 0);
    for seed in 0..18 {
        let trial = trial(seed, model);
        assert_eq!(trial.predicted.len(), trial.rows.len());
        for (row, predicted) in trial.rows.iter().zip(&trial.predicted) {
            let reference = |tape| Reference { model, row, tape: Cell::new(tape) };
            for (index, tree) in trial.trees.iter().enumerate() {
                let tapes = if tree.to_string().contains("any(") { 1 << MOST_DRAWS } else { 1 };
                let possible: BTreeSet<_> = (0..tapes).map(|tape| reference(tape).eval(tree)).collect();
                let own = &predicted[&format!("y{index}")];
                let text = Some(own.fraction.as_deref().unwrap_or(own.predicted.get()))
                    .filter(|text| *text != "null");
                let ours = text.and_then(|text| reference(0).number(text));
                let context = format!("seed {seed}: {tree} at {:?} {:?} {}", row.inputs, row.list, row.rank);
                assert!(possible.contains(&ours), "{context}: {ours:?} is not among {possible:?}");
                if ours.is_some() {
                    assert_eq!(own.outcomes.unwrap_or(1), possible.iter().flatten().count(), "{context}");
                }
                answered += usize::from(ours.is_some());
                drawn += usize::from(possible.len() > 1);
                all += 1;
            }
        }
    }
    assert!(2 * answered > all && drawn > 50, "{answered} of {all} had an answer, and {drawn} several");
}

#[test]
fn exact_numbers_agree() {
    agrees_in("exact");
}

#[test]
fn doubles_agree() {
    agrees_in("f64");
}

#[test]
fn singles_agree() {
    agrees_in("f32");
}
