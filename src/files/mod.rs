//! The versioned formats of scenarios, manifests and saves, and reading and writing them safely.

mod challenge;
mod locate;
mod manifest;
mod output;
mod respell;
mod save;
mod saved_map;
mod saved_state;
mod scenario;
mod scenario_map;
mod scenario_names;
mod scenario_paths;
mod scenario_position;
mod scenario_setup;
mod scenario_writer;
mod share_note;
mod text;
mod validate;
mod version;

pub use challenge::{Challenge, Design, DesignTask};
pub use manifest::Manifest;
pub use output::Output;
pub use save::{Save, SavedMod};
pub use scenario::{FormationEntry, Player, Scenario, SideEntry, Troops, UnitEntry, with_owner};
pub use share_note::ShareNote;
pub use text::{Document, decode, read_limited, read_up_to, write_atomically};
pub use version::{meets, read_version};

#[cfg(test)]
mod tests;
