//! Turning a template into a pattern for one suite, whether it comes from the config or from `--line`.

use engine::base::names::{closest, fold_name};
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use engine::schema::{Field, FieldKind, Schema};
use readings::{Facts, Holds, Pattern, Patterns, Template};

pub(super) fn pattern_of(template: &Template, schema: &Schema) -> Result<Pattern, Problem> {
    Pattern::of_template(template, &|name| Holds::of(schema.fields().find(|field| field.is_called(name))))
}

/// A template may have names that the suite does not read. But one that is nearly the name of an input with a default
/// is refused, since every reading would otherwise get that default.
pub(super) fn check_reading_template(template: &Template, schema: &Schema) -> Result<(), Problem> {
    let has = |field: &Field| template.names().any(|name| field.is_called(name));
    if !schema.outputs.iter().any(|output| has(&output.field)) {
        let output = schema.output_names().next().unwrap_or_default();
        let message = format!("the template {} takes no output", quoted(template.text()));
        return Err(Problem::new(message).help(format!("write {{{output}}} where the line has that value")));
    }
    for name in template.names().filter(|name| !schema.fields().any(|field| field.is_called(name))) {
        let is_flag = template.flag_text(name).is_some();
        let could_be_meant = |input: &&Field| {
            // `{target}` is no misspelling of `target_level`, but the flag `{critical?...}` is one of `crit`.
            let is_longer_name = fold_name(&input.name).starts_with(&fold_name(name));
            !has(input)
                && input.default.is_some()
                && is_flag == (input.kind == FieldKind::Bool)
                && (is_flag || !is_longer_name)
        };
        if let Some(meant) =
            closest(name, schema.inputs.iter().filter(could_be_meant).map(|input| input.name.as_str()))
        {
            let message = format!("the template's {} is not an input or an output", quoted(name));
            return Err(Problem::new(message)
                .help(format!("did you mean `{meant}`? If not, give it a less similar name")));
        }
    }
    Ok(())
}

/// The config's patterns, with the templates of `--line` in place of those that make readings.
pub(crate) fn patterns_with_flags(
    config: Option<&Patterns>,
    flags: &Facts,
    schema: &Schema,
) -> Result<Patterns, Problem> {
    let mut schema = schema.clone();
    for field in schema.inputs.iter_mut().chain(schema.outputs.iter_mut().map(|output| &mut output.field)) {
        field.aliases.extend(flags.headings_of(&field.name));
    }
    let mut patterns = Patterns { readings: Vec::new(), ..config.cloned().unwrap_or_default() };
    for template in &flags.lines {
        check_reading_template(template, &schema)?;
        patterns.readings.push(pattern_of(template, &schema)?);
    }
    Ok(patterns)
}
