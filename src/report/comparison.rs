//! The report of `compare`, in each of its formats.

use super::csv::{Sheet, count, text};
use super::json::{self, Node};
use super::markdown::Document;
use super::odds;
use super::phrases;
use super::terminal::{BAD, Card, DIM, DOUBTFUL, GOOD, Grid, Screen};
use super::unknowns;
use super::view::View;
use engine::base::problem::Problems;
use engine::base::wording::{counted, grouped, joined, listed};
use engine::grade::Counts;
use engine::number::Number;
use engine::schema::Cell;
use project::check::{Listed, ListedValue};
use readings::Evidence;
use research::compare::{Comparison, Errors, Fate, Ranked};
use std::io::{self, Write};

type Table = (Vec<String>, Vec<Vec<String>>);

fn figure(value: f64, digits: i64) -> Cell {
    Number::from_binary(value).map_or(Cell::Blank, |number| Cell::Number(number.significant(digits)))
}

fn figures(errors: &Errors, digits: i64) -> [Cell; 2] {
    errors.mean_and_largest().map_or([Cell::Blank, Cell::Blank], |(mean, largest)| {
        [figure(mean, digits), figure(largest, digits.max(6))]
    })
}

fn ranking(comparison: &Comparison, current_mark: &str) -> Table {
    let any = |count: fn(&Counts) -> u64| {
        comparison.versions.iter().any(|standing| count(&standing.score.counts) > 0)
    };
    let (has_errors, has_skipped) = (any(|counts| counts.error), any(|counts| counts.skipped));
    let extra = |error, skipped| {
        [(has_errors, error), (has_skipped, skipped)]
            .into_iter()
            .filter(|(is_shown, _)| *is_shown)
            .map(|(_, cell)| cell)
    };
    let row = |standing: &&Ranked| {
        let (counts, score) = (standing.score.counts, &standing.score);
        let sizes = score.absolute.mean_and_largest().map(|(mean, largest)| [mean, largest]);
        let size = |which: usize| {
            let percent = score
                .percent
                .mean_and_largest()
                .map(|(mean, largest)| format!(" ({}%)", figure([mean, largest][which], 2).brief()));
            sizes.map_or("-".to_owned(), |sizes| {
                figure(sizes[which], [3, 6][which]).brief() + &percent.unwrap_or_default()
            })
        };
        let names = [
            standing.rank.map_or("-".to_owned(), |rank| rank.to_string()),
            format!("{}{}", standing.name, if standing.current { current_mark } else { "" }),
        ];
        let counts = [counts.exact, counts.lenient, counts.failed]
            .map(grouped)
            .into_iter()
            .chain(extra(grouped(counts.error), grouped(counts.skipped)));
        let last = if comparison.is_by_surprise { odds::bits(score.likelihood.surprise) } else { size(1) };
        names.into_iter().chain(counts).chain([size(0), last]).collect()
    };
    let headers = [">rank", "version", ">exact", ">lenient", ">failed"]
        .map(String::from)
        .into_iter()
        .chain(extra(">error".into(), ">skipped".into()));
    (
        headers
            .chain([
                ">mean error".into(),
                if comparison.is_by_surprise { ">surprise" } else { ">largest" }.into(),
            ])
            .collect(),
        comparison.ranked().iter().map(row).collect(),
    )
}

/// Exact values out of those graded, for each version, by some key.
fn breakdown<K>(
    comparison: &Comparison,
    title: &str,
    keys: Vec<(String, K)>,
    counts: impl Fn(&Ranked, &K) -> Counts,
) -> Table {
    let share = |counts: Counts| format!("{}/{}", grouped(counts.exact), grouped(counts.graded()));
    let row = |(name, key): &(String, K)| {
        [name.clone()]
            .into_iter()
            .chain(comparison.versions.iter().map(|standing| share(counts(standing, key))))
            .collect()
    };
    (
        [title.to_owned()]
            .into_iter()
            .chain(comparison.versions.iter().map(|standing| format!(">{}", standing.name)))
            .collect(),
        keys.iter().map(row).collect(),
    )
}

fn breakdowns(comparison: &Comparison) -> Vec<(String, Table)> {
    let Some(first) = comparison.versions.first() else { return Vec::new() };
    let kinds =
        Evidence::ALL.into_iter().filter(|kind| first.score.by_evidence[*kind as usize] != Counts::default());
    let kinds: Vec<_> = kinds.map(|kind| (kind.name().to_owned(), kind as usize)).collect();
    let by_evidence = (kinds.len() > 1).then(|| {
        (
            "evidence".to_owned(),
            breakdown(comparison, "evidence", kinds, |standing, kind| standing.score.by_evidence[*kind]),
        )
    });
    let by_input = comparison.by.as_ref().map(|input| {
        let keys = first.score.groups.keys().map(|cell| (cell.brief(), cell)).collect();
        (
            input.clone(),
            breakdown(comparison, input, keys, |standing, cell| {
                standing.score.groups.get(*cell).copied().unwrap_or_default()
            }),
        )
    });
    by_evidence
        .into_iter()
        .chain(by_input)
        .map(|(key, table)| (format!("Exact values by {key}"), table))
        .collect()
}

fn title(comparison: &Comparison) -> String {
    let kinds: std::collections::BTreeSet<Evidence> = comparison
        .tally
        .sets
        .iter()
        .filter(|set| set.readings > 0)
        .map(|set| set.set.facts.evidence.unwrap_or_default())
        .collect();
    let readings = counted(comparison.tally.readings, "reading");
    comparison.suite.as_ref().map_or(readings.clone(), |suite| {
        format!("{suite}: {readings} ({})", joined(kinds.iter().map(|kind| kind.name()), ", "))
    })
}

fn remarks(comparison: &Comparison) -> Vec<String> {
    let alike = comparison.alike.iter().map(|names| {
        format!("{} agree on every reading: these readings cannot tell them apart. `theorycheck suggest` finds one that can.", listed(names, "and"))
    });
    let lonely = (comparison.versions.len() == 1)
        .then(|| "There is only one version here; name others with -f or -e.".to_owned());
    let basis = comparison.is_by_surprise.then(|| "Ranked by surprise: the bits that it takes to tell the values seen, given the version. Fewer is better.".to_owned());
    let misses = |standing: &Ranked| standing.score.counts.misses();
    let leader = comparison.ranked().into_iter().next().filter(|first| {
        comparison.is_by_surprise && comparison.versions.iter().any(|other| misses(other) < misses(first))
    });
    let slips = leader.map(|first| {
        format!("{} leads only if its misses are slips. If they are real, it cannot be right.", first.name)
    });
    basis
        .into_iter()
        .chain(slips)
        .chain(alike)
        .chain(comparison.not_run.iter().map(|name| format!("{name} was not run.")))
        .chain(lonely)
        .collect()
}

fn against(first: &Ranked, other: &Ranked) -> String {
    if !other.meets_first {
        return format!(
            "{} and {} apply to none of the same readings, so neither ranks above the other.",
            first.name, other.name
        );
    }
    let [broken, fixed, missed] = other.score.fates;
    let or_none = |count: u64, noun| {
        if count == 0 {
            "none".to_owned()
        } else if noun {
            counted(count, "value")
        } else {
            grouped(count)
        }
    };
    format!(
        "Against {}, {} fixes {}, breaks {} and still misses {}.",
        first.name,
        other.name,
        or_none(fixed, true),
        or_none(broken, fixed == 0),
        or_none(missed, false)
    )
}

/// The values of a reading that met this fate, under the first version and the other.
fn values_of(
    (before, after): &(Listed, Listed),
    fate: Fate,
) -> impl Iterator<Item = (&ListedValue, &ListedValue)> {
    before
        .values
        .iter()
        .zip(&after.values)
        .filter(move |(before, after)| Fate::of(before.grade, after.grade) == Some(fate))
}

fn cards(standing: &Ranked) -> Vec<Card> {
    let outcome = |value: &ListedValue| {
        format!("{} {}", phrases::predicted(value), value.grade.name()).trim().to_owned()
    };
    let of_fate = |fate: Fate| {
        standing.score.readings[fate as usize].iter().map(move |pair| {
            let row = |(before, after): (&ListedValue, &ListedValue)| {
                vec![after.name.clone(), after.observed.brief(), outcome(before), outcome(after)]
            };
            Card {
                title: format!("{} {}", fate.name(), pair.1.place),
                detail: phrases::identity(
                    pair.1.remarks.id.as_ref(),
                    &phrases::assignments(pair.1.telling_inputs()),
                ),
                rows: values_of(pair, fate)
                    .map(|values| ([BAD, GOOD, DOUBTFUL][fate as usize], row(values)))
                    .collect(),
                notes: Vec::new(),
            }
        })
    };
    Fate::ALL.into_iter().flat_map(of_fate).collect()
}

fn unlisted(standing: &Ranked, cards: &[Card]) -> Option<String> {
    let more = standing.score.fates.iter().sum::<u64>()
        - cards.iter().map(|card| card.rows.len() as u64).sum::<u64>();
    (more > 0).then(|| format!("… and {}; --limit N lists more", counted(more, "more value")))
}

fn pairs(comparison: &Comparison) -> impl Iterator<Item = (&Ranked, &Ranked)> {
    comparison.versions.iter().skip(1).map(|other| (&comparison.versions[0], other))
}

/// The title, the ranking, and what there is to say of it.
pub(super) fn summary(comparison: &Comparison) -> (String, Table, Vec<String>) {
    let sentences = pairs(comparison).map(|(first, other)| against(first, other)).chain(remarks(comparison));
    (title(comparison), ranking(comparison, " (current)"), sentences.collect())
}

pub fn table(comparisons: &[Comparison], view: &View, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(out, view.color);
    let show = |screen: &mut Screen, title: &str, (headers, rows): Table| {
        let mut grid = Grid::new(headers);
        rows.iter().for_each(|row| grid.row(row));
        screen.heading(title).and_then(|()| screen.grid(grid))
    };
    for comparison in comparisons {
        show(screen, &title(comparison), ranking(comparison, " *"))?;
        if comparison.versions.iter().any(|standing| standing.current) {
            screen.line(DIM, "* current")?;
        }
        remarks(comparison).iter().try_for_each(|remark| screen.say(remark))?;
        for own in comparison.ranked() {
            odds::show(screen, &own.name, &own.odds, odds::sentence)?;
            unknowns::show(screen, &own.name, &own.unknowns, 5)?;
        }
        breakdowns(comparison).into_iter().try_for_each(|(title, table)| show(screen, &title, table))?;
        for (first, other) in pairs(comparison) {
            screen.heading(&against(first, other))?;
            let cards = cards(other);
            screen.cards(&["output", ">seen", &first.name, &other.name], &cards)?;
            unlisted(other, &cards).iter().try_for_each(|more| screen.line(DIM, more))?;
        }
    }
    Ok(())
}

pub fn markdown(comparisons: &[Comparison], problems: &Problems, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Document::default();
    page.problems(problems);
    for comparison in comparisons {
        page.heading(2, &title(comparison));
        let (headers, rows) = ranking(comparison, " (current)");
        page.table(&headers, rows);
        remarks(comparison).iter().for_each(|remark| page.paragraph(remark));
        for own in comparison.ranked() {
            page.odds(&own.name, &own.odds, odds::sentence);
            page.unknowns(&own.name, &own.unknowns);
        }
        for (title, (headers, rows)) in breakdowns(comparison) {
            page.heading(3, &title);
            page.table(&headers, rows);
        }
        for (first, other) in pairs(comparison) {
            page.heading(3, &against(first, other));
            let cards = cards(other);
            if !cards.is_empty() {
                let rows = cards.iter().flat_map(|card| {
                    card.rows.iter().map(|(_, row)| [std::slice::from_ref(&card.title), row].concat())
                });
                page.table(&["reading", "output", ">seen", &first.name, &other.name], rows);
            }
            unlisted(other, &cards).iter().for_each(|more| page.paragraph(more));
        }
    }
    page.finish(out)
}

pub fn csv(comparisons: &[Comparison], out: &mut dyn Write) -> io::Result<()> {
    let by = comparisons.iter().find_map(|comparison| comparison.by.as_deref());
    let counts = ["exact", "unchanged", "lenient", "failed", "error", "skipped"];
    let sizes = [
        "mean_error",
        "largest_error",
        "mean_percent",
        "largest_percent",
        "fixed",
        "broken",
        "still_missed",
        "surprise",
    ];
    let mut sheet =
        Sheet::new(out, ["suite", "rank", "version"].into_iter().chain(by).chain(counts).chain(sizes))?;
    for comparison in comparisons {
        for standing in comparison.ranked() {
            let score = &standing.score;
            let row = |group: Cell, c: &Counts, sizes: Vec<Cell>| {
                let names = [
                    comparison.suite.as_ref().map_or(Cell::Blank, text),
                    standing.rank.map_or(Cell::Blank, |rank| count(rank as u64)),
                    text(&standing.name),
                ];
                names
                    .into_iter()
                    .chain(by.map(|_| group))
                    .chain([c.exact, c.unchanged, c.lenient, c.failed, c.error, c.skipped].map(count))
                    .chain(sizes)
            };
            let is_first = std::ptr::eq(standing, &comparison.versions[0]);
            let fates = [Fate::Fixed, Fate::Broken, Fate::StillMissed]
                .map(|fate| if is_first { Cell::Blank } else { count(score.fates[fate as usize]) });
            sheet.row(row(
                text("(all)"),
                &score.counts,
                [
                    &figures(&score.absolute, 12)[..],
                    &figures(&score.percent, 12),
                    &fates,
                    &[figure(score.likelihood.surprise, 12)],
                ]
                .concat(),
            ))?;
            score.groups.iter().try_for_each(|(group, counts)| {
                sheet.row(row(group.clone(), counts, vec![Cell::Blank; sizes.len()]))
            })?;
        }
    }
    sheet.finish()
}

fn standing_json<'a>(comparison: &Comparison, standing: &Ranked) -> Node<'a> {
    let (score, first) = (&standing.score, &comparison.versions[0]);
    let ([mean, largest], [mean_percent, largest_percent]) =
        (figures(&score.absolute, 12).map(Node::Cell), figures(&score.percent, 12).map(Node::Cell));
    let groups = Node::list(&score.groups, |(value, counts)| {
        Node::object().node("value", Node::Cell(value.clone())).with("counts", counts)
    });
    let readings = Fate::ALL
        .into_iter()
        .flat_map(|fate| score.readings[fate as usize].iter().map(move |pair| (fate, pair)));
    let readings = Node::list(readings, |(fate, pair)| {
        let outputs = values_of(pair, fate).map(|(before, after)| {
            (
                after.name.clone(),
                Node::object().node("old", json::value(before)).node("new", json::value(after)),
            )
        });
        let node = Node::object()
            .with("change", fate.name().replace(' ', "_"))
            .with_place(&pair.1.place, pair.1.remarks.id.as_ref());
        node.node("inputs", Node::cells(&pair.1.inputs)).node("outputs", Node::Object(outputs.collect()))
    });
    let [broken, fixed, missed] = score.fates;
    let against = Node::object()
        .with("version", &first.name)
        .with("fixed", fixed)
        .with("broken", broken)
        .with("still_missed", missed);
    Node::object()
        .with("suite", &comparison.suite)
        .with("version", &standing.name)
        .with("current", standing.current)
        .with("rank", standing.rank)
        .with("counts", score.counts)
        .node("evidence", json::evidence(&score.by_evidence))
        .node("surprise", Node::float(score.likelihood.surprise))
        .node("odds", json::odds(&standing.odds))
        .node("unknowns", Node::list(&standing.unknowns, super::json::group))
        .node("mean_error", mean)
        .node("largest_error", largest)
        .node("mean_percent", mean_percent)
        .node("largest_percent", largest_percent)
        .with(
            "agrees_with",
            comparison
                .alike
                .iter()
                .filter(|names| names.contains(&standing.name))
                .flatten()
                .filter(|name| **name != standing.name)
                .collect::<Vec<_>>(),
        )
        .maybe_node(
            "by",
            comparison.by.as_ref().map(|input| Node::object().with("input", input).node("groups", groups)),
        )
        .maybe_node("against", (!std::ptr::eq(standing, first)).then(|| against.node("readings", readings)))
}

pub fn json(comparisons: &[Comparison], problems: &Problems, out: &mut dyn Write) -> io::Result<()> {
    let results = comparisons.iter().flat_map(|comparison| {
        comparison.ranked().into_iter().map(|standing| standing_json(comparison, standing))
    });
    Node::document().with_problems(problems).node("results", Node::List(results.collect())).write(out)
}
