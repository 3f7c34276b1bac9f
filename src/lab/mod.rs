//! Many battles, and what they say.

mod matrix;
mod report;
mod sketch;
mod statistics;
mod table;
mod trial;

pub use matrix::Matrix;
pub use report::Report;
pub use sketch::{Sketch, describe_modifiers};
pub use table::{read_csv, write_csv};
pub use trial::{Progress, Row, Variant, play_all};
