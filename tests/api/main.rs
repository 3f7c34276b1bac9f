//! The annotations in `assets/api/acies.lua`, held to the engine and to the reference that is made from them.
//!
//! `taken` tries values on the engine, and `given` watches those that come from it. Both follow the annotations, so
//! a new one is checked at once. If it needs more than its type says, the failure names the file to add that to.

mod annotations;
mod cases;
mod examples;
mod given;
mod mutations;
mod reference;
mod sample_mod;
mod taken;
mod types;
