//! The engine against a plain evaluator that shares none of its code.

use crate::helpers::random_formulas::{CURVE, RANKS, Row, Tree, trial};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use std::cell::Cell;
use std::collections::BTreeSet;

/// A list has at most three items, and so one `any` draws at most three times.
const MOST_DRAWS: u32 = 3;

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
struct PlainEvaluator<'a> {
    model: &'a str,
    row: &'a Row,
    /// Each draw takes its outcome from the lowest bit, and shifts that bit out.
    tape: Cell<u32>,
}

impl PlainEvaluator<'_> {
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
        let rows = CURVE.map(|row| row.map(|text| self.number(text).unwrap()));
        let x = x.clamp(parse("0"), parse("100"));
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
                let a = wrapped(&self.eval(&parts[0])?, 16);
                let b = wrapped(&self.eval(&parts[1])?, 16);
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
                let mut shield = self.eval(shield).map(|shield| shield.abs());
                let mut lost = Some(BigRational::zero());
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
                let mut sum = BigRational::zero();
                for item in items {
                    if item > self.eval(&parts[1])? {
                        sum = self.binary("+", sum, self.binary("*", item, self.eval(&parts[0])?)?)?;
                    }
                }
                Some(sum)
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
    let half = BigRational::new(1.into(), 2.into());
    let sign = value.signum();
    let up = (value + &half).floor();
    let down = (value - &half).ceil();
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

fn agrees_in(model: &str) {
    let mut answered = 0;
    let mut total = 0;
    let mut drawn = 0;
    for seed in 0..18 {
        let trial = trial(seed, model);
        assert_eq!(trial.predicted.len(), trial.rows.len());
        for (row, predicted) in trial.rows.iter().zip(&trial.predicted) {
            let evaluator = |tape| PlainEvaluator { model, row, tape: Cell::new(tape) };
            for (index, tree) in trial.trees.iter().enumerate() {
                let tapes = if tree.to_string().contains("any(") { 1 << MOST_DRAWS } else { 1 };
                let possible: BTreeSet<_> = (0..tapes).map(|tape| evaluator(tape).eval(tree)).collect();
                let output = &predicted[&format!("y{index}")];
                let text = output.fraction.as_deref().unwrap_or(output.predicted.get());
                let ours = if text == "null" { None } else { evaluator(0).number(text) };
                let context = format!("seed {seed}: {tree} at {:?} {:?} {}", row.inputs, row.list, row.rank);
                assert!(possible.contains(&ours), "{context}: {ours:?} is not among {possible:?}");
                if ours.is_some() {
                    assert_eq!(output.outcomes.unwrap_or(1), possible.iter().flatten().count(), "{context}");
                }
                answered += usize::from(ours.is_some());
                drawn += usize::from(possible.len() > 1);
                total += 1;
            }
        }
    }
    assert!(2 * answered > total && drawn > 50, "{answered} of {total} had an answer, and {drawn} several");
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
