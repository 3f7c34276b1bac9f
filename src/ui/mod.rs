pub struct Launch { pub project: crate::project::Project, pub file: Option<std::path::PathBuf>, pub seed: Option<u64>, pub turns: u32, pub screenshot: Option<std::path::PathBuf>, pub size: (u32,u32) }
pub fn open(_: Launch) -> Result<(), Vec<crate::rules::Fault>> { Ok(()) }
pub const DEMO: &str = "demo";
