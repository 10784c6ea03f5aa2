//! Looking at a file's first rows, with no schema.

use super::chunks::Chunks;
use super::preview::Preview;
use super::set::CHUNK_BYTES;
use super::set::{Format, Set};
use super::{json, workbook};
use crate::base::json::{Json, Value};
use crate::base::problem::Problems;
use crate::tables::{Heading, Records, lines};

impl Preview {
    fn add_object(&mut self, text: &str) {
        let Ok(Json { value: Value::Object(members), .. }) = Json::parse(text) else { return };
        let mut row = vec![String::new(); self.names.len()];
        for (key, value) in &members {
            let column = self.names.iter().position(|name| name == key).unwrap_or_else(|| {
                self.names.push(key.clone());
                row.push(String::new());
                row.len() - 1
            });
            row[column] = json::to_raw(value).to_text().unwrap_or_else(|_| value.text.to_owned());
        }
        self.rows.push(row);
    }
}

pub(crate) fn preview(set: &Set, is_known: &dyn Fn(&str) -> bool) -> Result<Preview, Problems> {
    let mut preview = Preview::default();
    match set.format {
        Format::Xlsx | Format::Ods => return workbook::preview(set, is_known),
        Format::Json => {
            let (source, spans) = json::array(set)?;
            spans.into_iter().take(Preview::ROWS).for_each(|span| preview.add_object(&source.text[span]));
        }
        Format::JsonLines => {
            let head = String::from_utf8_lossy(Chunks::open(set)?.head()?).into_owned();
            lines(&head, 1).for_each(|(_, text)| preview.add_object(text));
        }
        Format::Delimited | Format::Log => {
            let mut chunks = Chunks::open(set)?;
            let head = String::from_utf8_lossy(chunks.head()?);
            let heading = Heading::find(&head, is_known, &set.name)?;
            let mut records = Records::new(&head, heading.end, heading.next_line, heading.separator);
            // The last record of a full chunk may be cut short.
            let is_whole = |position: usize| head.len() < CHUNK_BYTES || position < head.len();
            while let Some(record) = records.next()
                && preview.rows.len() < Preview::ROWS
                && is_whole(records.position)
            {
                preview.rows.extend(record.cells.map(|cells| cells.into_iter().map(String::from).collect()));
            }
            (preview.semicolons, preview.names) = (heading.separator == b';', heading.names);
        }
    }
    Ok(preview)
}
