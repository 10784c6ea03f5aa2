//! The levels of `--fail-on`.

/// What turns a run red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailOn {
    #[default]
    Change,
    Regression,
    Failed,
    Lenient,
    Never,
}

impl FailOn {
    pub const ALL: [Self; 5] = [Self::Change, Self::Regression, Self::Failed, Self::Lenient, Self::Never];

    pub fn name(self) -> &'static str {
        match self {
            Self::Change => "change",
            Self::Regression => "regression",
            Self::Failed => "failed",
            Self::Lenient => "lenient",
            Self::Never => "never",
        }
    }
}
