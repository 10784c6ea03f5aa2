//! What spreadsheets work out below a column, and what people call it.

/// Past this many values, a column's median is not worked out.
const VALUES_KEPT: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Statistic {
    Sum,
    Mean,
    Median,
    Least,
    Most,
    Count,
    Deviation,
    /// Whatever a workbook's formula makes of the column.
    Formula,
}

/// Each word, and whether it seldom means anything else.
const WORDS: [(&str, Statistic, bool); 26] = [
    ("total", Statistic::Sum, true),
    ("totals", Statistic::Sum, true),
    ("subtotal", Statistic::Sum, true),
    ("sum", Statistic::Sum, true),
    ("summe", Statistic::Sum, true),
    ("gesamt", Statistic::Sum, true),
    ("average", Statistic::Mean, true),
    ("averages", Statistic::Mean, true),
    ("avg", Statistic::Mean, true),
    ("mittelwert", Statistic::Mean, true),
    ("durchschnitt", Statistic::Mean, true),
    ("moyenne", Statistic::Mean, true),
    ("promedio", Statistic::Mean, true),
    ("mean", Statistic::Mean, false),
    ("median", Statistic::Median, true),
    ("min", Statistic::Least, false),
    ("minimum", Statistic::Least, false),
    ("lowest", Statistic::Least, false),
    ("max", Statistic::Most, false),
    ("maximum", Statistic::Most, false),
    ("highest", Statistic::Most, false),
    ("count", Statistic::Count, false),
    ("stdev", Statistic::Deviation, true),
    ("stddev", Statistic::Deviation, true),
    ("sd", Statistic::Deviation, false),
    ("deviation", Statistic::Deviation, true),
];
const FILLERS: [&str; 10] =
    ["of", "the", "all", "overall", "grand", "value", "values", "seen", "standard", "std"];
const LONGEST_LABEL: usize = 80;

/// A cell that may name a statistic.
pub(super) struct Label {
    pub statistic: Statistic,
    /// Its word seldom means anything else.
    pub is_telling: bool,
    /// It has no other word but fillers and the names of columns, so `Mean Look` is not.
    pub is_bare: bool,
}

impl Label {
    /// A quick test that spares most cells the full one.
    pub fn may_start(text: &str) -> bool {
        let length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
        let is_first = |word: &str| word.eq_ignore_ascii_case(&text[..length]);
        length >= 3 && (WORDS.iter().any(|(word, ..)| is_first(word)) || is_first("grand"))
    }

    pub fn of(text: &str, is_column: &dyn Fn(&str) -> bool) -> Option<Self> {
        let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let meaning = |word: &str| WORDS.into_iter().find(|(own, ..)| own.eq_ignore_ascii_case(word));
        if text.len() > LONGEST_LABEL || !text.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let (_, statistic, is_telling) = words().find_map(meaning)?;
        let is_filler =
            |word: &str| meaning(word).is_some() || FILLERS.iter().any(|own| own.eq_ignore_ascii_case(word));
        let rest: Vec<&str> = words().filter(|word| !is_filler(word)).collect();
        let is_bare = rest.iter().all(|word| is_column(word)) || is_column(&rest.join(" "));
        (is_bare || is_telling).then_some(Self { statistic, is_telling, is_bare })
    }
}

impl Statistic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "the sum",
            Self::Mean => "the average",
            Self::Median => "the median",
            Self::Least => "the least",
            Self::Most => "the greatest",
            Self::Count => "the count",
            Self::Deviation => "the standard deviation",
            Self::Formula => "a summary",
        }
    }
}

/// The numbers of one column so far.
#[derive(Clone, Default)]
pub(super) struct Series {
    count: usize,
    sum: f64,
    squares: f64,
    /// The least and the most.
    pub ends: [f64; 2],
    pub has_fractions: bool,
    /// The first of them.
    pub values: Vec<f64>,
}

impl Series {
    pub fn push(&mut self, value: f64) {
        self.ends =
            if self.count == 0 { [value; 2] } else { [self.ends[0].min(value), self.ends[1].max(value)] };
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
        self.has_fractions |= value.fract() != 0.0;
        if self.values.len() < VALUES_KEPT {
            self.values.push(value);
        }
    }

    pub fn varies(&self) -> bool {
        self.ends[0] != self.ends[1]
    }

    fn median(&self) -> f64 {
        let mut sorted = self.values.clone();
        sorted.sort_by(f64::total_cmp);
        if sorted.len() == self.count {
            sorted[(self.count - 1) / 2].midpoint(sorted[self.count / 2])
        } else {
            f64::NAN
        }
    }

    /// Whether the statistic is nearer to `value` than `slack`.
    pub fn comes_to(&self, statistic: Statistic, value: f64, slack: f64) -> bool {
        let (count, slack) = (self.count as f64, (slack * (1.0 - 1e-6)).max(1e-12 * value.abs()));
        let is_near = |own: f64| (own - value).abs() <= slack;
        let spread = (self.squares - self.sum * self.sum / count).max(0.0);
        self.count > 0
            && match statistic {
                Statistic::Sum => is_near(self.sum),
                Statistic::Mean => is_near(self.sum / count),
                Statistic::Median => is_near(self.median()),
                Statistic::Least => is_near(self.ends[0]),
                Statistic::Most => is_near(self.ends[1]),
                Statistic::Count => is_near(count),
                Statistic::Deviation => {
                    is_near((spread / count).sqrt()) || is_near((spread / (count - 1.0)).sqrt())
                }
                Statistic::Formula => false,
            }
    }

    /// Whether a true reading that had this statistic of one column would have it of the other too, as under `y = 2 * x`.
    pub fn moves_with(&self, other: &Self, statistic: Statistic) -> bool {
        let pairs = || self.values.iter().zip(&other.values);
        if statistic == Statistic::Sum {
            return pairs().all(|(own, others)| (own - others * self.sum / other.sum).abs() <= 1.0);
        }
        let mean = |series: &Self| series.sum / series.count as f64;
        let products = |a: &Self, b: &Self| {
            a.values.iter().zip(&b.values).map(|(x, y)| (x - mean(a)) * (y - mean(b))).sum::<f64>()
        };
        products(self, other).powi(2) >= 0.98 * products(self, self) * products(other, other)
    }
}
