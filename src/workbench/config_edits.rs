//! Small edits to the open suite's config, which keep its comments and layout.

use crate::setup::Setup;
use crate::workspace::Workspace;
use project::config::FILE_NAME;
use readings::guess::identifier;
use toml_edit::{DocumentMut, Item, TableLike, value};

/// The keys of a `sets` entry that say where a table is in a file, or how that file is written.
const KEYS_ABOUT_LAYOUT: [&str; 4] = ["sheet", "range", "rows", "encoding"];

impl Workspace {
    /// A config that cannot be parsed is left as it is, since grading reports its mistakes.
    fn edit_suite(&mut self, edit: impl FnOnce(&mut dyn TableLike)) {
        let Some(Ok(mut config)) = self.text(FILE_NAME).map(str::parse::<DocumentMut>) else { return };
        let suite = config.get_mut("suites").and_then(|suites| suites.get_mut(&self.focus.suite));
        if let Some(suite) = suite.and_then(Item::as_table_like_mut) {
            edit(suite);
            self.write(FILE_NAME, config.to_string());
        }
    }

    pub(crate) fn make_open_version_current(&mut self) {
        let version = value(&self.focus.version);
        self.edit_suite(|suite| replace(suite, "current", version));
    }

    /// Adds what `init` knows nothing of. A column that keeps its own name gets its heading as its label.
    pub(crate) fn add_to_new_config(&mut self, setup: &Setup) {
        self.edit_suite(|suite| {
            if let Some(title) = &setup.title {
                replace(suite, "title", value(title));
            }
            for column in &setup.columns {
                let has_own_name =
                    |name: &&String| **name != column.title && **name == identifier(&column.title);
                let Some(name) = column.name.as_ref().filter(has_own_name) else { continue };
                let group = if setup.outputs().contains(&column.title) { "outputs" } else { "inputs" };
                let field = suite
                    .get_mut(group)
                    .and_then(Item::as_table_like_mut)
                    .and_then(|group| group.get_mut(name));
                if let Some(field) = field.and_then(Item::as_inline_table_mut) {
                    field.insert("label", column.title.as_str().into());
                    field.fmt();
                }
            }
        });
    }

    /// Moves the entries that name the file `old` over to `new`, which holds just its table.
    pub(crate) fn point_sets_to_plain_table(&mut self, old: &str, new: &str, keeps_decimal: bool) {
        self.edit_suite(|suite| {
            let entries = suite.get_mut("sets").and_then(Item::as_array_of_tables_mut);
            for entry in entries.into_iter().flat_map(|entries| entries.iter_mut()) {
                if entry.get("files").and_then(Item::as_str) == Some(old) {
                    replace(entry, "files", value(new));
                    entry.retain(|key, _| {
                        !KEYS_ABOUT_LAYOUT.contains(&key) && (keeps_decimal || key != "decimal")
                    });
                }
            }
        });
    }
}

/// `insert` would drop the comment above the key.
fn replace(table: &mut dyn TableLike, key: &str, item: Item) {
    *table.entry(key).or_insert(Item::None) = item;
}
