//! Fast queries and scoring that stances build on. The stance decides what it wants, and this module finds it.

mod attacks;
mod enemies;
mod forms;
mod moves;
mod score_map;
mod skills;
mod strikes;
mod surroundings;
mod tie_breaks;

pub use attacks::{Action, best_attack, best_target, strike};
pub use enemies::{centre, nearest_enemy, threats};
pub use forms::{CandidateForm, forms};
pub use moves::{Choice, Weights, best_move};
pub use score_map::{ScoreMap, score_map};
pub use skills::{SkillChoice, best_skill, skill_targets};
pub use tie_breaks::shuffled;
