//! Properties of formations, on random maps and with random troops.

use super::{events_of, facing, place, terrain};
use crate::files::{Scenario, SideEntry, UnitEntry};
use crate::grid::{Facing, Ground, Tile};
use crate::rules::Battle;
use crate::rules::combat::engagement;
use crate::rules::command::{Command, Move, orders};
use crate::rules::content::{Gaits, Id, Ruleset};
use crate::rules::edit::effects;
use crate::rules::formation::{FormOptions, deployment, membership};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Area, Assault, Entry, Event, Formation, FormationId, SideId, UnitId};
use crate::script::Library;
use crate::testing::{assert_sound, move_to, scenario, seeded, start, without_battle_model};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

const SIDE: i32 = 48;
const TYPES: [&str; 8] =
    ["box", "closed_column", "closed_line", "open_column", "open_line", "wedge", "flank", "testudo"];
const KINDS: [&str; 6] = ["swordsman", "spearman", "archer", "cavalry", "catapult", "healer"];

thread_local! {
    static RULES: Rc<Ruleset> = Library::scan(&[]).load(&without_battle_model()).into_rules().unwrap();
}

/// A map, and the troops that are to make a formation on it.
#[derive(Clone, Debug)]
struct Setup {
    terrain: Vec<String>,
    kind: Id,
    /// How many there are of each of `KINDS`.
    counts: [usize; 6],
    has_hero: bool,
    at: Tile,
    facing: Facing,
}

fn setup() -> impl Strategy<Value = Setup> {
    let ground = prop_oneof![terrain(SIDE as usize, 1), terrain(SIDE as usize, 20), river()];
    let counts = prop_oneof![3 => prop::array::uniform6(0..7_usize), 1 => prop::array::uniform6(0..32_usize)];
    (ground, prop::sample::select(&TYPES[..]), counts, any::<bool>(), place(SIDE), facing()).prop_map(
        |(terrain, kind, mut counts, has_hero, at, facing)| {
            counts[0] += 9;
            Setup { terrain, kind: Id::from(&format!("base:{kind}")), counts, has_hero, at, facing }
        },
    )
}

/// Water across the map, with one bridge a tile wide.
fn river() -> impl Strategy<Value = Vec<String>> {
    (5..SIDE - 5, 0..SIDE, 1..4).prop_map(|(bank, bridge, width)| {
        let symbol = |x, y| if (bank..bank + width).contains(&y) && x != bridge { '~' } else { '.' };
        (0..SIDE).map(|y| (0..SIDE).map(|x| symbol(x, y)).collect()).collect()
    })
}

/// Tiles in rings around a centre, the nearest first.
fn spiral(centre: Tile) -> impl Iterator<Item = Tile> {
    (0..SIDE).flat_map(move |radius| centre.ring(radius, Facing::N))
}

fn is_in_large_region(ground: &Ground, start: Tile) -> bool {
    ground.passable(start) && ground.bounds().tiles().filter(|&tile| ground.connected(start, tile)).count() > 1000
}

impl Setup {
    /// The type of each of its units.
    fn unit_types(&self) -> Vec<&'static str> {
        let mut types = Vec::new();
        for (kind, count) in KINDS.into_iter().zip(self.counts) {
            types.extend(std::iter::repeat_n(kind, count));
        }
        if self.has_hero {
            types.push("hero");
        }
        types
    }

    /// A battle in which the units stand loose in a huddle, with some enemies around them.
    fn battle(&self, enemies: usize) -> Battle {
        let mut scenario = Scenario {
            terrain: Some(self.terrain.clone()),
            turn_limit: Some(2000),
            sides: vec![SideEntry::default(); 2],
            ..Scenario::empty()
        };
        let empty = RULES.with(|rules| start(&scenario, rules));
        let ground = empty.ground(Gaits::PLAIN);
        let centre = spiral(self.at).find(|&tile| is_in_large_region(ground, tile)).unwrap();
        let mut places = spiral(centre).filter(|&tile| ground.connected(centre, tile));

        let entry =
            |kind: &str, at| UnitEntry { kind: kind.to_owned(), at, facing: self.facing, ..UnitEntry::default() };
        for (kind, at) in self.unit_types().into_iter().zip(&mut places) {
            scenario.sides[0].units.push(entry(kind, at));
        }
        for at in places.step_by(7).take(enemies) {
            scenario.sides[1].units.push(entry("swordsman", at));
        }
        RULES.with(|rules| start(&scenario, rules))
    }

    /// The same battle with the units in formation. Those that found no slot are removed.
    fn formed(&self, enemies: usize) -> (Battle, FormationId) {
        let mut battle = self.battle(enemies);
        let mut units: Vec<UnitId> = battle.units().filter(|&unit| battle[unit].side == SideId(0)).collect();
        let formation = membership::form(&mut battle, self.kind, &units, FormOptions::default()).unwrap();

        units.retain(|&unit| battle[unit].seat.is_none());
        for unit in units {
            effects::remove(&mut battle, unit).unwrap();
        }
        (battle, formation)
    }
}

/// Plays the active entry, and checks each member's walk against what it could have done alone.
fn play_within_limits(battle: &mut Battle) {
    let Some(Entry { actor: Actor::Formation(formation), .. }) = battle.active() else {
        battle.play_on().unwrap();
        return;
    };
    let before = Battle::resume(battle.rules().clone(), battle.state().clone());
    let events = events_of(battle, |battle| battle.play_on().unwrap());
    assert_sound(battle);

    let mut walks: BTreeMap<UnitId, Vec<Tile>> = BTreeMap::new();
    for event in events {
        if let Event::Stepped { unit, from, to, pushed } = event {
            assert!(!pushed && from.distance(to) == 1);
            walks.entry(unit).or_default().push(to);
        }
    }

    let form = if battle[formation].alive() { battle[formation].form } else { before[formation].form };
    for (unit, walk) in walks {
        let steps = deployment::steps_in_form(&before, unit, form).unwrap();
        let cost: u32 = walk.iter().map(|&tile| before.ground(Gaits::PLAIN).cost(tile).unwrap()).sum();
        assert!(steps > 0 && (cost <= steps || walk.len() == 1), "it spent {cost} of {steps} steps");

        let holds = engagement::holds_at(&before, unit, before[unit].at).unwrap();
        let alone = reach::with_steps(&before, unit, steps, &holds).unwrap();
        assert!(walk.iter().all(|&tile| alone.cost(tile).is_some()), "it broke its engagement");
    }
}

/// The type of the unit in each slot.
fn types_by_slot(battle: &Battle, formation: FormationId) -> Vec<Option<Id>> {
    battle[formation].seats.iter().map(|seat| seat.map(|unit| battle[unit].kind)).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_move_with_a_way_through_arrives_and_forms_up(setup in setup(), goal in place(SIDE), facing in facing()) {
        let (mut battle, formation) = setup.formed(0);
        let actor = Actor::Formation(formation);
        prop_assume!(battle.ground(Gaits::PLAIN).connected(battle[formation].anchor, goal));

        let order = Command::Move(Move { to: Some(goal), via: Vec::new(), facing: Some(facing) });
        orders::give(&mut battle, actor, &order).unwrap();
        while battle.state().order_of(actor).is_some() {
            prop_assert!(battle.turn() < 900, "it never arrived");
            play_within_limits(&mut battle);
        }

        let body = &battle[formation];
        prop_assert_eq!(body.anchor, goal);
        prop_assert_eq!(body.facing, facing);
        prop_assert_eq!(body.form, setup.kind);
        for (slot, unit) in body.seated() {
            if battle.ground(Gaits::PLAIN).connected(goal, body.slot_tile(slot)) {
                prop_assert_eq!(battle[unit].at, body.slot_tile(slot));
                prop_assert_eq!(battle[unit].facing, body.slot_facing(slot));
            }
        }
    }

    #[test]
    fn no_member_breaks_its_steps_or_engagement(setup in setup(), goals in prop::collection::vec(place(SIDE), 4)) {
        let (mut battle, formation) = setup.formed(25);
        for (index, goal) in goals.into_iter().enumerate() {
            let order = if index % 2 == 0 {
                Command::AttackArea(Assault::on(Area { centre: goal, radius: 30 }))
            } else {
                move_to(goal)
            };
            // The order may be refused, as when no path leads to the goal. The limits must hold all the same.
            let _ = orders::give(&mut battle, Actor::Formation(formation), &order);

            let until = battle.turn() + 3;
            while battle.turn() < until && battle.outcome().is_none() {
                play_within_limits(&mut battle);
            }
        }
    }

    #[test]
    fn seating_does_not_depend_on_the_order_of_joining(setup in setup(), salt in any::<u64>()) {
        let (all_at_once, formation) = setup.formed(0);
        let mut one_by_one = setup.battle(0);
        let mut units = all_at_once.state().members(formation);
        prop_assume!(units.len() < 70);
        units.sort_by_key(|unit| crate::ai::shuffled(salt, unit.0.into()));

        let Formation { anchor, facing, .. } = all_at_once[formation];
        let options = FormOptions { at: Some(anchor), facing: Some(facing), name: None };
        membership::form(&mut one_by_one, setup.kind, &units[..9], options).unwrap();
        for &unit in &units[9..] {
            membership::join(&mut one_by_one, formation, unit).unwrap();
        }
        assert_sound(&one_by_one);

        // Only types are compared, since a join leaves members who are on their slots where they stand.
        prop_assert_eq!(types_by_slot(&one_by_one, formation), types_by_slot(&all_at_once, formation));
    }

    #[test]
    fn a_loss_changes_at_most_one_other_slot(setup in setup(), victims in prop::collection::vec(0..200_usize, 5)) {
        let (mut battle, formation) = setup.formed(0);
        effects::set_stance(&mut battle, Actor::Formation(formation), Some("base:passive".into())).unwrap();
        for victim in victims {
            let members = battle.state().members(formation);
            if members.len() <= battle.rules().formations[setup.kind].min {
                continue;
            }

            let old_seats: Vec<_> = members.iter().map(|&unit| battle[unit].seat).collect();
            effects::damage(&mut battle, members[victim % members.len()], 1e6, None).unwrap();
            battle.run(3, |_| {}).unwrap();

            let mut moved = 0;
            for (&unit, old_seat) in members.iter().zip(old_seats) {
                if battle[unit].alive() && battle[unit].seat != old_seat {
                    moved += 1;
                }
            }
            prop_assert!(moved <= 1);
            assert_sound(&battle);
        }
    }
}

#[test]
fn a_slot_over_a_river_makes_no_contact_with_the_far_bank() {
    let rows: Vec<String> =
        (0..18).map(|y| if y == 8 || y == 9 { "~".repeat(24) + &".".repeat(8) } else { ".".repeat(32) }).collect();
    for kind in ["open_column", "closed_column", "closed_line"] {
        let sides = format!(
            r#"[(name: "a", formations: [(type: "{kind}", at: (5, 3), facing: N, units: {{"swordsman": 9}})]),
                (units: [(type: "worker", at: (14, 10), stance: "passive")])]"#
        );
        let scenario = Scenario { terrain: Some(rows.clone()), ..scenario(&format!("(version: 1, sides: {sides})")) };
        let mut battle = RULES.with(|rules| start(&scenario, rules));
        battle.run(30, |_| {}).unwrap();
        assert_eq!(battle.state().winner(), Some("a"), "{kind}");
    }
}
