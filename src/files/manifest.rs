//! `mod.ron`.

use super::Document;
use crate::rules::Fault;
use serde::Deserialize;

/// The newest Lua API that this program has.
const API: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub name: String,
    pub description: String,
    pub version: String,
    pub api: Option<u32>,
    pub depends: Vec<String>,
    pub optional: bool,
    /// Mods that are left out while this one is loaded.
    pub replaces: Vec<String>,
    /// Only for the base mod: see `Names::yielded`.
    pub yields: Vec<String>,
}

impl Manifest {
    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.check_version("api", API)?;
        document.parse()
    }
}
