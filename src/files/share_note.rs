//! `share.ron`, which says how the battle in a shared file is to be opened.

use super::Document;
use super::text::ron_options;
use crate::rules::Fault;
use crate::rules::content::{TunableValue, TweakPath};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShareNote {
    pub version: u32,
    /// The mod that the scenario belongs to, which decides what its bare names mean.
    pub scenario_of: Option<String>,
    /// These three are what `--enable`, `--disable` and `--set` would say.
    #[serde(default)]
    pub enable: Vec<String>,
    #[serde(default)]
    pub disable: Vec<String>,
    #[serde(default)]
    pub set: Vec<(TweakPath, TunableValue)>,
}

impl ShareNote {
    pub const VERSION: u32 = 1;
    pub const FILE: &str = "share.ron";

    pub fn parse(document: &Document) -> Result<Self, Fault> {
        document.check_version("version", Self::VERSION)?;
        document.parse()
    }

    pub fn to_ron(&self) -> String {
        let style = ron::ser::PrettyConfig::new().new_line("\n");
        ron_options().to_string_pretty(self, style).expect("a note is plain data") + "\n"
    }
}
