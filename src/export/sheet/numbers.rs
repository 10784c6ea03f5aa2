//! Exact arithmetic in a spreadsheet's floats.
//!
//! A float may land just beside the whole number that the true value is, as `100 * 1.15` does. So before a value is
//! rounded or compared, it is first rounded to the finest place that can matter.

use super::book::{Book, counting_range};
use super::scalar::{Grain, Rank, Scalar};
use crate::signs::comparison_sign;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::{Number, Rounding};

/// Where the denominator is not known, at least three decimal places must be left to tell a fraction by.
const MARGIN_OF_UNKNOWN: f64 = 1e4;
const LONGEST_SCALE: usize = 60;
pub(super) const PI: &str = "3.14159265359";

fn whole(value: i64) -> Scalar {
    Scalar::number(&value.into())
}

fn infix(left: &Scalar, sign: &str, right: &Scalar) -> Scalar {
    let (rank, tighter) =
        if matches!(sign, "+" | "-") { (Rank::Sum, Rank::Product) } else { (Rank::Product, Rank::Atom) };
    Scalar::of(rank, format!("{}{sign}{}", left.at(rank), right.at(tighter)), &[left, right])
}

pub(super) fn negated(value: &Scalar) -> Scalar {
    match &value.constant {
        Some(constant) => Scalar::number(&-constant),
        None => Scalar {
            scale: value.scale.clone(),
            ..Scalar::of(Rank::Sum, format!("-{}", value.at(Rank::Atom)), &[value])
                .known_as(value.grain, value.bound)
        },
    }
}

fn quotient(left: Scalar, right: &Scalar) -> Scalar {
    let divisor = right.constant.as_ref().and_then(Number::parts).filter(|(numerator, _)| *numerator != 0);
    let (grain, bound) = match (left.grain, right.grain, divisor) {
        // Over at least 2, since a divisor such as 0.2 brings an error even where the result is whole.
        (Grain::Over(own), _, Some((numerator, _))) => {
            (Grain::over(own.saturating_mul(numerator.unsigned_abs()).max(2)), left.bound / right.bound)
        }
        (_, _, Some(_)) => (Grain::Unknown, left.bound / right.bound),
        (Grain::Over(1), Grain::Over(1), _) => (Grain::Quotient, left.bound),
        (_, Grain::Over(others), _) => (Grain::Unknown, left.bound * others as f64),
        _ => (Grain::Unknown, f64::INFINITY),
    };
    infix(&if grain == Grain::Quotient { left.checked(10.0) } else { left }, "/", right)
        .known_as(grain, bound)
}

fn power(base: &Scalar, exponent: &Scalar) -> Scalar {
    let raised = Scalar::of(
        Rank::Product,
        format!("{}^{}", base.at(Rank::Atom), exponent.at(Rank::Atom)),
        &[base, exponent],
    );
    match (
        base.grain,
        exponent.constant.as_ref().and_then(Number::to_i64).and_then(|times| u32::try_from(times).ok()),
    ) {
        (Grain::Over(own), Some(times)) => {
            raised.known_as(Grain::over(own.saturating_pow(times)), base.bound.powf(times.into()))
        }
        _ => raised,
    }
}

fn both_zero(a: &Scalar, b: &Scalar) -> String {
    format!("AND({}=0,{}=0)", a.at(Rank::Sum), b.at(Rank::Sum))
}

/// Terms that cancel leave their error behind, and later operations carry it on.
fn scale_of(operator: Operator, left: &Scalar, right: &Scalar) -> Option<String> {
    let (a, b) = (left.size(), right.size());
    match operator {
        Operator::Add | Operator::Subtract => Some(format!("MAX({a},{b})")),
        _ if left.scale.is_none() && right.scale.is_none() => None,
        Operator::Min => Some(format!("IF({},{a},{b})", compare(Comparison::Less, left, right).text)),
        Operator::Max => Some(format!("IF({},{b},{a})", compare(Comparison::Less, left, right).text)),
        Operator::Multiply => Some(format!("MAX({a}*ABS({}),{b}*ABS({}))", right.text, left.text)),
        Operator::Divide => Some(format!(
            "(MAX({a},{b}*ABS({0}/{1}))/ABS({1}))",
            left.at(Rank::Product),
            right.at(Rank::Atom)
        )),
        Operator::Power if right.is_whole() => {
            Some(format!("IFERROR({a}*ABS({})^({}-1),0)", left.text, right.text))
        }
        _ => None,
    }
}

impl Book {
    pub fn arithmetic(&mut self, operator: Operator, left: Scalar, right: Scalar) -> Scalar {
        let scale = scale_of(operator, &left, &right);
        let result = self.operation(operator, left, right);
        if scale.is_none() || result.is_whole() { result } else { self.with_scale(result, scale) }
    }

    pub fn with_scale(&mut self, value: Scalar, scale: Option<String>) -> Scalar {
        Scalar {
            scale: scale.map(|scale| if scale.len() > LONGEST_SCALE { self.work_out(scale) } else { scale }),
            ..value
        }
    }

    fn operation(&mut self, operator: Operator, left: Scalar, right: Scalar) -> Scalar {
        let (shared, larger) = (left.grain.shared(right.grain), left.bound.max(right.bound));
        match operator {
            Operator::Add => {
                infix(&left, "+", &right).known_as(shared, left.bound + right.bound).checked(1.0)
            }
            Operator::Subtract => {
                infix(&left, "-", &right).known_as(shared, left.bound + right.bound).checked(1.0)
            }
            Operator::Multiply => {
                let grain = if let (Grain::Over(a), Grain::Over(b)) = (left.grain, right.grain) {
                    Grain::over(a * b)
                } else {
                    Grain::Unknown
                };
                infix(&left, "*", &right).known_as(grain, left.bound * right.bound).checked(1.0)
            }
            Operator::Divide => quotient(left, &right),
            Operator::FloorDivide => {
                let quotient = self.arithmetic(Operator::Divide, left, right);
                self.round(Rounding::Floor, quotient)
            }
            Operator::Remainder if shared == Grain::Over(1) => {
                Scalar::call("MOD", &[&left.checked(1e3), &right]).known_as(shared, right.bound)
            }
            Operator::Remainder => {
                let (left, right) = (self.shared(left), self.shared(right));
                let times = self.arithmetic(Operator::FloorDivide, left.clone(), right.clone());
                let taken = self.arithmetic(Operator::Multiply, right, times);
                self.arithmetic(Operator::Subtract, left, taken)
            }
            Operator::Power if right.is_whole() => self.power(left, right).checked(1.0),
            Operator::Power => self.irrational_power(left, right),
            Operator::Min => Scalar::call("MIN", &[&left, &right]).known_as(shared, larger),
            Operator::Max => Scalar::call("MAX", &[&left, &right]).known_as(shared, larger),
        }
    }

    /// `0 ^ 0` is 1 in the engine, and an error in Excel.
    fn power(&mut self, base: Scalar, exponent: Scalar) -> Scalar {
        let is_never_zero =
            |value: &Scalar| value.constant.as_ref().is_some_and(|constant| !constant.is_zero());
        if is_never_zero(&base) || is_never_zero(&exponent) {
            return power(&base, &exponent);
        }
        let base = self.shared(base);
        let exponent = self.shared(exponent);
        let raised = power(&base, &exponent);
        raised.called(format!("IF({},1,{})", both_zero(&base, &exponent), raised.text))
    }

    /// The exponent may still turn out to be whole.
    fn irrational_power(&mut self, base: Scalar, exponent: Scalar) -> Scalar {
        let (base, exponent) = (self.cleared(base), self.cleared(exponent));
        let (base, exponent) = (self.shared(base), self.shared(exponent));
        let raised = self.power(base.clone(), exponent.clone()).checked(1.0);
        let raised = self.shared(raised);
        // A spreadsheet takes the odd root of a negative number.
        let rough = self.root(
            raised.called(format!("IF({}<0,NA(),{})", base.at(Rank::Sum), raised.text)),
            base.is_whole() && exponent.constant.as_ref().is_some_and(|own| !own.is_negative()),
        );
        if exponent.constant.is_some() {
            rough
        } else {
            Scalar::atom(format!("IF({0}=INT({0}),{1},{2})", exponent.at(Rank::Sum), raised.text, rough.text))
        }
    }

    /// For the argument of an irrational function, whose twelve digits would show what `70000.01 - 70000` leaves
    /// behind. A value within its error of a short decimal is taken to be that decimal, and any other stays as it is.
    pub fn cleared(&mut self, value: Scalar) -> Scalar {
        let Some(scale) = value.scale.clone() else { return value };
        let value = self.shared(value);
        let short = self.work_out(format!("ROUND({},IFERROR(11-INT(LOG10({scale})),0))", value.text));
        let cell = self.work_out(format!(
            "IF(ABS({short}-{})<={scale}*1E-15,{short},{})",
            value.at(Rank::Atom),
            value.text
        ));
        value.called(cell)
    }

    /// The engine keeps a root exact if it is a fraction, and otherwise to twelve digits. The root of a whole number
    /// is a fraction only if it is whole. Any other is tried against each denominator up to 1,000, which `ROW` counts out.
    pub fn root(&mut self, value: Scalar, is_of_whole: bool) -> Scalar {
        if is_of_whole {
            return self.twelve_digits(value);
        }
        let value = self.shared(value);
        let multiples = format!("{}*ROW({})", value.at(Rank::Atom), counting_range());
        let is_fraction = self
            .work_out(format!("SUMPRODUCT(1*(ABS({multiples}-ROUND({multiples},0))<{multiples}*2E-15))>0"));
        let rough = self.twelve_digits(value.clone());
        Scalar::atom(format!("IF({is_fraction},{},{})", value.text, rough.text))
            .known_as(Grain::Unknown, value.bound)
    }

    /// An angle that is a whole number of degrees by `pi()` is taken as just that, as in the engine.
    pub fn of_angle(&mut self, function: &str, angle: Scalar) -> Scalar {
        let angle = self.shared(angle);
        let degrees = self.work_out(format!("{}*180/{PI}", angle.at(Rank::Product)));
        let error = format!("{}*180/{PI}*1E-14", angle.size());
        let whole = self.work_out(format!(
            "IF(ABS({degrees}-ROUND({degrees},0))<={error},MOD(ROUND({degrees},0),360),-1)"
        ));
        let exact = format!("ROUND({function}(RADIANS({whole})),15)");
        let exact = if function == "TAN" { format!("IF(MOD({whole},180)=90,NA(),{exact})") } else { exact };
        let cell = self.work_out(format!("IF({whole}<0,{function}({}),{exact})", angle.text));
        self.twelve_digits(Scalar::atom(cell))
    }

    pub fn angle_of(&mut self, y: Scalar, x: Scalar) -> Scalar {
        let (y, x) = (self.cleared(y), self.cleared(x));
        let (y, x) = (self.shared(y), self.shared(x));
        // The angle of the origin is 0 in the engine, and an error in Excel and Google Sheets.
        let angle =
            Scalar::atom(self.work_out(format!("IF({},0,ATAN2({},{}))", both_zero(&x, &y), x.text, y.text)));
        let (rough, y, x) = (self.twelve_digits(angle.clone()).text, y.at(Rank::Atom), x.at(Rank::Atom));
        Scalar::atom(format!(
            "IF(OR({y}*{x}=0,ABS({y})=ABS({x})),{PI}*ROUND(DEGREES({}),0)/180,{rough})",
            angle.text
        ))
    }

    /// An error unless it is a whole number of at least 0, which is all that a spreadsheet's bit operations take.
    pub fn natural(&mut self, value: Scalar) -> Scalar {
        if value.constant.as_ref().is_some_and(|own| own.is_whole() && !own.is_negative()) {
            return value;
        }
        let value = self.settled(value);
        let value = self.shared(value);
        value.called(format!("IF({0}=ABS(INT({0})),{0},NA())", value.at(Rank::Sum)))
    }

    /// As the engine keeps an irrational result.
    pub fn twelve_digits(&mut self, value: Scalar) -> Scalar {
        let value = self.sealed(value);
        let places = self.work_out(format!("IFERROR(11-INT(LOG10(ABS({}))),0)", value.text));
        Scalar::atom(format!("ROUND({},{places})", value.text)).known_as(Grain::Unknown, value.bound)
    }

    /// Without the error of floats, so that it lies on a whole number or a half just when the true value does.
    pub fn settled(&mut self, value: Scalar) -> Scalar {
        let (places, margin) = match value.grain {
            Grain::Over(1) | Grain::Quotient | Grain::Typed => return value,
            Grain::Over(denominator) => {
                let places = (2 * denominator).ilog10() + 1;
                (places.to_string(), 10_f64.powi(places as i32 + 1))
            }
            Grain::Unknown => {
                // Twelve digits of the largest term, and up to fourteen if that is what it takes to keep nine places.
                let digits = self.work_out(format!("IFERROR(INT(LOG10({})),0)", value.size()));
                (self.work_out(format!("MIN(13-{digits},MAX(9,11-{digits}))")), MARGIN_OF_UNKNOWN)
            }
        };
        let (bound, value) = (value.bound, value.checked(margin));
        Scalar::call("ROUND", &[&value, &Scalar::atom(places)]).known_as(Grain::Typed, bound)
    }

    pub fn round(&mut self, rounding: Rounding, value: Scalar) -> Scalar {
        if value.is_whole() || rounding == Rounding::Keep {
            return value;
        }
        let (bound, value) = (value.bound + 1.0, self.settled(value));
        let value = if rounding == Rounding::HalfEven { self.shared(value) } else { value };
        let (text, term) = (&value.text, value.at(Rank::Product));
        let (rank, text) = match rounding {
            Rounding::Floor | Rounding::Keep => (Rank::Atom, format!("INT({text})")),
            Rounding::Ceil => (Rank::Sum, format!("-INT(-{})", value.at(Rank::Atom))),
            Rounding::Trunc => (Rank::Atom, format!("ROUNDDOWN({text},0)")),
            Rounding::Away => (Rank::Atom, format!("ROUNDUP({text},0)")),
            Rounding::HalfUp => (Rank::Atom, format!("INT({term}+0.5)")),
            Rounding::HalfDown => (Rank::Sum, format!("-INT(0.5-{term})")),
            Rounding::HalfAway => (Rank::Atom, format!("ROUND({text},0)")),
            Rounding::HalfEven => (Rank::Atom, format!("IF(MOD({text},2)=0.5,INT({text}),INT({term}+0.5))")),
        };
        Scalar::of(rank, text, &[&value]).known_as(Grain::Over(1), bound)
    }

    pub fn round_to(&mut self, rounding: Rounding, value: Scalar, places: i64) -> Scalar {
        if places == 0 || rounding == Rounding::Keep {
            return self.round(rounding, value);
        }
        let scale = Scalar::number(&Number::power_of_ten(places.abs()));
        let [there, back] = if places > 0 {
            [Operator::Multiply, Operator::Divide]
        } else {
            [Operator::Divide, Operator::Multiply]
        };
        let scaled = self.arithmetic(there, value, scale.clone());
        let rounded = self.round(rounding, scaled);
        self.arithmetic(back, rounded, scale)
    }

    pub fn compare_numbers(&mut self, comparison: Comparison, left: Scalar, right: Scalar) -> Scalar {
        let is_true =
            |side: &Scalar| side.is_whole() || side.constant.is_some() || side.grain == Grain::Typed;
        if is_true(&left) && is_true(&right) {
            return compare(comparison, &left, &right);
        }
        let difference = self.arithmetic(Operator::Subtract, left, right);
        compare(comparison, &self.settled(difference), &whole(0))
    }
}

pub(super) fn compare(comparison: Comparison, left: &Scalar, right: &Scalar) -> Scalar {
    let sign = comparison_sign(comparison, ["=", "<>"]);
    Scalar::of(
        Rank::Comparison,
        format!("{}{sign}{}", left.at(Rank::Sum), right.at(Rank::Sum)),
        &[left, right],
    )
}
