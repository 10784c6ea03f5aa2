//! One value as a spreadsheet formula, with what is known of it.

use num_integer::Integer;

use engine::number::Number;

/// A spreadsheet keeps 15 digits, so a larger number may not be the true one.
pub(super) const LIMIT: f64 = 1e15;
/// Past this, a denominator is as good as unknown.
const LARGEST_DENOMINATOR: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Rank {
    Comparison,
    Sum,
    Product,
    Atom,
}

/// How near to its true value a number is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grain {
    /// A multiple of one over this, but for the error of floats. Over 1, it has no error.
    Over(u64),
    /// One whole number over another, which lands on a whole number or a half just when the true value does.
    Quotient,
    /// As it was typed, or cleared of the error of floats.
    Typed,
    Unknown,
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub text: String,
    pub rank: Rank,
    pub grain: Grain,
    /// No smaller than its size; infinite where that is not known.
    pub bound: f64,
    pub constant: Option<Number>,
    /// Formulas of sizes that must stay below the limit for the value to be right.
    pub checks: Vec<String>,
    /// A formula of the size to which its error is in proportion, if that may be more than its own, as after `70000.01 - 70000`.
    pub scale: Option<String>,
    /// Whether it may be a typed text that the formula does not know.
    pub is_free_text: bool,
}

/// How many brackets are open at once, outside its texts.
pub(super) fn nesting(formula: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for c in formula.split('"').step_by(2).flat_map(str::chars) {
        depth = depth + usize::from(c == '(') - usize::from(c == ')');
        deepest = deepest.max(depth);
    }
    deepest
}

impl Grain {
    pub fn over(denominator: u64) -> Self {
        if denominator <= LARGEST_DENOMINATOR { Self::Over(denominator) } else { Self::Unknown }
    }

    /// Of a sum of the two, or of either.
    pub fn shared(self, other: Self) -> Self {
        if let (Self::Over(a), Self::Over(b)) = (self, other) { Self::over(a.lcm(&b)) } else { Self::Unknown }
    }
}

impl Scalar {
    pub fn new(rank: Rank, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            rank,
            grain: Grain::Unknown,
            bound: f64::INFINITY,
            constant: None,
            checks: Vec::new(),
            scale: None,
            is_free_text: false,
        }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Rank::Atom, text)
    }

    pub fn number(number: &Number) -> Self {
        let text = match number.to_string() {
            _ if !number.is_zero() && !number.to_f64().is_normal() => return Self::atom("NA()"),
            long if long.split('/').any(|part| part.len() > 20) => format!("{:E}", number.to_f64()),
            text => text,
        };
        let rank = if text.contains(['-', '/']) { Rank::Sum } else { Rank::Atom };
        let grain = number.parts().map_or(Grain::Unknown, |(_, denominator)| Grain::over(denominator as u64));
        Self { grain, bound: number.to_f64().abs(), constant: Some(number.clone()), ..Self::new(rank, text) }
            .checked(1.0)
    }

    pub fn text(text: &str) -> Self {
        // A formula's text is limited to 255 characters, so a longer one is joined from parts.
        let chars: Vec<char> = text.chars().collect();
        let parts: Vec<String> = chars
            .chunks(120)
            .map(|part| format!("\"{}\"", String::from_iter(part).replace('"', "\"\"")))
            .collect();
        match &parts[..] {
            [] => Self::atom("\"\""),
            [only] => Self::atom(only),
            _ => Self::atom(format!("({})", parts.join("&"))),
        }
    }

    pub fn flag(flag: bool) -> Self {
        Self::atom(if flag { "TRUE()" } else { "FALSE()" })
    }

    /// A formula made of these parts, whose checks it takes over.
    pub fn of(rank: Rank, text: String, parts: &[&Self]) -> Self {
        Self { checks: parts.iter().flat_map(|part| part.checks.clone()).collect(), ..Self::new(rank, text) }
    }

    pub fn call(name: &str, arguments: &[&Self]) -> Self {
        let texts: Vec<&str> = arguments.iter().map(|own| own.text.as_str()).collect();
        Self::of(Rank::Atom, format!("{name}({})", texts.join(",")), arguments)
    }

    pub fn at(&self, rank: Rank) -> String {
        if self.rank >= rank { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn known_as(self, grain: Grain, bound: f64) -> Self {
        Self { grain, bound: if bound.is_nan() { f64::INFINITY } else { bound }, ..self }
    }

    pub fn size(&self) -> String {
        self.scale.clone().unwrap_or_else(|| format!("ABS({})", self.text))
    }

    pub fn is_whole(&self) -> bool {
        self.grain == Grain::Over(1)
    }

    /// Notes that `margin` times its size must stay below the limit, unless its bound shows that it does.
    pub fn checked(mut self, margin: f64) -> Self {
        if self.bound * margin >= LIMIT {
            self.checks.push(if margin == 1.0 { self.size() } else { format!("{}*{margin}", self.size()) });
        }
        self
    }

    /// The same value under a name or an address.
    pub fn called(&self, name: String) -> Self {
        Self { text: name, rank: Rank::Atom, checks: Vec::new(), ..self.clone() }
    }
}
