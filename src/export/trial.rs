//! Tries an export to Lua on made-up inputs, since Lua has tight limits and a wiki allows little time.

use super::code::{Code, Language};
use super::lua::Lua;
use super::source::ExportSource;
use super::spellings::Spellings;
use engine::base::problem::Problem;
use engine::base::seeded::Seeded;
use engine::base::wording::joined;
use engine::formula::NodeKind;
use engine::number::Number;
use engine::schema::{Field, Kind};

/// From half a second to a second of Lua's time. MediaWiki allows seven for a whole page.
const MOST_INSTRUCTIONS: u32 = 20_000_000;
/// A made-up reading may have no answer, as where a table lacks its key.
const READINGS: usize = 100;
/// For a number with no limits, which may well be a count of dice.
const USUAL_NUMBER: i64 = 10;
const ITEMS: usize = 3;

pub enum Trial {
    Passed,
    /// For the reading at this index.
    TooSlow(usize),
    /// It passes one of Lua's limits.
    CannotRun(String),
}

/// Runs a module on the real Lua 5.1. It is given the code, a list of readings written in Lua, and the most
/// instructions that one reading may take.
pub type LuaRunner = fn(&str, &str, u32) -> Trial;

struct Inventor {
    /// Those that the formula knows.
    texts: Vec<String>,
    random: Seeded,
}

impl Inventor {
    fn new(source: &ExportSource) -> Self {
        let mut texts: Vec<String> = Spellings::of(source).all().map(String::from).collect();
        for (_, node) in source.nodes() {
            if let NodeKind::Text(text) = &node.kind {
                texts.push(text.clone());
            }
        }
        for table in source.parts.iter().flat_map(|part| &part.tree.tables) {
            texts.extend(table.key_columns.iter().flat_map(|column| table.texts(*column)).map(String::from));
        }
        Self { texts, random: Seeded::new(1) }
    }

    /// The first reading has the greatest numbers, since those are likely to be the slowest.
    fn number(&mut self, field: &Field, is_first: bool) -> Number {
        let least = field.min.clone().unwrap_or(Number::ONE);
        let greatest = field.max.clone().unwrap_or_else(|| least.clone().max(USUAL_NUMBER.into()));
        if is_first { greatest } else { greatest.min(&least + &self.random.i64(0..USUAL_NUMBER).into()) }
    }

    fn value(&mut self, field: &Field, is_first: bool) -> Code {
        let text = match &field.kind {
            Kind::Int | Kind::Number => return Code::atom(self.number(field, is_first).to_f64().to_string()),
            Kind::Bool => return Code::atom((is_first || self.random.bool()).to_string()),
            Kind::List(item) => {
                let items = (0..ITEMS).map(|_| self.value(item, is_first).text).collect::<Vec<_>>();
                return Code::atom(format!("{{{}}}", items.join(", ")));
            }
            Kind::Record(fields) => return self.record(fields.iter(), is_first),
            Kind::Choice(values) => self.random.choice(values.iter()).map(|value| &**value),
            Kind::Text => self.random.choice(&self.texts).map(String::as_str),
        };
        Code::atom(Lua.text(text.unwrap_or("text")))
    }

    fn record<'a>(&mut self, fields: impl Iterator<Item = &'a Field>, is_first: bool) -> Code {
        let members: Vec<_> = fields.map(|field| (field.name.clone(), self.value(field, is_first))).collect();
        Lua.mapping(&members)
    }
}

/// Refuses a module that Lua cannot run. For one that is too slow, gives a warning.
pub(super) fn try_lua(
    source: &ExportSource,
    module: &str,
    run: LuaRunner,
) -> Result<Option<Problem>, Problem> {
    let mut inventor = Inventor::new(source);
    let typed = || source.fields().map(|(_, field)| field).filter(|field| field.lookup.is_none());
    let readings: Vec<String> =
        (0..READINGS).map(|index| inventor.record(typed(), index == 0).text).collect();
    match run(module, &format!("{{{}}}", joined(&readings, ", ")), MOST_INSTRUCTIONS) {
        Trial::Passed => Ok(None),
        Trial::TooSlow(index) => {
            let message = format!(
                "this module will be too slow for a wiki: `predict({})` takes half a second or more, and a whole page may take only 7 s",
                readings[index]
            );
            let help = "put a finished table on the wiki with `theorycheck calc --format wikitext`";
            Ok(Some(Problem::new(message).help(help).warning()))
        }
        Trial::CannotRun(cause) => {
            Err(Problem::new(format!("an export to Lua cannot have a formula this large: {cause}"))
                .at(source.parts[0].tree.formula.parts[0].source.place(0))
                .help("split its longest step, or export to Python or JavaScript"))
        }
    }
}
