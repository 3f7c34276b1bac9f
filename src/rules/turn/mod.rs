//! Who acts when: initiative, the queue, the turn's start and end, and victory.

pub(super) mod cycle;
pub mod initiative;
pub mod plans;
pub mod queue;
pub(super) mod victory;
