//! Tries a Lua module on made-up readings, since Lua has tight limits and a wiki allows little time.

use super::syntax::Lua;
use crate::code::{Code, Language};
use crate::source::ExportSource;
use crate::spellings::Spellings;
use engine::base::problem::Problem;
use engine::base::seeded::Seeded;
use engine::formula::NodeKind;
use engine::number::Number;
use engine::schema::{Field, FieldKind};

/// This takes Lua from half a second to a second. MediaWiki allows seven seconds for a whole page.
const MOST_INSTRUCTIONS: u32 = 20_000_000;
/// Many readings are made up, since some have no answer, as where a table lacks their key.
const MADE_UP_READINGS: usize = 100;
/// The greatest value for a number that declares no limit. It is small, since it may well be a count of dice.
const USUAL_NUMBER: i64 = 10;
const ITEMS_IN_A_LIST: usize = 3;

/// How a module fared on the made-up readings.
pub enum Trial {
    Passed,
    /// The reading at this index took too many instructions.
    TooSlow(usize),
    /// The module is over one of Lua's limits, as this message of Lua's says.
    CannotRun(String),
}

/// Runs a module on the real Lua 5.1.
pub type LuaRunner = fn(module: &str, list_of_readings: &str, most_instructions: u32) -> Trial;

/// Which values a made-up reading has.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    /// Every number is at its greatest and every flag is true, which is likely to be the slowest case.
    Greatest,
    Random,
}

struct ReadingMaker {
    /// The texts that the formula knows, from which a free text is picked.
    texts: Vec<String>,
    random: Seeded,
}

impl ReadingMaker {
    fn new(source: &ExportSource) -> Self {
        let mut texts: Vec<String> = Spellings::of(source).texts().map(String::from).collect();
        for (_, node) in source.nodes() {
            if let NodeKind::Text(text) = &node.kind {
                texts.push(text.clone());
            }
        }
        for table in source.versions.iter().flat_map(|version| &version.tree.tables) {
            for column in &table.key_columns {
                texts.extend(table.texts(*column).map(String::from));
            }
        }
        Self { texts, random: Seeded::new(1) }
    }

    fn number(&mut self, field: &Field, values: Values) -> Number {
        let least = field.min.clone().unwrap_or(Number::ONE);
        let greatest = field.max.clone().unwrap_or_else(|| least.clone().max(USUAL_NUMBER.into()));
        match values {
            Values::Greatest => greatest,
            Values::Random => greatest.min(&least + &self.random.i64(0..USUAL_NUMBER).into()),
        }
    }

    fn value(&mut self, field: &Field, values: Values) -> Code {
        let text = |picked: Option<&str>| Lua.string(picked.unwrap_or("text"));
        match &field.kind {
            FieldKind::Int | FieldKind::Number => Code::atom(self.number(field, values).to_f64().to_string()),
            FieldKind::Bool => Code::atom((values == Values::Greatest || self.random.bool()).to_string()),
            FieldKind::List(item) => {
                let items: Vec<Code> = (0..ITEMS_IN_A_LIST).map(|_| self.value(item, values)).collect();
                Lua.list(&items)
            }
            FieldKind::Record(fields) => self.record(fields.iter(), values),
            FieldKind::Choice(choices) => text(self.random.choice(choices.iter()).map(|choice| &**choice)),
            FieldKind::Text => text(self.random.choice(&self.texts).map(String::as_str)),
        }
    }

    fn record<'a>(&mut self, fields: impl Iterator<Item = &'a Field>, values: Values) -> Code {
        let members: Vec<(String, Code)> =
            fields.map(|field| (field.name.clone(), self.value(field, values))).collect();
        Lua.mapping(&members)
    }
}

fn made_up_readings(source: &ExportSource) -> Vec<Code> {
    let mut maker = ReadingMaker::new(source);
    let typed_inputs = || source.fields().map(|(_, field)| field).filter(|field| field.lookup.is_none());
    let mut readings = vec![maker.record(typed_inputs(), Values::Greatest)];
    readings.resize_with(MADE_UP_READINGS, || maker.record(typed_inputs(), Values::Random));
    readings
}

/// Refuses a module that Lua cannot run, and returns a warning for one that is too slow.
pub(crate) fn try_module(
    source: &ExportSource,
    module: &str,
    run: LuaRunner,
) -> Result<Option<Problem>, Problem> {
    let readings = made_up_readings(source);
    match run(module, &Lua.list(&readings).text, MOST_INSTRUCTIONS) {
        Trial::Passed => Ok(None),
        Trial::TooSlow(index) => {
            let message = format!(
                "this module will be too slow for a wiki: `predict({})` takes half a second or more, and a wiki allows only 7 seconds for a whole page",
                readings[index].text
            );
            let help = "instead, make a table of the results with `theorycheck calc --format wikitext`, and put that on the wiki";
            Ok(Some(Problem::new(message).help(help).into_warning()))
        }
        Trial::CannotRun(cause) => {
            Err(Problem::new(format!("an export to Lua cannot have a formula this large: {cause}"))
                .at(source.versions[0].place())
                .help("split its longest step into several, or export to Python or JavaScript"))
        }
    }
}
