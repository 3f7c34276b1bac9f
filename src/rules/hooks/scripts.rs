//! The calls that the rules make into mods. The `script` module implements them.

use crate::rules::breakpoint::Local;
use crate::rules::command::{Command, Target};
use crate::rules::content::{Drawn, LayoutInput, PlacedSlot, Reading, Slot};
use crate::rules::hooks::{Hook, HookContext, HookValue};
use crate::rules::state::{Actor, Event, SideId, UnitId};
use crate::rules::{Battle, Fault, Origin};
use std::sync::Arc;

/// A mod's function, which the rules know only by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Callback(pub u32);

/// A callback that is lent `&Battle` can only look; one that is lent `&mut Battle` can draw dice and store data,
/// and, unless it is a stance, cause effects.
pub trait Scripts: std::any::Any {
    fn layout(&self, callback: Callback, input: LayoutInput) -> Result<Arc<[Slot]>, Fault>;
    fn slot_accepts(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<bool, Fault>;
    fn slot_prefers(&self, callback: Callback, battle: &Battle, unit: UnitId, slot: PlacedSlot) -> Result<f64, Fault>;
    fn skill_allows(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<bool, Fault>;
    fn skill_score(&self, callback: Callback, battle: &Battle, user: Actor, target: Target) -> Result<f64, Fault>;
    fn use_skill(&self, callback: Callback, battle: &mut Battle, user: Actor, target: Target) -> Result<(), Fault>;
    fn decide(&self, callback: Callback, battle: &mut Battle, actor: Actor) -> Result<Command, Fault>;
    fn plan(&self, callback: Callback, view: &mut Battle, side: SideId) -> Result<(), Fault>;
    fn handle(&self, callback: Callback, battle: &mut Battle, event: &Event) -> Result<(), Fault>;
    fn hook(&self, hook: Hook, battle: &Battle, context: HookContext, value: HookValue) -> Result<HookValue, Fault>;
    fn gauge(&self, callback: Callback, battle: &Battle, actor: Actor) -> Result<Option<Reading>, Fault>;
    fn overlay(&self, callback: Callback, battle: &Battle) -> Result<Vec<Drawn>, Fault>;
    /// Runs a line typed at the console, and gives what it returned as text. The `locals` become its globals.
    fn console(&self, battle: &mut Battle, code: &str, locals: &[(String, Local)]) -> Result<String, Fault>;
    fn origin(&self, callback: Callback) -> Origin;
}
