//! Lines of text, whatever ends them.

use memchr::memchr2;

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn count_lines(bytes: &[u8]) -> u64 {
    let Some((last, rest)) = bytes.split_last() else { return 0 };
    let mut count = u64::from(matches!(last, b'\n' | b'\r'));
    for (here, next) in rest.chunks(128).zip(bytes[1..].chunks(128)) {
        let mut ends = 0_u8;
        for (here, next) in here.iter().zip(next) {
            ends += u8::from((*here == b'\n') | ((*here == b'\r') & (*next != b'\n')));
        }
        count += u64::from(ends);
    }
    count
}

/// The end of the line that holds `from`, and the start of the next.
pub fn line_end(bytes: &[u8], from: usize) -> Option<(usize, usize)> {
    let end = from + memchr2(b'\n', b'\r', &bytes[from..])?;
    Some((end, end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }))
}

/// Each line with its number, whatever ends it.
pub fn lines(text: &str, first_line: u64) -> impl Iterator<Item = (u64, &str)> {
    let mut start = 0;
    (first_line..).map_while(move |line| {
        let (end, next) = line_end(text.as_bytes(), start).unwrap_or((text.len(), text.len()));
        let from = std::mem::replace(&mut start, next);
        (from < text.len()).then(|| (line, &text[from..end]))
    })
}
