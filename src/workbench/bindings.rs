//! What JavaScript calls. A method that cannot do its job throws a [`Refusal`].

use crate::archive;
use crate::blocks::Report;
use crate::changes::{Changes, ProjectFile};
use crate::contents::Contents;
use crate::correction::Correction;
use crate::graded_rows::RowKey;
use crate::grades::Grades;
use crate::notices::{Notice, Refusal};
use crate::outline::Outline;
use crate::pausable_search;
use crate::plot::{PlotData, PlotQuery};
use crate::publish::{Download, Product};
use crate::reports::{Question, RowDetails};
use crate::search::{Proposal, Search, SearchResult};
use crate::setup::Setup;
use crate::table_page::{TablePage, TableQuery};
use crate::vocabulary::{Vocabulary, vocabulary};
use crate::workspace::{Focus, Workspace};
use engine::base::problem::Problems;
use readings::Evidence;
use report::page::project_of_page;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

type Answer<T> = Result<Ts<T>, JsValue>;

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Edit {
    /// Starts a project from a file. `isMadeUp` says that its readings were not seen in a game.
    Start {
        file: ProjectFile,
        #[serde(rename = "isMadeUp")]
        is_made_up: bool,
    },
    /// Opens a project that came from elsewhere.
    Open,
    /// With `afresh`, the table and the output are guessed.
    SetUp {
        setup: Box<Setup>,
        afresh: bool,
    },
    ReplaceSource {
        file: ProjectFile,
    },
    Correct {
        correction: Correction,
    },
    OpenSuite {
        name: String,
    },
    CopyVersion,
    RemoveVersion,
    MakeCurrent,
    Take {
        proposal: Proposal,
    },
}

/// A project from elsewhere.
#[derive(Serialize, Tsify)]
pub struct Imported {
    files: Vec<ProjectFile>,
    notes: Vec<String>,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(Workspace);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| note_panic(panic.payload_as_str().unwrap_or("a bug"))));
        Self::default()
    }

    /// With no bytes, the file is removed.
    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, path: String, bytes: Option<Vec<u8>>) {
        self.0.set_file(path, bytes.map(Into::into));
    }

    #[wasm_bindgen(js_name = setFocus)]
    pub fn set_focus(&mut self, focus: Ts<Focus>) -> Result<(), JsValue> {
        self.0.set_focus(read(&focus)?);
        Ok(())
    }

    pub fn vocabulary(&self) -> Answer<Vocabulary> {
        answer(Ok(vocabulary()))
    }

    /// Gives no files if they hold more than `most_bytes`.
    pub fn unzip(&self, bytes: &[u8], most_bytes: u32) -> Result<Option<Ts<Imported>>, JsValue> {
        let files = archive::unzip(bytes, most_bytes.into()).map_err(Problems::from).transpose();
        files.map(|files| answer(files.map(|files| Imported { files, notes: Vec::new() }))).transpose()
    }

    /// `suite` is the JSON that a page hands over.
    #[wasm_bindgen(js_name = projectOfPage)]
    pub fn project_of_page(&self, suite: &str) -> Answer<Imported> {
        answer(project_of_page(suite).map(|project| Imported {
            files: project.files.into_iter().map(|(path, text)| ProjectFile::new(path, text)).collect(),
            notes: project.notes,
        }))
    }

    pub fn contents(&self, setup: Ts<Setup>) -> Answer<Contents> {
        answer(self.0.contents(&read(&setup)?))
    }

    pub fn edit(&self, edit: Ts<Edit>) -> Answer<Changes> {
        let edit = read(&edit)?;
        answer(self.0.changes_from(|workspace| match edit {
            Edit::SetUp { setup, afresh: true } => workspace.set_up_afresh(*setup),
            Edit::SetUp { setup, afresh: false } => workspace.set_up(*setup),
            Edit::Start { file, is_made_up } => {
                let evidence = if is_made_up { Evidence::Synthetic } else { Evidence::Observed };
                let setup = Setup::for_file(file.path, evidence);
                workspace.write(&setup.path, file.bytes);
                workspace.set_up_afresh(setup)
            }
            Edit::Open => {
                workspace.restore_setup();
                workspace.open_suite(None)
            }
            Edit::ReplaceSource { file } => workspace.replace_source(file.path, &file.bytes),
            Edit::Correct { correction } => workspace.correct(&correction),
            Edit::OpenSuite { name } => workspace.open_suite(Some(&name)),
            Edit::CopyVersion => workspace.copy_open_version(),
            Edit::RemoveVersion => workspace.remove_open_version(),
            Edit::MakeCurrent => {
                workspace.make_open_version_current();
                Ok(())
            }
            Edit::Take { proposal } => workspace.take(&proposal),
        }))
    }

    pub fn outline(&self) -> Answer<Outline> {
        answer(self.0.outline())
    }

    pub fn grades(&self) -> Answer<Grades> {
        answer(Ok(self.0.grades()))
    }

    pub fn table(&self, query: Ts<TableQuery>) -> Answer<TablePage> {
        answer(self.0.table_page(&read(&query)?))
    }

    pub fn row(&self, key: Ts<RowKey>) -> Answer<RowDetails> {
        answer(self.0.row_details(&read(&key)?))
    }

    pub fn plot(&self, query: Ts<PlotQuery>) -> Answer<PlotData> {
        answer(Ok(self.0.plot(&read(&query)?)))
    }

    pub fn report(&self, question: Ts<Question>) -> Answer<Report> {
        answer(self.0.answer(&read(&question)?))
    }

    #[wasm_bindgen(js_name = prepareSearch)]
    pub fn prepare_search(&self, search: Ts<Search>) -> Result<(), JsValue> {
        pausable_search::prepare(self.0.copy(), read(&search)?);
        Ok(())
    }

    /// `runSearch` must be called before this.
    #[wasm_bindgen(js_name = searchResult)]
    pub fn search_result(&self) -> Answer<SearchResult> {
        answer(pausable_search::result())
    }

    pub fn publish(&self, product: Ts<Product>) -> Answer<Download> {
        answer(self.0.publish(&read(&product)?))
    }
}

fn read<T: Tsify<JsType: Clone> + DeserializeOwned>(value: &Ts<T>) -> Result<T, JsValue> {
    Ok(value.to_rust().map_err(JsError::from)?)
}

fn answer<T: Tsify + Serialize>(result: Result<T, Problems>) -> Answer<T> {
    match result {
        Ok(value) => Ok(value.into_ts().map_err(JsError::from)?),
        Err(problems) => {
            Err(Refusal { notices: Notice::list(&problems) }.into_ts().map_err(JsError::from)?.into())
        }
    }
}
