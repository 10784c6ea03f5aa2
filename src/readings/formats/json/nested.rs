//! The rows of several parents, as `/heroes/*/stats` names them.

use super::array::JsonItem;
use super::array_search::{ANY_KEY, escaped_key};
use crate::formats::shared::read_whole_text;
use crate::headers::IsKnownName;
use crate::sets::Set;
use engine::base::json::{Json, Value, span_in};
use engine::base::names::fold_name;
use engine::base::problem::Problem;
use engine::tables::count_lines;

/// The column for the key that a `*` stands for, if no key above it can name that column.
const UNNAMED_KEY: &str = "key";

/// A parent's key, with the text of its value.
type Inherited = (String, String);

/// Each item has its parents' members added to it. A parent's may come after its rows, so the file is read whole.
pub(super) fn nested_items(
    set: &Set,
    path: &[String],
    is_output: IsKnownName,
) -> Result<Vec<JsonItem>, Problem> {
    let source = read_whole_text(set)?;
    let root = Json::parse(&source.text).map_err(|error| source.problem(error.span, error.message))?;
    let mut walk = Walk { text: &source.text, is_output, inherited: Vec::new(), items: Vec::new() };
    walk.descend(&root, path, None);
    Ok(walk.items)
}

struct Walk<'t> {
    text: &'t str,
    is_output: IsKnownName<'t>,
    /// From the outermost parent.
    inherited: Vec<Inherited>,
    items: Vec<JsonItem>,
}

impl Walk<'_> {
    /// `key` is the one that `json` stands under, unless a `*` stood for it.
    fn descend(&mut self, json: &Json, path: &[String], key: Option<&str>) {
        let inherited_count = self.inherited.len();
        match (&json.value, path) {
            (Value::Array(items), []) => items.iter().for_each(|item| self.add_item(item)),
            (Value::Object(_), []) => self.add_item(json),
            (Value::Array(items), [part, rest @ ..]) => {
                for (_, item) in items
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| part == ANY_KEY || *part == index.to_string())
                {
                    self.descend(item, rest, None);
                }
            }
            (Value::Object(members), [part, rest @ ..]) if part == ANY_KEY => {
                for (name, child) in members {
                    let name = serde_json::Value::from(name.as_str()).to_string();
                    self.inherited.push((key.unwrap_or(UNNAMED_KEY).to_owned(), name));
                    self.descend(child, rest, None);
                    self.inherited.pop();
                }
            }
            (Value::Object(members), [part, rest @ ..]) => {
                let exact = members.iter().find(|(name, _)| escaped_key(name) == *part);
                let alike =
                    || members.iter().find(|(name, _)| fold_name(&escaped_key(name)) == fold_name(part));
                let Some((name, child)) = exact.or_else(alike) else { return };
                // A parent's `damage` is more likely a total than what each of its rows saw.
                let others = members
                    .iter()
                    .filter(|(other, value)| other != name && !holds_rows(value) && !(self.is_output)(other));
                self.inherited.extend(
                    others.map(|(other, value)| (other.clone(), value.text.replace(['\n', '\r'], " "))),
                );
                self.descend(child, rest, Some(name));
            }
            _ => {}
        }
        self.inherited.truncate(inherited_count);
    }

    fn add_item(&mut self, item: &Json) {
        let offset = span_in(self.text, item.text).start;
        let (last_offset, last_line) = self.items.last().map_or((0, 1), |last| (last.offset, last.line));
        let line = last_line + count_lines(&self.text.as_bytes()[last_offset..offset]);
        let mut text = item.text.to_owned();
        if let Value::Object(members) = &item.value {
            // The row's own key wins, and then that of the nearest parent.
            let mut keys: Vec<String> = members.iter().map(|(key, _)| fold_name(key)).collect();
            for (key, value) in self.inherited.iter().rev() {
                if !keys.contains(&fold_name(key)) {
                    let comma = if keys.is_empty() { "" } else { ", " };
                    // A parent's keys come first, so that the last column, which is the likeliest output, is the row's.
                    text.insert_str(1, &format!("{}: {value}{comma}", serde_json::Value::from(key.as_str())));
                    keys.push(fold_name(key));
                }
            }
        }
        self.items.push(JsonItem { offset, line, text });
    }
}

/// Another table of the same parent is no column of this one.
fn holds_rows(json: &Json) -> bool {
    matches!(&json.value, Value::Array(items) if items.iter().any(|item| matches!(item.value, Value::Object(_))))
}
