//! `mod.ron`.

use super::{Document, read_version};
use crate::rules::Fault;
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

/// The newest Lua API that this program has.
const API: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub name: String,
    pub description: String,
    pub version: String,
    pub api: Option<u32>,
    /// Parsing leaves only the ids here, and moves any versions to `wanted`.
    pub depends: Vec<String>,
    /// The versions that `depends` asks for, each with its mod and the words that asked.
    #[serde(skip)]
    pub wanted: Vec<(String, VersionReq, String)>,
    /// Folders whose files run only when they are required.
    pub libraries: Vec<String>,
    pub optional: bool,
    /// Mods that are left out while this one is loaded.
    pub replaces: Vec<String>,
}

impl Manifest {
    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.check_version("api", API)?;
        let mut manifest: Self = document.parse()?;
        for entry in &mut manifest.depends {
            let Some(sign) = entry.find(['<', '>', '=', '^', '~', '≥', '≤']) else { continue };
            let id = entry[..sign].trim().to_owned();
            let words = entry[sign..].trim().to_owned();
            let plain = words.replace("==", "=").replace('≥', ">=").replace('≤', "<=");
            let versions = VersionReq::parse(&plain).map_err(|error| {
                Fault::new(format!("cannot read the version in {entry:?}: {error}"))
                    .at(document.origin_of_word(Some(entry), &["depends"]))
                    .hint(format!("write it as in \"{id} >= 1.2\" or \"{id} >= 1.2, < 2\""))
            })?;
            manifest.wanted.push((id.clone(), versions, words));
            *entry = id;
        }

        for folder in &mut manifest.libraries {
            *folder = folder.replace('\\', "/").trim_start_matches("./").trim_matches('/').to_owned();
        }
        Ok(manifest)
    }

    pub fn version_number(&self) -> Option<Version> {
        read_version(&self.version)
    }
}
