//! The clues of `diagnose`, in words.

use engine::base::wording::{counted, grouped, joined, percent, rough};
use engine::number::Number;
use engine::schema::Cell;
use research::diagnose::{DrawCounts, Predicate, Randomness, Test, Topic, Trend, TrendKind, Unseen, Why};
use research::{Feature, Slip};

fn slip(slip: Slip) -> &'static str {
    match slip {
        Slip::Swapped => "swapped digits",
        Slip::Dropped => "a dropped digit",
        Slip::Extra => "an extra digit",
        Slip::Sign => "the wrong sign",
        Slip::Mistyped => "one wrong digit",
    }
}

pub(super) fn why(why: &Why) -> String {
    match why {
        Why::FlippedFlag => "a flipped flag".to_owned(),
        Why::NearValue => "a near value".to_owned(),
        Why::AnotherValue => "another value".to_owned(),
        Why::Slip(own) => slip(*own).to_owned(),
        Why::SlipInValueSeen(own) => format!("{} in the value seen", slip(*own)),
        Why::Twin(place) => format!("as in the similar reading at {place}"),
    }
}

pub(super) fn trend(Trend { output, kind, count, misses }: &Trend) -> String {
    let with = |all: &str| {
        if count == misses {
            format!("{all} {misses} misses of {output}")
        } else {
            format!("{count} of the {misses} misses of {output}")
        }
    };
    let which = with("All");
    match kind {
        TrendKind::Offset(offset) => {
            let (size, side) = (offset.abs(), if offset.is_negative() { "low" } else { "high" });
            if size == Number::ONE {
                format!(
                    "{which} are 1 too {side}. A one-sided error of 1 points to a rounding: try `theorycheck fit --rounding`."
                )
            } else {
                format!("{which} are {} too {side}: a constant offset.", size.brief())
            }
        }
        TrendKind::OneEachWay => {
            format!("{which} are off by 1, some each way: try `theorycheck fit --rounding --order`.")
        }
        TrendKind::Ratio(ratio) => {
            format!("In {}, what was seen is {ratio} times the prediction: a constant ratio.", with("all"))
        }
        TrendKind::Midway => {
            format!(
                "{which} lie halfway between two possible values, as near above as below: look at what is drawn, and in what steps."
            )
        }
    }
}

pub(super) fn randomness(Randomness { output, disagreeing, ratios }: &Randomness) -> String {
    let sign = match disagreeing {
        Some([some, all]) => format!(
            "looks random: of {} readings that share their inputs with others, {} differ from the commonest value",
            grouped(all),
            grouped(some)
        ),
        None => "may be random: its errors follow no input".to_owned(),
    };
    let ratios = ratios.map(|[least, most]| {
        format!(" What was seen is {} to {} times the prediction.", rough(least, 3), rough(most, 3))
    });
    format!(
        "{output} {sign}.{} Give the formula a `random` or a `happens`, unless an input is missing.",
        ratios.unwrap_or_default()
    )
}

pub(super) fn unseen(Unseen { output, span: [from, to], values, example }: &Unseen) -> String {
    let part = match (*from < 1e-9, *to > 1.0 - 1e-9) {
        (true, _) => format!("The lowest {} of the predicted span of {output}", percent(*to)),
        (_, true) => format!("The highest {} of the predicted span of {output}", percent(1.0 - from)),
        _ => format!(
            "The part from {} to {} of the way up the predicted span of {output}",
            percent(*from),
            percent(*to)
        ),
    };
    let example = example.as_ref().map(|(place, [least, most])| {
        let values =
            if least == most { least.brief() } else { format!("{} to {}", least.brief(), most.brief()) };
        format!(" For {place} that is {values}.")
    });
    format!("{part} is never seen, in {}.{}", counted(values, "value"), example.unwrap_or_default())
}

pub(super) fn draw(DrawCounts { text, owner, .. }: &DrawCounts) -> String {
    owner.as_ref().map_or(text.clone(), |owner| format!("`{text}` in {owner}"))
}

pub(super) fn feature(Feature { text, owner, .. }: &Feature) -> String {
    owner.as_ref().map_or(text.clone(), |owner| format!("`{text}` in {owner}"))
}

fn topic(topic: &Topic) -> String {
    match topic {
        Topic::Input(name) | Topic::Step(name) => name.clone(),
        Topic::Difference(first, second) => format!("{first} - {second}"),
        Topic::Item { list, field: None } => format!("an item of {list}"),
        Topic::Item { list, field: Some(field) } => format!("some {list}.{field}"),
        Topic::Argument { function, parameter } => format!("{parameter} in {function}()"),
        Topic::Reaches(own) => {
            format!("{} {}", if own.owner.is_some() { "takes" } else { "uses" }, feature(own))
        }
        Topic::Tie(rounding) => format!("{rounding}() meets a tie"),
    }
}

pub(super) fn predicate(own: &Predicate) -> String {
    let (name, test) = match own {
        Predicate::Simple(about, test) => (topic(about), test),
        Predicate::And(both) => return joined(both.iter().map(predicate), " and "),
        Predicate::Or(both) => return joined(both.iter().map(predicate), " or "),
    };
    match test {
        Test::Is(Cell::Blank | Cell::Bool(true)) => name,
        Test::Is(Cell::Bool(false)) => format!("not {name}"),
        Test::Is(Cell::Text(text)) => format!("{name} == \"{text}\""),
        Test::Is(value) => format!("{name} == {}", value.brief()),
        Test::AtMost(most) => format!("{name} <= {}", most.brief()),
        Test::AtLeast(least) => format!("{name} >= {}", least.brief()),
        Test::HasFraction => format!("{name} has a fraction"),
        Test::Remainder { modulus, rest, is_equal } => {
            format!("{name} % {modulus} {} {rest}", if *is_equal { "==" } else { "!=" })
        }
    }
}
