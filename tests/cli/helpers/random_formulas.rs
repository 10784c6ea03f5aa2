//! Random formulas and readings, and what the binary predicts for them.

use super::Folder;
use fastrand::Rng;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::HashMap;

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

/// Each rank as a reading spells it, with its rate if the table has a row for it.
pub const RANKS: [(&str, Option<&str>); 5] = [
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

const CHART: &str = "attacker,A,A-,Fire-Ball\nA,1.5,7,7\nA-,7,0.1,7\nFire-Ball,7,7,3\n";
pub const CURVE: [[&str; 2]; 3] = [["0", "10"], ["2.5", "0.1"], ["100", "255"]];

/// An expression of a random formula.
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

fn random_literal(random: &mut Rng, has_large: bool) -> String {
    (*if has_large && random.u8(..4) == 0 { random.choice(&LARGE) } else { random.choice(&SMALL) }.unwrap())
        .to_owned()
}

/// The tree holds at most one `any`, and none unless `may_draw` is true.
fn random_tree(random: &mut Rng, depth: u32, has_large: bool, may_draw: &mut bool) -> Tree {
    if depth == 1 && random.bool() && std::mem::take(may_draw) {
        return Tree::Draw([(); 2].map(|()| random_literal(random, has_large)));
    }
    let kind = if depth == 0 {
        random.choice([0, 0, 0, 1, 1, 1, 2, 2, 2, 14, 15, 19, 20, 21]).unwrap()
    } else {
        random.u8(1..27)
    };
    let operator = random.choice(["+", "-", "*", "/", "//", "%", "min", "max"]).unwrap();
    let rounding = random.choice(ROUNDINGS).unwrap();
    let relation = random.choice(["<", "<=", "=="]).unwrap();
    let power = random.i32(-2..4);
    let input = random.usize(..3);
    let text = random_literal(random, has_large);
    let bits = random.choice(["xor", "bit_and", "bit_or", "shift_left", "shift_right"]).unwrap();
    let mut child = || random_tree(random, depth - 1, has_large, may_draw);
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

/// The inputs of one reading.
pub struct Row {
    pub inputs: [String; 3],
    pub list: Vec<String>,
    pub rank: &'static str,
}

/// One output of one reading, as the JSON report has it.
#[derive(Deserialize)]
pub struct Predicted {
    pub predicted: Box<RawValue>,
    pub fraction: Option<String>,
    pub outcomes: Option<usize>,
}

/// A folder with `f.formula` and `a.csv`. The formula has one output for each tree: `y0`, `y1` and so on.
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
    let mut random = Rng::with_seed(seed);
    let has_large = seed.is_multiple_of(3);
    let has_fractions = seed.is_multiple_of(2);
    let trees: Vec<Tree> = (0..OUTPUTS as u32)
        .map(|index| {
            random_tree(
                &mut random,
                1 + index % 4,
                has_large,
                &mut (seed % 4 == 1 && [1, 5, 9].contains(&index)),
            )
        })
        .collect();
    let input = |random: &mut Rng| {
        let size = if has_fractions || has_large {
            random_literal(random, has_large)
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
        ("chart.csv", CHART),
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
