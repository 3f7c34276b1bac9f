//! The window's dealings with the browser's page around it, which has the mod editor and the list of files.
//!
//! This is compiled and tested on the desktop too, where no request ever comes and no message goes anywhere.

pub mod belongings;
pub mod link;
pub mod messages;
