//! Problems and warnings for standard error, each with its line underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use engine::base::escape::{plain, plain_lines};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::counted;
use std::io::{self, Write};

pub fn write(problems: &Problems, color: bool, out: &mut dyn Write) -> io::Result<()> {
    let renderer =
        if color { Renderer::styled() } else { Renderer::plain() }.term_width(super::terminal::WIDTH);
    for (list, noun) in [(&problems.warnings, "more warning"), (&problems.errors, "more problem")] {
        list.listed.iter().try_for_each(|problem| writeln!(out, "{}\n", render(problem, &renderer)))?;
        if list.unlisted > 0 {
            writeln!(out, "… and {}\n", counted(list.unlisted, noun))?;
        }
    }
    Ok(())
}

fn render(Problem(problem): &Problem, renderer: &Renderer) -> String {
    let level = if problem.is_warning { Level::WARNING } else { Level::ERROR };
    let (title, rest) = problem
        .message
        .split_once('\n')
        .map_or((&*problem.message, None), |(title, rest)| (title, Some(rest)));
    let mut group = Group::with_title(level.primary_title(plain(title)));
    match (&problem.place, &problem.excerpt) {
        (Some(place), Some(excerpt)) => {
            let [before, marked, after] =
                [0..excerpt.span.start, excerpt.span.clone(), excerpt.span.end..excerpt.text.len()]
                    .map(|part| plain(&excerpt.text[part]));
            let span = before.len()..before.len() + marked.len();
            // Escaped again whole, since a command may lie across the parts; that only ever lengthens it.
            let line = plain(&[before, marked, after].concat());
            let span = line.floor_char_boundary(span.start)..line.floor_char_boundary(span.end);
            let snippet =
                Snippet::source(line).line_start(place.line.unwrap_or(1) as usize).path(plain(&place.file));
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        (Some(place), None) => group = group.element(Origin::path(plain(&place.to_string()))),
        (None, _) => {}
    }
    let group = group.elements(rest.map(|rest| Level::NOTE.no_name().message(plain_lines(rest))));
    renderer.render(&[group.elements(problem.help.as_ref().map(|help| Level::HELP.message(plain(help))))])
}
