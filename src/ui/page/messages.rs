//! What the window and the page say to each other, as JSON. `web/src/messages.d.ts` has the same types.

use crate::platform::{take_page_request, tell_page};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToPage<'a> {
    Mods {
        mods: Vec<ListedMod<'a>>,
    },
    Faults {
        faults: &'a [MarkedFault],
    },
    /// Shows a file in the editor.
    Edit {
        mod_id: &'a str,
        file: &'a str,
        line: u32,
        text: &'a str,
    },
    ShowFiles,
    /// The file's bytes are attached.
    Download {
        name: &'a str,
    },
    DownloadFile {
        path: &'a Path,
    },
    /// The samples are attached, as little-endian floats.
    Sound {
        samples_per_second: f64,
        gains: [f32; 2],
    },
    /// While the window is idle, a few frames a second are enough.
    Idle {
        is_idle: bool,
    },
    /// The answer to a request.
    Notice {
        text: &'a str,
        is_refusal: bool,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedMod<'a> {
    pub id: &'a str,
    /// A mod can be edited only if it has a folder.
    pub folder: Option<&'a Path>,
    pub is_built_in: bool,
    pub files: Vec<&'a str>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MarkedFault {
    /// The mod and the file are empty for a fault that has no place.
    pub mod_id: String,
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
    pub is_warning: bool,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FromPage {
    FilesChanged,
    /// Opens a file, or a scenario by its name.
    Open {
        path: PathBuf,
    },
    /// Asks for `ToPage::Edit`.
    ShowFile {
        place: String,
    },
    NewMod {
        id: String,
    },
    /// Makes a folder of a mod that is built in, or that came with a shared file.
    CopyMod {
        id: String,
    },
    DownloadMod {
        id: String,
    },
    DownloadEverything,
    /// The user has uploaded this file, which the page has put in a temporary folder.
    Uploaded {
        path: PathBuf,
    },
}

impl ToPage<'_> {
    pub fn send(&self) {
        self.send_with(&[]);
    }

    pub fn send_with(&self, attachment: &[u8]) {
        tell_page(&serde_json::to_string(self).expect("a message is plain data"), attachment);
    }
}

impl FromPage {
    pub fn take() -> Option<Self> {
        Some(serde_json::from_slice(&take_page_request()?).expect("the page sends only these requests"))
    }
}
