//! Problems and warnings for standard error, each with its line underlined.

use crate::formats::terminal::WIDTH;
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use engine::base::escape::{terminal_safe, terminal_safe_lines};
use engine::base::problem::{Excerpt, Place, Problem, Problems};
use engine::base::wording::counted;
use std::io::{self, Write};

pub fn write(problems: &Problems, color: bool, out: &mut dyn Write) -> io::Result<()> {
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    let renderer = renderer.term_width(WIDTH);
    for (list, noun) in [(&problems.warnings, "more warning"), (&problems.errors, "more problem")] {
        for problem in &list.listed {
            writeln!(out, "{}\n", render(problem, &renderer))?;
        }
        if list.unlisted > 0 {
            writeln!(out, "… and {}\n", counted(list.unlisted, noun))?;
        }
    }
    Ok(())
}

fn render(Problem(problem): &Problem, renderer: &Renderer) -> String {
    let level = if problem.is_warning { Level::WARNING } else { Level::ERROR };
    let (title, further_lines) = match problem.message.split_once('\n') {
        Some((first_line, rest)) => (first_line, Some(rest)),
        None => (&*problem.message, None),
    };
    let mut group = Group::with_title(level.primary_title(terminal_safe(title)));
    if let Some(place) = &problem.place {
        group = match &problem.excerpt {
            Some(excerpt) => group.element(underlined(place, excerpt)),
            None => group.element(Origin::path(terminal_safe(&place.to_string()))),
        };
    }
    if let Some(lines) = further_lines {
        group = group.element(Level::NOTE.no_name().message(terminal_safe_lines(lines)));
    }
    if let Some(help) = &problem.help {
        group = group.element(Level::HELP.message(terminal_safe_lines(help)));
    }
    renderer.render(&[group])
}

/// The excerpt's line, made safe for a terminal, with its span marked.
fn underlined(place: &Place, excerpt: &Excerpt) -> Snippet<'static, Annotation<'static>> {
    // Escaping changes lengths, so the parts are escaped one by one to find where the span now lies.
    let before = terminal_safe(&excerpt.text[..excerpt.span.start]);
    let marked = terminal_safe(&excerpt.text[excerpt.span.clone()]);
    let after = terminal_safe(&excerpt.text[excerpt.span.end..]);
    let start = before.len();
    let end = start + marked.len();
    // A CI command may lie across two parts, so the whole line is escaped again. That can only lengthen it.
    let line = terminal_safe(&[before, marked, after].concat());
    let span = line.floor_char_boundary(start)..line.floor_char_boundary(end);
    Snippet::source(line)
        .line_start(place.line.unwrap_or(1) as usize)
        .path(terminal_safe(&place.file))
        .annotation(AnnotationKind::Primary.span(span))
}
