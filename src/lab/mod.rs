//! Many battles, and what they say.

mod formation_preview;
mod matrix;
mod report;
mod statistics;
mod table;
mod trial;

pub use formation_preview::{FormationPreview, describe_modifiers};
pub use matrix::Matrix;
pub use report::Report;
pub use table::{read_csv, write_csv};
pub use trial::{Progress, Row, Variant, play_all};
