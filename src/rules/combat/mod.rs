//! Fighting: sight, engagement, attacks, targets and skills.

pub mod attack;
pub mod blow;
pub mod contact;
pub mod damage;
pub mod engagement;
pub mod sight;
pub mod skills;
pub mod slopes;
pub mod targeting;
pub mod weapons;

pub use blow::{AttackArc, Preview, Stand};
pub use engagement::Engagement;
pub(super) use engagement::Holds;
