//! Places where mods may change a rule's result.

use super::*;
use crate::grid::Tile;

words! {
    HookKind {
        Chance = "chance", DamageDealt = "damage_dealt", DamageTaken = "damage_taken",
        Engages = "engages", EngagedBy = "engaged_by", StoppedBy = "stopped_by", Steps = "steps",
        Roll = "roll", TurnOrder = "turn_order", Victory = "victory",
    }
}

impl HookKind {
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

/// Where a ruleset has hooks of one kind, so that nobody pays for looking where there are none.
#[derive(Clone, Copy, Default)]
pub struct Hooked {
    pub everyone: bool,
    pub units: bool,
    pub formations: bool,
    pub statuses: bool,
}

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
    fn hooks_on(&self, kind: HookKind, bearer: Option<UnitId>) -> impl Iterator<Item = &Hook> {
        let rules = self.rules();
        let borne = bearer.into_iter().flat_map(move |bearer| {
            let unit = &self[bearer];
            let of_formation = unit.seat.map(|seat| &rules.formations[self[seat.formation].kind].hooks);
            let of_statuses = unit.statuses.iter().flat_map(|status| &rules.statuses[status.id].hooks);
            rules.units[unit.kind].hooks.iter().chain(of_formation.into_iter().flatten()).chain(of_statuses)
        });
        rules.hooks.iter().chain(borne).filter(move |hook| hook.kind == kind)
    }

    #[inline]
    pub(super) fn has_hook(&self, kind: HookKind, bearer: Option<UnitId>) -> bool {
        let (rules, Hooked { everyone, units, formations, statuses }) =
            (self.rules(), self.rules().hooked[kind as usize]);
        let among = |hooks: &Hooks| hooks.iter().any(|hook| hook.kind == kind);
        let bears = |unit: &Unit| {
            (statuses && unit.statuses.iter().any(|status| among(&rules.statuses[status.id].hooks)))
                || (formations
                    && unit.seat.is_some_and(|seat| among(&rules.formations[self[seat.formation].kind].hooks)))
                || (units && among(&rules.units[unit.kind].hooks))
        };
        everyone || ((units || formations || statuses) && bearer.is_some_and(|bearer| bears(&self[bearer])))
    }

    /// Passes a value through everyone's hooks and the bearer's own, in load order.
    #[inline]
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
        let mut hooks: Vec<Hook> = self.hooks_on(kind, bearer).copied().collect();
        hooks.sort_by_key(|hook| hook.order);
        let chain = |value, hook| self.rules().scripts.hook(hook, self, context, value);
        hooks.into_iter().try_fold(value, chain)
    }
}
