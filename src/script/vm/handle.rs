//! Handles: how Lua refers to a battle, a unit or a formation.
//!
//! A handle is a light userdata that packs a battle's serial with an index. Handles are therefore equal by value,
//! cost no allocation, and as table keys come out in the same order in every process.

use crate::rules::state::{Actor, FormationId, UnitId};
use crate::rules::{Battle, string_enum};
use mlua::LightUserData;

/// Lua hashes only the low 32 bits of a pointer, so on 64-bit systems the serial cannot affect a table's order.
const SERIAL_SHIFT: u32 = if usize::BITS > 32 { 32 } else { 22 };

string_enum! { Class { Battle = "battle", Unit = "unit", Formation = "formation" } }

#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    pub serial: u32,
    /// None for the battle itself.
    pub actor: Option<Actor>,
}

impl Handle {
    /// Serials start at 1.
    pub const NO_BATTLE: Self = Self { serial: 0, actor: None };

    pub fn of(battle: &Battle) -> Self {
        Self { serial: battle.serial() & (usize::MAX >> SERIAL_SHIFT) as u32, actor: None }
    }

    #[inline]
    pub fn unpack(bits: usize) -> Self {
        let index = ((bits & ((1 << SERIAL_SHIFT) - 1)) >> 2) as u32;
        let actor = match bits & 3 {
            1 => Some(Actor::Unit(UnitId(index))),
            2 => Some(Actor::Formation(FormationId(index))),
            _ => None,
        };
        Self { serial: (bits >> SERIAL_SHIFT) as u32, actor }
    }

    #[inline]
    fn pack(self) -> usize {
        let low = match self.actor {
            Some(Actor::Unit(unit)) => unit.index() << 2 | 1,
            Some(Actor::Formation(formation)) => formation.index() << 2 | 2,
            None => 3,
        };
        (self.serial as usize) << SERIAL_SHIFT | low
    }

    #[inline]
    pub fn owned(self) -> LightUserData {
        LightUserData(std::ptr::without_provenance_mut(self.pack()))
    }

    pub fn class(self) -> Class {
        match self.actor {
            None => Class::Battle,
            Some(Actor::Unit(_)) => Class::Unit,
            Some(Actor::Formation(_)) => Class::Formation,
        }
    }
}
