//! Lines of text, which may end in `\n`, `\r\n` or `\r`.

use memchr::memchr2;

/// How many line ends there are.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn count_lines(bytes: &[u8]) -> u64 {
    // Vector instructions add many bytes at a time, and the count for a chunk of this size fits in a byte.
    const CHUNK: usize = 128;
    let Some((last, all_but_last)) = bytes.split_last() else { return 0 };
    let mut count = u64::from(matches!(last, b'\n' | b'\r'));
    for (chunk, next_bytes) in all_but_last.chunks(CHUNK).zip(bytes[1..].chunks(CHUNK)) {
        let mut ends = 0_u8;
        for (byte, next) in chunk.iter().zip(next_bytes) {
            ends += u8::from((*byte == b'\n') | ((*byte == b'\r') & (*next != b'\n')));
        }
        count += u64::from(ends);
    }
    count
}

/// The offsets at which the line that holds `from` ends and the next one starts, or `None` if no line end follows.
pub fn line_end(bytes: &[u8], from: usize) -> Option<(usize, usize)> {
    let end = from + memchr2(b'\n', b'\r', &bytes[from..])?;
    let ending_length = if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    Some((end, end + ending_length))
}

/// Where the line after the one that holds `from` starts. That is the end of the text if there is no such line.
pub(super) fn next_line_start(text: &str, from: usize) -> usize {
    line_end(text.as_bytes(), from).map_or(text.len(), |(_, next)| next)
}

/// Each line's number, counting from `first_line`, and its text without the line end.
pub fn lines(text: &str, first_line: u64) -> impl Iterator<Item = (u64, &str)> {
    let mut start = 0;
    (first_line..).map_while(move |number| {
        if start >= text.len() {
            return None;
        }
        let (end, next) = line_end(text.as_bytes(), start).unwrap_or((text.len(), text.len()));
        let line = &text[start..end];
        start = next;
        Some((number, line))
    })
}
