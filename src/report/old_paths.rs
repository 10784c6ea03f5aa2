//! The paths that the command line still uses. Each one only leads to an item that lives elsewhere.

pub use crate::accept as acceptance;
pub use crate::calc as answers;
pub use crate::calc as tabulation;
pub use crate::check::write;
pub use crate::compare as comparison;
pub use crate::diagnose as diagnosis;
pub use crate::discover as discovery;
pub use crate::solve as solutions;
pub use crate::suggest as suggestions;

pub mod table {
    use crate::check::{self, ValuesShown};
    use crate::terminal::Card;
    use project::check::ListedReading;

    pub use crate::check::VALUE_COLUMNS as VALUE_HEADERS;

    pub fn reading_card(listed: &ListedReading, all: bool) -> Card {
        check::reading_card(listed, if all { ValuesShown::All } else { ValuesShown::NotExact })
    }
}

pub mod explanation {
    use crate::explain::json::ExplanationJson;
    use research::explain::Explanation;

    pub use crate::explain::{first_differences as partings, steps, table};

    pub fn to_json(explanation: &Explanation) -> ExplanationJson {
        ExplanationJson::new(explanation)
    }
}

pub mod predictions {
    use crate::explain::json::ExplanationJson;
    use engine::schema::Field;
    use project::calculator::Possible;

    pub fn with_outputs(json: ExplanationJson, fields: &[&Field], outputs: &[Possible]) -> ExplanationJson {
        json.with_outputs(fields, outputs)
    }
}

pub mod json {
    use crate::JsonDocument;
    use crate::explain::json::ExplanationJson;

    pub use crate::check::write_json as write;

    pub type Node<'a> = JsonDocument<'a>;

    impl JsonDocument<'_> {
        pub fn document() -> Self {
            Self::of_results(Vec::<ExplanationJson>::new())
        }

        pub fn list<T>(
            items: impl IntoIterator<Item = T>,
            to_json: impl FnMut(T) -> ExplanationJson,
        ) -> Vec<ExplanationJson> {
            items.into_iter().map(to_json).collect()
        }

        pub fn node(self, _key: &str, results: Vec<ExplanationJson>) -> Self {
            Self::of_results(results)
        }
    }
}
