//! The setup as a file in the project's zip, so that the choices come back when the zip is opened.

use super::model::Setup;
use crate::workspace::Workspace;
use project::config::FILE_NAME;
use serde::{Deserialize, Serialize};

const PATH: &str = "workbench.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredSetup {
    format: u32,
    /// The config that the setup wrote. If somebody has edited that since, the setup must not write over it.
    config: String,
    setup: Setup,
}

impl Workspace {
    pub(crate) fn store_setup(&mut self) {
        let (Some(setup), Some(config)) = (self.focus.setup.clone(), self.text(FILE_NAME)) else { return };
        if let Ok(json) =
            serde_json::to_vec_pretty(&StoredSetup { format: FORMAT, config: config.to_owned(), setup })
        {
            self.write(PATH, json);
        }
    }

    pub(crate) fn restore_setup(&mut self) {
        let Some(Ok(stored)) = self.text(PATH).map(serde_json::from_str::<StoredSetup>) else { return };
        let is_config_unchanged =
            self.text(FILE_NAME).is_some_and(|config| config.lines().eq(stored.config.lines()));
        // A setup would guess its columns from one file, whatever the others hold.
        let readings = self.contents.keys().filter(|path| path.starts_with("fixtures/"));
        if stored.format == FORMAT && is_config_unchanged && readings.eq([&stored.setup.path]) {
            self.focus.setup = Some(stored.setup);
            self.set_file(PATH.to_owned(), None);
        }
    }
}
