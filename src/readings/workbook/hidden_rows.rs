//! Which rows of an xlsx are hidden, which calamine does not say.

use std::collections::HashMap;
use std::io::BufReader;
use std::ops::RangeInclusive;

use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut all = element.attributes().flatten();
    Some(all.find(|own| own.key.local_name().as_ref() == name)?.value.into_owned())
}

/// Damage ends the walk early, and is left for calamine to report.
fn each_element(archive: &mut Archive, part: &str, name: &str, mut visit: impl FnMut(&BytesStart)) {
    let Ok(entry) = archive.by_name(part) else { return };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(entry)), Vec::new());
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

/// For each sheet, in the workbook's order. Rows count from 0.
pub(super) fn hidden_rows(archive: &mut Archive) -> Vec<Vec<RangeInclusive<u32>>> {
    let (mut targets, mut ids) = (HashMap::new(), Vec::new());
    each_element(archive, "xl/_rels/workbook.xml.rels", "Relationship", |own| {
        targets.extend(attribute(own, "Id").zip(attribute(own, "Target")))
    });
    each_element(archive, "xl/workbook.xml", "sheet", |own| {
        ids.push(attribute(own, "id").unwrap_or_default())
    });
    let of_sheet = |id: String| {
        let target = targets.get(&id).map_or("", String::as_str);
        let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
        let (mut hidden, mut number) = (Vec::new(), 0_u32);
        each_element(archive, &part, "row", |row| {
            number = attribute(row, "r")
                .and_then(|own| own.parse().ok())
                .unwrap_or(number.saturating_add(1))
                .max(1);
            if matches!(attribute(row, "hidden").as_deref(), Some("1" | "true")) {
                hidden.push(number - 1..=number - 1);
            }
        });
        hidden
    };
    ids.into_iter().map(of_sheet).collect()
}
