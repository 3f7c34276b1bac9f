//! Working a stat out from its base and the modifiers of a formation, a slot and statuses.

use crate::rules::cache::UnitStats;
use crate::rules::content::{Id, Modifier, ModifierKind, Ruleset, Slot, Stat, UnitType, WeaponType};
use crate::rules::state::{Seat, State, UnitId};
use crate::rules::stats::weapons;
use crate::rules::{hooks, stats};

/// What a modifier comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatSource {
    Formation(Id),
    Slot(Id),
    Status(Id),
    Meter(Id),
}

/// The parts of a unit's membership that affect its stats.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Membership {
    pub form: Id,
    /// The slot, while the member is within one step of it.
    pub held: Option<Seat>,
}

/// The modifiers of one stat, added up.
#[derive(Clone, Copy, Default)]
struct Sum {
    amounts: f64,
    fractions: f64,
}

impl Sum {
    fn add(&mut self, kind: ModifierKind, value: f64) {
        match kind {
            ModifierKind::Amount => self.amounts += value,
            ModifierKind::Bonus => self.fractions += value,
            ModifierKind::Penalty => self.fractions -= value,
        }
    }

    fn applied_to(&self, base: f64) -> f64 {
        (base + self.amounts).max(0.0) * (1.0 + self.fractions).max(0.0)
    }
}

/// A stat before modifiers: the main weapon's value if it has one, and otherwise the unit type's.
#[inline]
pub fn base(state: &State, rules: &Ruleset, unit: UnitId, stat: Stat) -> f64 {
    let kind = rules.type_of(&state[unit]);
    weapons::main_weapon(kind, &state[unit]).stat(stat).unwrap_or_else(|| of_type(rules, kind, stat))
}

#[inline]
pub fn of_type(rules: &Ruleset, kind: &UnitType, stat: Stat) -> f64 {
    match stat {
        Stat::Custom(id) => {
            let of_unit = kind.custom_stats.iter().find(|&&(other, _)| other == id);
            of_unit.map_or_else(|| rules.stats[id].default, |&(_, value)| value)
        }
        _ => stat.position().map_or(0.0, |position| kind.stats[position]),
    }
}

/// What a stat would be with the given membership.
pub(in crate::rules) fn stat_as(
    state: &State,
    rules: &Ruleset,
    unit: UnitId,
    stat: Stat,
    membership: Option<Membership>,
) -> f64 {
    modified(state, rules, unit, stat, base(state, rules, unit, stat), membership)
}

fn modified(
    state: &State,
    rules: &Ruleset,
    unit: UnitId,
    stat: Stat,
    base: f64,
    membership: Option<Membership>,
) -> f64 {
    let mut sum = Sum::default();
    each_modifier(state, rules, unit, membership, |_, modifier| {
        if modifier.stat == stat {
            sum.add(modifier.kind, modifier.value);
        }
    });
    sum.applied_to(base)
}

/// What some stats would be in a slot of a formation that the unit is not in, statuses aside.
pub fn in_slot(state: &State, rules: &Ruleset, unit: UnitId, form: Id, slot: &Slot, stats: &[Stat]) -> Vec<f64> {
    let definition = &rules.formations[form];
    let kind = rules.type_of(&state[unit]);
    let bonus: &[Modifier] = if applies_to(&definition.bonus_for, kind) { &definition.bonus } else { &[] };
    let penalty: &[Modifier] = if applies_to(&definition.penalty_for, kind) { &definition.penalty } else { &[] };
    let mut sums = vec![Sum::default(); stats.len()];
    for modifier in bonus.iter().chain(penalty).chain(&slot.bonus) {
        if let Some(position) = stats.iter().position(|&stat| stat == modifier.stat) {
            sums[position].add(modifier.kind, modifier.value);
        }
    }

    let weapon = weapons::main_weapon(kind, &state[unit]);
    let base = |stat| weapon.stat(stat).unwrap_or_else(|| of_type(rules, kind, stat));
    stats.iter().zip(sums).map(|(&stat, sum)| sum.applied_to(base(stat))).collect()
}

/// Whether a list of categories and classes includes a unit type. An empty list includes every type.
fn applies_to(words: &[Id], kind: &UnitType) -> bool {
    words.is_empty() || words.iter().any(|&word| kind.is(word))
}

/// A unit's modifiers, added up in one pass so that they can be applied to each of its stats and weapons.
pub(super) struct Modifiers<'a> {
    state: &'a State,
    rules: &'a Ruleset,
    unit: UnitId,
    membership: Option<Membership>,
    sums: [Sum; Stat::BUILT_IN.len()],
    /// The built-in stats without any weapon.
    unarmed: [f64; Stat::BUILT_IN.len()],
}

impl<'a> Modifiers<'a> {
    #[inline]
    fn of(state: &'a State, rules: &'a Ruleset, unit: UnitId, membership: Option<Membership>) -> Self {
        let bases = &rules.type_of(&state[unit]).stats;
        let mut sums = [Sum::default(); Stat::BUILT_IN.len()];
        let mut unarmed = *bases;
        each_modifier(state, rules, unit, membership, |_, modifier| {
            if let Some(position) = modifier.stat.position() {
                sums[position].add(modifier.kind, modifier.value);
                unarmed[position] = sums[position].applied_to(bases[position]);
            }
        });
        Self { state, rules, unit, membership, sums, unarmed }
    }

    /// The built-in stats with a weapon in hand.
    #[inline]
    pub fn built_in_with(&self, weapon: &WeaponType) -> [f64; Stat::BUILT_IN.len()] {
        let mut stats = self.unarmed;
        for &(stat, base) in &weapon.stats {
            if let Some(position) = stat.position() {
                stats[position] = self.sums[position].applied_to(base);
            }
        }
        stats
    }

    /// One of the mods' own stats with a weapon in hand.
    pub fn custom_with(&self, weapon: &WeaponType, stat: Stat) -> f64 {
        let Self { state, rules, unit, membership, .. } = *self;
        let base = weapon.stat(stat).unwrap_or_else(|| of_type(rules, rules.type_of(&state[unit]), stat));
        modified(state, rules, unit, stat, base, membership)
    }
}

/// Why a stat differs from its base.
pub fn reasons(state: &State, rules: &Ruleset, unit: UnitId, stat: Stat) -> Vec<(StatSource, Modifier)> {
    let mut reasons = Vec::new();
    each_modifier(state, rules, unit, membership_of(state, unit), |source, modifier| {
        if modifier.stat == stat {
            reasons.push((source, *modifier));
        }
    });
    reasons
}

/// The most that a stat can reach without a new status or seat: in its slot, and with no penalties.
pub(in crate::rules) fn ceiling(state: &State, rules: &Ruleset, unit: UnitId, stat: Stat) -> f64 {
    let membership = state[unit].seat.map(|seat| Membership { form: state[seat.formation].form, held: Some(seat) });
    let mut sum = Sum::default();
    each_modifier(state, rules, unit, membership, |_, modifier| {
        if modifier.stat == stat && modifier.kind != ModifierKind::Penalty {
            sum.add(modifier.kind, modifier.value.max(0.0));
        }
    });
    sum.applied_to(base(state, rules, unit, stat))
}

#[inline]
pub(in crate::rules) fn membership_of(state: &State, unit: UnitId) -> Option<Membership> {
    let seat = state[unit].seat?;
    let held = if state.in_place(unit) { Some(seat) } else { None };
    Some(Membership { form: state[seat.formation].form, held })
}

#[inline(always)]
fn each_modifier(
    state: &State,
    rules: &Ruleset,
    unit: UnitId,
    membership: Option<Membership>,
    mut visit: impl FnMut(StatSource, &Modifier),
) {
    let mut visit_all = |source, modifiers: &[Modifier]| {
        for modifier in modifiers {
            visit(source, modifier);
        }
    };

    if let Some(Membership { form, held }) = membership {
        let definition = &rules.formations[form];
        let kind = rules.type_of(&state[unit]);
        if let Some(seat) = held {
            if applies_to(&definition.bonus_for, kind) {
                visit_all(StatSource::Formation(form), &definition.bonus);
            }
            visit_all(StatSource::Slot(form), &state[seat.formation].slots[seat.slot].bonus);
        }
        if applies_to(&definition.penalty_for, kind) {
            visit_all(StatSource::Formation(form), &definition.penalty);
        }
    }

    for status in &state[unit].statuses {
        visit_all(StatSource::Status(status.id), &rules.statuses[status.id].modifiers);
        visit_all(StatSource::Status(status.id), &status.modifiers);
    }

    for &(id, level) in &state[unit].meters {
        for modifier in &rules.meters[id].modifiers {
            visit(StatSource::Meter(id), &Modifier { value: modifier.value * level, ..*modifier });
        }
    }
}

pub(in crate::rules) fn unit_stats(state: &State, rules: &Ruleset, unit: UnitId) -> UnitStats {
    let membership = membership_of(state, unit);
    let formation = state[unit].formation().map(|formation| state[formation].kind);
    let modifiers = Modifiers::of(state, rules, unit, membership);
    let main_weapon = weapons::main_weapon(rules.type_of(&state[unit]), &state[unit]);
    let stats = modifiers.built_in_with(main_weapon);
    let weapons = weapons::weapons_of(rules, &state[unit], main_weapon, &modifiers);

    let tiles = |stat: Stat| stat.position().map_or(0, |position| stats::whole_tiles(stats[position]));
    let in_place = membership.is_some_and(|membership| membership.held.is_some());
    let mut statuses = state[unit].statuses.iter().map(|status| &rules.statuses[status.id]);
    UnitStats {
        sight: tiles(Stat::Sight),
        values: stats,
        weapon: if weapons[0].usable { Some(weapons[0].kind) } else { None },
        weapons,
        hooks: hooks::kind_bits(state, rules, unit),
        forbidden_by: formation.filter(|&kind| !rules.formations[kind].can_attack),
        disarmed_by: statuses.find(|status| status.forbids_attack).map(|status| status.about.id),
        in_place,
        arcs_from_slot: in_place && formation.is_some_and(|kind| rules.formations[kind].arcs_from_slots),
    }
}
