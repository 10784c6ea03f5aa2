//! Finding which rows of an xlsx are hidden, since calamine does not say.

use crate::formats::workbook::archive::Archive;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;
use std::io::BufReader;
use std::ops::RangeInclusive;

/// Returns the hidden rows of each sheet, in the workbook's order.
pub(super) fn hidden_rows_by_sheet(archive: &mut Archive) -> Vec<Vec<RangeInclusive<u32>>> {
    sheet_paths(archive).iter().map(|path| hidden_rows(archive, path)).collect()
}

/// Where each sheet's XML is in the archive. One file lists the sheets by id, and another has the path for each id.
fn sheet_paths(archive: &mut Archive) -> Vec<String> {
    let mut targets_by_id = HashMap::new();
    visit_elements(archive, "xl/_rels/workbook.xml.rels", "Relationship", |relationship| {
        if let Some(id) = attribute(relationship, "Id")
            && let Some(target) = attribute(relationship, "Target")
        {
            targets_by_id.insert(id, target);
        }
    });
    let mut paths = Vec::new();
    visit_elements(archive, "xl/workbook.xml", "sheet", |sheet| {
        let id = attribute(sheet, "id").unwrap_or_default();
        let target = targets_by_id.get(&id).map_or("", String::as_str);
        paths.push(match target.strip_prefix('/') {
            Some(from_root) => from_root.to_owned(),
            None => format!("xl/{target}"),
        });
    });
    paths
}

fn hidden_rows(archive: &mut Archive, sheet_path: &str) -> Vec<RangeInclusive<u32>> {
    let mut hidden = Vec::new();
    let mut number = 0_u32;
    visit_elements(archive, sheet_path, "row", |row| {
        // The XML counts rows from 1. A row that states no number follows the one before it.
        let stated_number = attribute(row, "r").and_then(|text| text.parse().ok());
        number = stated_number.unwrap_or(number.saturating_add(1)).max(1);
        if matches!(attribute(row, "hidden").as_deref(), Some("1" | "true")) {
            hidden.push(number - 1..=number - 1);
        }
    });
    hidden
}

/// Visits each element of this name in one file of the archive. Damage ends the walk, and is left for calamine to report.
fn visit_elements(archive: &mut Archive, path: &str, name: &str, mut visit: impl FnMut(&BytesStart)) {
    let Ok(entry) = archive.by_name(path) else { return };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(entry));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) if element.local_name().as_ref() == name => {
                visit(&element)
            }
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found =
        element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}
