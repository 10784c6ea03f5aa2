//! Runs an export in the real program that it is for, through the scripts in `tests/export`.

use crate::helpers::*;
use calamine::Reader;
use calamine::{Data, Xlsx};
use serde_json::{Value, json};
use std::process::Command;

pub const LANGUAGES: [&str; 3] = ["js", "lua", "python"];
pub const TARGETS: [&str; 4] = ["js", "lua", "python", "xlsx"];

fn lua_literal(value: &Value) -> String {
    let text =
        |text: &str| format!("\"{}\"", text.bytes().map(|byte| format!("\\{byte:03}")).collect::<String>());
    match value {
        Value::String(string) => text(string),
        Value::Array(items) => {
            format!("{{{}}}", items.iter().map(|item| lua_literal(item) + ",").collect::<String>())
        }
        Value::Object(members) => format!(
            "{{{}}}",
            members
                .iter()
                .map(|(key, member)| format!("[{}]={},", text(key), lua_literal(member)))
                .collect::<String>()
        ),
        Value::Null => "nil".to_owned(),
        number_or_flag => number_or_flag.to_string(),
    }
}

/// What the export predicts for each reading, or why it cannot be made. `options` pick the formula in `project`.
/// A reading's `ask` names a function to call in place of `predict`.
pub fn exported(
    project: &Folder,
    options: &str,
    target: &str,
    readings: &[Value],
) -> Result<Vec<Value>, String> {
    let (file, program, script) = match target {
        "js" => ("f.mjs", "node", "run.mjs"),
        "lua" => ("f.lua", "lua5.1", "run.lua"),
        "python" => ("f.py", "python3", "run.py"),
        // Only the system's own Python can talk to LibreOffice.
        _ => ("f.xlsx", "/usr/bin/python3", "sheet.py"),
    };
    let run = project.run(&format!("export {options} --to {target} -o {file}"));
    if run.code != 0 {
        return Err(run.exits(2).err);
    }
    let list = Value::from(readings);
    let folder = Folder::with(&[
        ("readings.json", &list.to_string()),
        ("readings.lua", &format!("return {}", lua_literal(&list))),
    ]);
    folder.write(file, std::fs::read(project.path(file)).unwrap());
    folder.write(script, std::fs::read(root().join("tests/export").join(script)).unwrap());
    let output = Command::new(program).arg(script).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{target}, {options}: {}", String::from_utf8_lossy(&output.stderr));
    let answers: Vec<Value> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(answers.len(), readings.len());
    Ok(answers)
}

/// What a viewer shows beside each name on a sheet of the project's `f.xlsx`: null for an error.
pub fn stored_values(project: &Folder, sheet: &str) -> Vec<(String, Value)> {
    let mut book: Xlsx<_> = calamine::open_workbook(project.path("f.xlsx")).unwrap();
    let value = |row: &[Data]| match &row[1] {
        Data::Float(number) => json!(number),
        Data::Bool(flag) => json!(f64::from(*flag)),
        Data::Error(error) if !["#NAME?", "#REF!"].contains(&&*error.to_string()) => Value::Null,
        cell => json!(cell.to_string()),
    };
    book.worksheet_range(sheet).unwrap().rows().map(|row| (row[0].to_string(), value(row))).collect()
}

/// An output's possible numbers.
pub fn as_floats(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or(vec![value], |items| items.iter().collect())
        .into_iter()
        .filter_map(|item| item.to_string().parse().ok())
        .collect()
}

/// What the export predicts for `y` where `x` is 3, from the folder's `f.formula`. None if the target refuses the
/// formula, in which case the refusal must name its place.
pub fn y_unless_refused(folder: &Folder, target: &str) -> Option<Value> {
    // The formulas have no input called `unknown`, so an export must ignore it.
    match exported(folder, "-f f.formula", target, &[json!({"x": 3, "unknown": 1})]) {
        Ok(answers) => Some(answers[0]["y"].clone()),
        Err(reason) => {
            assert!(reason.contains("cannot have") && reason.contains("f.formula:"), "{reason}");
            None
        }
    }
}

/// The targets that must refuse this one of the `WORKED_FORMULAS`. Every other target must take it.
pub fn targets_that_refuse(formula: &str) -> &'static [&'static str] {
    if formula.contains("i64(") || formula.contains("significant(") {
        &["lua", "xlsx"]
    } else if formula.contains("in 1..x") || formula.contains("in 1..count(") {
        // The ends of a range in a sheet must be plain numbers.
        &["xlsx"]
    } else {
        &[]
    }
}
