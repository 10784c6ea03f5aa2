//! The report for programs. Keys are only ever added.

use super::view::View;
use engine::base::escape::SafeJson;
use engine::base::problem::{Capped, Place, Problems};
use engine::grade::{Counts, Grade};
use engine::number::Number;
use engine::odds::Odds;
use engine::schema::{AsJson, Cell};
use engine::unknowns::Group;
use gate::snapshot::Outcome;
use gate::{Change, FailOn, Threshold};
use project::check::{Listed, ListedValue, Listing, Report, VersionReport};
use project::versions::NotRun;
use readings::Evidence;
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::ser::PrettyFormatter;
use std::io::{self, Write};

pub const FORMAT: u32 = 1;

/// A JSON value whose numbers keep every digit, and whose long lists are read only as they are written.
pub enum Node<'a> {
    Plain(serde_json::Value),
    Cell(Cell),
    List(Vec<Node<'a>>),
    Object(Vec<(String, Node<'a>)>),
    Readings(&'a Listing, Option<usize>),
    Changes(&'a [Change], Threshold),
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::Cell(cell) => AsJson(cell).serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => {
                let mut map = serializer.serialize_map(Some(members.len()))?;
                members.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
                map.end()
            }
            Self::Changes(changes, threshold) => {
                serializer.collect_seq(changes.iter().map(|own| change(own, threshold.fails_change(own))))
            }
            Self::Readings(listing, limit) => {
                let (mut seq, mut failure) = (serializer.serialize_seq(None)?, None);
                let read = listing.for_each(*limit, |listed| {
                    failure = seq.serialize_element(&reading(&listed)).err();
                    if failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
                });
                failure.map_or(read.map_err(S::Error::custom), Err)?;
                seq.end()
            }
        }
    }
}

impl<'a> Node<'a> {
    pub fn object() -> Self {
        Self::Object(Vec::new())
    }

    pub fn of(value: impl Serialize) -> Self {
        Self::Plain(serde_json::to_value(value).unwrap_or_default())
    }

    pub fn number(number: Option<&Number>) -> Self {
        Self::Cell(number.cloned().map_or(Cell::Blank, Cell::Number))
    }

    /// Without the last digits, which only the order of additions decides.
    pub fn float(value: f64) -> Self {
        Self::of(format!("{value:.12e}").parse::<f64>().ok())
    }

    pub fn cells(cells: &[(String, Cell)]) -> Self {
        Self::Cell(Cell::Record(cells.into()))
    }

    pub fn list<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Self) -> Self {
        Self::List(items.into_iter().map(each).collect())
    }

    pub fn node(mut self, key: &str, value: Self) -> Self {
        if let Self::Object(members) = &mut self {
            members.push((key.to_owned(), value));
        }
        self
    }

    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        self.node(key, Self::of(value))
    }

    pub fn maybe_node(self, key: &str, value: Option<Self>) -> Self {
        value.into_iter().fold(self, |object, value| object.node(key, value))
    }

    pub fn maybe(self, key: &str, value: Option<impl Serialize>) -> Self {
        self.maybe_node(key, value.map(Self::of))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.serialize(&mut serde_json::Serializer::with_formatter(
            &mut *out,
            SafeJson(PrettyFormatter::new()),
        ))?;
        writeln!(out)
    }

    /// The start of every command's JSON.
    pub fn document() -> Self {
        Self::object().with("format", FORMAT)
    }

    pub fn with_problems(self, problems: &Problems) -> Self {
        let list = |capped: &Capped| {
            Self::list(&capped.listed, |problem| {
                let place = problem.0.place.as_ref();
                let node = Self::object()
                    .with("file", problem.file())
                    .with("line", problem.line())
                    .with("message", problem.full_message());
                node.maybe("sheet", place.and_then(|place| place.sheet.as_ref()))
                    .maybe("cell", place.and_then(Place::cell))
            })
        };
        let more = Some(problems.errors.unlisted).filter(|count| *count > 0);
        self.node("problems", list(&problems.errors))
            .maybe("more_problems", more)
            .node("warnings", list(&problems.warnings))
    }

    pub fn with_place(self, place: &Place, id: Option<&String>) -> Self {
        self.with("set", &place.file)
            .maybe("sheet", place.sheet.as_ref())
            .with("line", place.line)
            .with("id", id)
    }

    fn with_observed(self, observed: &Cell) -> Self {
        let Cell::Between(low, high) = observed else {
            return self.node("observed", Self::Cell(observed.clone()));
        };
        let end = |end: &Option<Number>| end.as_ref().map(|number| Self::number(Some(number)));
        self.with("observed", ()).maybe_node("min", end(low)).maybe_node("max", end(high))
    }

    fn with_outcomes(self, count: u64, ends: Option<[&Number; 2]>) -> Self {
        let end = |side: usize| ends.map(|ends| Self::number(Some(ends[side])));
        self.with("outcomes", count).maybe_node("least_outcome", end(0)).maybe_node("most_outcome", end(1))
    }

    fn with_prediction(self, predicted: Option<&Cell>, grade: Grade) -> Self {
        self.node("predicted", Self::Cell(predicted.cloned().unwrap_or(Cell::Blank)))
            .maybe("fraction", predicted.and_then(|own| own.number()?.to_fraction()))
            .with("grade", grade.name())
    }
}

pub fn value<'a>(value: &ListedValue) -> Node<'a> {
    let is_miss = |_: &&Number| value.grade.is_miss();
    let some = |number: Option<&Number>| number.map(|number| Node::number(Some(number)));
    let node = Node::object()
        .with_observed(&value.observed)
        .with_prediction(value.predicted.as_ref(), value.grade)
        .maybe("unchanged", (value.grade == Grade::Unchanged).then_some(true))
        .maybe("error", value.error.as_ref())
        .maybe_node("difference", some(value.difference.as_ref().filter(is_miss)))
        .maybe_node("percent", some(value.percent.as_ref().filter(is_miss)));
    match &value.spread {
        Some(spread) => node.with_outcomes(spread.count, value.ends()),
        None => node,
    }
}

pub fn reading<'a>(listed: &Listed) -> Node<'a> {
    let hidden = |(name, cell): &(String, Cell)| {
        Node::object().with("name", name).node("value", Node::Cell(cell.clone()))
    };
    let remarks = &listed.remarks;
    Node::object()
        .with_place(&listed.place, remarks.id.as_ref())
        .with("grade", listed.grade.name())
        .with("evidence", listed.evidence)
        .node("inputs", Node::cells(&listed.inputs))
        .node(
            "outputs",
            Node::Object(listed.values.iter().map(|own| (own.name.clone(), value(own))).collect()),
        )
        .maybe_node("hidden", (!listed.hidden.is_empty()).then(|| Node::list(&listed.hidden, hidden)))
        .maybe("disputed", remarks.disputed.as_ref())
        .maybe("note", remarks.note.as_ref())
        .maybe("by", remarks.by.as_ref())
        .maybe("link", remarks.link.as_ref())
        .maybe("times", remarks.times)
        .maybe("try", remarks.later_try)
}

pub(super) fn odds<'a>(all: &[Odds]) -> Node<'a> {
    Node::list(all, |odds| {
        Node::object()
            .with("output", &odds.output)
            .node("p", odds.p.map_or(Node::of(()), Node::float))
            .with("verdict", odds.verdict.name())
            .node("tries", Node::number(Number::from_binary(odds.tries.round()).as_ref()))
            .with("left_out", odds.left_out)
            .node("misses", Node::number(Number::from_binary(odds.misses).as_ref()))
            .with("summary", super::odds::sentence(odds))
    })
}

pub fn evidence<'a>(by_evidence: &[Counts; 3]) -> Node<'a> {
    Node::Object(
        Evidence::ALL
            .iter()
            .zip(by_evidence)
            .map(|(evidence, counts)| (evidence.name().to_owned(), Node::of(counts)))
            .collect(),
    )
}

fn change<'a>(change: &Change, fails: bool) -> Node<'a> {
    let side = |outcome: &Option<Outcome>| {
        let Some(own) = outcome else { return Node::of(()) };
        let node = Node::object().with_prediction(own.predicted(), own.grade());
        let Some(draws) = own.draws() else { return node };
        node.with_outcomes(draws.count, draws.ends.as_ref().map(<[Number; 2]>::each_ref))
            .maybe("surprise", draws.bits)
    };
    let values = change.values().into_iter().map(|value| {
        (
            value.name.clone(),
            Node::object()
                .with_observed(&value.observed)
                .node("old", side(&value.old))
                .node("new", side(&value.new)),
        )
    });
    Node::object()
        .with("change", change.kind.name())
        .with_place(&change.place(), change.entry().id.as_ref())
        .with("fails", fails)
        .node("outputs", Node::Object(values.collect()))
        .with("notes", super::phrases::change_notes(change))
}

fn result<'a>(report: &Report, result: &'a VersionReport, view: &View) -> Node<'a> {
    let limited = |all: &'a [Change]| &all[..all.len().min(view.limit.unwrap_or(usize::MAX))];
    let worse = &result.ruling.worse_than_base;
    let never_fails = result.threshold(FailOn::Never);
    Node::object()
        .with("suite", &result.suite)
        .with("version", &result.version)
        .with("current", result.current)
        .maybe("not_run", result.not_run.map(NotRun::cause))
        .maybe("gone", result.is_gone.then_some(true))
        .maybe("unrecorded_draws", result.ruling.lacks_draws.then_some(true))
        .maybe("outdated_snapshots", result.ruling.is_outdated.then_some(true))
        .with("counts", result.counts)
        .node("evidence", evidence(&result.by_evidence))
        .node("surprise", Node::float(result.surprise))
        .node("odds", odds(&result.odds))
        .node("unknowns", Node::list(&result.unknowns, group))
        .with("changes", result.ruling.counts)
        .maybe_node("added_surprise", result.ruling.added_surprise.map(Node::float))
        .maybe("switch", super::phrases::switch(result))
        .node("changed", Node::Changes(limited(&result.ruling.changed), result.threshold(report.fail_on)))
        .maybe_node(
            "worse_than_base",
            (!worse.is_empty()).then(|| Node::Changes(limited(worse), never_fails)),
        )
        .node("readings", Node::Readings(&result.listing, view.limit))
}

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let suites = Node::list(&report.suites, |suite| {
        let logs = suite.tally.sets.iter().filter_map(|summary| {
            Some(Node::object().with("set", &summary.set.name).with("lines", summary.log?))
        });
        Node::object()
            .with("suite", &suite.name)
            .with("readings", suite.tally.readings)
            .with("left_out", suite.tally.left_out)
            .with("unguarded", report.unguarded(suite))
            .node("logs", Node::List(logs.collect()))
    });
    let results = Node::list(&report.results, |own| result(report, own, view));
    Node::document()
        .with("passed", report.passed())
        .with("fail_on", report.fail_on.name())
        .maybe("overruled_fail_on", report.overruled_level.map(FailOn::name))
        .with_problems(&report.problems)
        .node("results", results)
        .node("suites", suites)
        .write(out)
}

pub(super) fn group<'a>(group: &Group) -> Node<'a> {
    let values = group
        .allowed()
        .into_iter()
        .map(|own| (own.unknown.name.clone(), Node::list(own.cells(), Node::Cell)));
    Node::object()
        .node("key", Node::cells(&group.key))
        .with("combinations", group.combinations())
        .node("values", Node::Object(values.collect()))
        .maybe("misses", (group.misses > 0).then_some(group.misses))
}
