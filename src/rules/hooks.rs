//! Places where mods may change a rule's result.

use super::*;
use crate::grid::Tile;
use smallvec::SmallVec;

words! {
    HookKind {
        Chance = "chance", DamageDealt = "damage_dealt", DamageTaken = "damage_taken",
        Engages = "engages", EngagedBy = "engaged_by", StoppedBy = "stopped_by", Steps = "steps",
        Roll = "roll", TurnOrder = "turn_order", Victory = "victory",
    }
}

impl HookKind {
    fn bit(self) -> u16 {
        1 << self as u16
    }

    pub fn has_bearer(self) -> bool {
        !matches!(self, Self::TurnOrder | Self::Victory)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub kind: HookKind,
    /// Its place in load order.
    pub order: u32,
    pub callback: Callback,
}

pub type Hooks = Vec<Hook>;

#[derive(Clone, Copy, Debug)]
pub enum HookContext {
    Blow { attacker: UnitId, target: UnitId, arc: Arc },
    Contact { unit: UnitId, enemy: UnitId },
    Zone { unit: UnitId, tile: Tile },
    Unit(UnitId),
    Battle,
}

/// A hook gives back the same variant that it was given.
#[derive(Clone, Debug)]
pub enum HookValue {
    Number(f64),
    Flag(bool),
    Engagement(Engagement),
    Turn(Vec<Entry>),
    Verdict(Option<Outcome>),
}

pub trait Hookable: Sized {
    fn wrap(self) -> HookValue;
    fn unwrap(value: HookValue) -> Self;
}

macro_rules! hookable {
    ($($variant:ident($inner:ty)),+) => {$(
        impl Hookable for $inner {
            fn wrap(self) -> HookValue {
                HookValue::$variant(self)
            }

            fn unwrap(value: HookValue) -> Self {
                let HookValue::$variant(inner) = value else { unreachable!("a hook changed its value's type") };
                inner
            }
        }
    )+};
}
hookable!(Number(f64), Flag(bool), Engagement(Engagement), Turn(Vec<Entry>), Verdict(Option<Outcome>));

impl Battle {
    /// Everyone's hooks, and the bearer's own.
    fn each_hook(&self, bearer: Option<UnitId>, mut visit: impl FnMut(&Hook)) {
        let rules = self.rules();
        rules.hooks.iter().for_each(&mut visit);
        let Some(unit) = bearer.map(|bearer| &self[bearer]) else { return };
        rules.units[unit.kind].hooks.iter().for_each(&mut visit);
        if let Some(formation) = unit.formation() {
            rules.formations[self[formation].kind].hooks.iter().for_each(&mut visit);
        }
        unit.statuses.iter().flat_map(|status| &rules.statuses[status.id].hooks).for_each(visit);
    }

    pub(super) fn hook_bits(&self, bearer: UnitId) -> u16 {
        let mut bits = 0;
        self.each_hook(Some(bearer), |hook| bits |= hook.kind.bit());
        bits
    }

    #[inline]
    pub(super) fn has_hook(&self, kind: HookKind, bearer: Option<UnitId>) -> bool {
        match bearer {
            Some(bearer) => self.figures(bearer).hooks & kind.bit() != 0,
            None => self.rules().hooks.iter().any(|hook| hook.kind == kind),
        }
    }

    /// Passes a value through everyone's hooks and the bearer's own, in load order.
    #[inline(always)]
    pub(super) fn hooked<T: Hookable>(
        &self,
        kind: HookKind,
        bearer: Option<UnitId>,
        context: HookContext,
        value: T,
    ) -> Result<T, Fault> {
        if self.has_hook(kind, bearer) {
            self.run_hooks(kind, bearer, context, value.wrap()).map(T::unwrap)
        } else {
            Ok(value)
        }
    }

    #[cold]
    fn run_hooks(
        &self,
        kind: HookKind,
        bearer: Option<UnitId>,
        context: HookContext,
        value: HookValue,
    ) -> Result<HookValue, Fault> {
        let mut hooks = SmallVec::<[Hook; 4]>::new();
        self.each_hook(bearer, |hook| hooks.extend((hook.kind == kind).then_some(*hook)));
        hooks.sort_by_key(|hook| hook.order);
        let chain = |value, hook| self.rules().scripts.hook(hook, self, context, value);
        hooks.into_iter().try_fold(value, chain)
    }
}
