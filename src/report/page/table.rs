//! A table in the form that the page's script draws.

use serde_json::{Value, json};

use engine::base::wording::shortened;

const LONGEST_CELL: usize = 300;
pub(super) const MOST_ROWS: usize = 300;

/// A header that starts with `>` is that of a column of numbers.
pub(super) fn table(headers: &[impl AsRef<str>], rows: Vec<Vec<String>>) -> Value {
    let column =
        |header: &str| json!({ "name": header.trim_start_matches('>'), "numeric": header.starts_with('>') });
    let row = |cells: &Vec<String>| json!({ "cells": cells.iter().map(|cell| shortened(cell, LONGEST_CELL)).collect::<Vec<_>>() });
    let columns: Vec<Value> = headers.iter().map(|header| column(header.as_ref())).collect();
    let rows: Vec<Value> = rows.iter().take(MOST_ROWS).map(row).collect();
    json!({ "columns": columns, "rows": rows })
}
