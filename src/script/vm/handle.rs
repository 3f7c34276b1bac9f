//! Handles: how Lua refers to a battle, a unit or a formation.
//!
//! A handle is a light userdata that packs a battle's serial with an index. Handles are therefore equal by value,
//! cost no allocation, and as table keys come out in the same order in every process.

use crate::rules::state::{Actor, FormationId, UnitId};
use crate::rules::{Battle, string_enum};
use mlua::LightUserData;

/// Lua hashes only the low 32 bits of a pointer, so on 64-bit systems the serial cannot affect a table's order.
const SERIAL_SHIFT: u32 = if usize::BITS > 32 { 32 } else { 22 };

/// The lowest bits say what kind of handle it is. The index lies between them and the serial.
const TAG_BITS: u32 = 2;
const TAG_MASK: usize = (1 << TAG_BITS) - 1;
const UNIT_TAG: usize = 1;
const FORMATION_TAG: usize = 2;
const BATTLE_TAG: usize = 3;

string_enum! { Class { Battle = "battle", Unit = "unit", Formation = "formation" } }

#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    pub serial: u32,
    /// This is `None` in the handle of the battle itself.
    pub actor: Option<Actor>,
}

impl Handle {
    /// No battle has this serial, since serials start at 1.
    pub const NO_BATTLE: Self = Self { serial: 0, actor: None };

    pub fn of(battle: &Battle) -> Self {
        Self { serial: battle.serial() & (usize::MAX >> SERIAL_SHIFT) as u32, actor: None }
    }

    #[inline]
    pub fn unpack(bits: usize) -> Self {
        let index = ((bits & ((1 << SERIAL_SHIFT) - 1)) >> TAG_BITS) as u32;
        let actor = match bits & TAG_MASK {
            UNIT_TAG => Some(Actor::Unit(UnitId(index))),
            FORMATION_TAG => Some(Actor::Formation(FormationId(index))),
            _ => None,
        };
        Self { serial: (bits >> SERIAL_SHIFT) as u32, actor }
    }

    #[inline]
    pub fn pack(self) -> usize {
        let low = match self.actor {
            Some(Actor::Unit(unit)) => unit.index() << TAG_BITS | UNIT_TAG,
            Some(Actor::Formation(formation)) => formation.index() << TAG_BITS | FORMATION_TAG,
            None => BATTLE_TAG,
        };
        (self.serial as usize) << SERIAL_SHIFT | low
    }

    #[inline]
    pub fn to_userdata(self) -> LightUserData {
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
