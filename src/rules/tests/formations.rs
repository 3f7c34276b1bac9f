use super::{facing, place, terrain};
use crate::files::{Scenario, SideEntry, UnitEntry};
use crate::grid::{Facing, Tile};
use crate::rules::Battle;
use crate::rules::combat::engagement;
use crate::rules::command::{Command, Move, orders};
use crate::rules::content::{Gaits, Id, Ruleset};
use crate::rules::edit::effects;
use crate::rules::formation::{FormOptions, deployment, membership};
use crate::rules::movement::reach;
use crate::rules::state::{Actor, Area, Assault, Entry, Event, Formation, FormationId, SideId, UnitId};
use crate::testing::{assert_sound, move_to, scenario, seeded, start, without_battle_model};
use proptest::prelude::*;
use std::collections::BTreeMap;

const SIDE: i32 = 48;
const TYPES: [&str; 8] =
    ["box", "closed_column", "closed_line", "open_column", "open_line", "wedge", "flank", "testudo"];
const KINDS: [&str; 6] = ["swordsman", "spearman", "archer", "cavalry", "catapult", "healer"];

thread_local! {
    static RULES: std::rc::Rc<Ruleset> = crate::script::Library::scan(&[]).load(&without_battle_model()).into_rules().unwrap();
}

#[derive(Clone, Debug)]
struct Muster {
    terrain: Vec<String>,
    kind: Id,
    counts: [usize; 6],
    has_hero: bool,
    at: Tile,
    facing: Facing,
}

fn muster() -> impl Strategy<Value = Muster> {
    let ground = prop_oneof![terrain(SIDE as usize, 1), terrain(SIDE as usize, 20), river()];
    let counts = prop_oneof![3 => prop::array::uniform6(0..7_usize), 1 => prop::array::uniform6(0..32_usize)];
    (ground, prop::sample::select(&TYPES[..]), counts, any::<bool>(), place(SIDE), facing()).prop_map(
        |(terrain, kind, mut counts, has_hero, at, facing)| {
            counts[0] += 9;
            Muster { terrain, kind: Id::from(&format!("base:{kind}")), counts, has_hero, at, facing }
        },
    )
}

/// Water across the map, with one bridge a tile wide.
fn river() -> impl Strategy<Value = Vec<String>> {
    (5..SIDE - 5, 0..SIDE, 1..4).prop_map(|(bank, bridge, width)| {
        (0..SIDE)
            .map(|y| {
                (0..SIDE).map(|x| if (bank..bank + width).contains(&y) && x != bridge { '~' } else { '.' }).collect()
            })
            .collect()
    })
}

impl Muster {
    /// The units loose in a huddle, with perhaps some enemies around.
    fn battle(&self, enemies: usize) -> Battle {
        let mut scenario = Scenario {
            terrain: Some(self.terrain.clone()),
            turn_limit: Some(2000),
            sides: vec![SideEntry::default(); 2],
            ..Scenario::empty()
        };
        let empty = RULES.with(|rules| start(&scenario, rules));
        let ground = empty.ground(Gaits::PLAIN);
        let roomy = |&start: &Tile| {
            ground.passable(start)
                && ground.bounds().tiles().filter(|&tile| ground.connected(start, tile)).count() > 1000
        };
        let centre = (0..SIDE).flat_map(|radius| self.at.ring(radius, Facing::N)).find(roomy).unwrap();
        let mut places =
            (0..SIDE).flat_map(|radius| centre.ring(radius, Facing::N)).filter(|&tile| ground.connected(centre, tile));
        let kinds = KINDS
            .iter()
            .zip(self.counts)
            .flat_map(|(kind, count)| std::iter::repeat_n(*kind, count))
            .chain(self.has_hero.then_some("hero"));
        let entry = |(kind, at): (&str, Tile)| UnitEntry {
            kind: kind.to_owned(),
            at,
            facing: self.facing,
            ..UnitEntry::default()
        };
        scenario.sides[0].units = kinds.zip(places.by_ref()).map(entry).collect();
        scenario.sides[1].units = std::iter::repeat_n("swordsman", enemies).zip(places.step_by(7)).map(entry).collect();
        RULES.with(|rules| start(&scenario, rules))
    }

    fn formed(&self, enemies: usize) -> (Battle, FormationId) {
        let mut battle = self.battle(enemies);
        let units: Vec<UnitId> = battle.units().filter(|&unit| battle[unit].side == SideId(0)).collect();
        let formation = membership::form(&mut battle, self.kind, &units, FormOptions::default()).unwrap();
        for unit in units.into_iter().filter(|&unit| battle[unit].seat.is_none()).collect::<Vec<_>>() {
            effects::remove(&mut battle, unit).unwrap();
        }
        (battle, formation)
    }
}

/// Plays the active entry, and checks each member's walk against what it could have done alone.
fn play_within_limits(battle: &mut Battle) {
    let Some(Entry { actor: Actor::Formation(formation), .. }) = battle.active() else {
        return battle.play_on().unwrap();
    };
    let before = Battle::resume(battle.rules().clone(), battle.state().clone());
    let mut events = Vec::new();
    battle.swap_events(&mut events);
    battle.play_on().unwrap();
    battle.swap_events(&mut events);
    assert_sound(battle);
    let mut walks: BTreeMap<UnitId, Vec<Tile>> = BTreeMap::new();
    for event in events {
        if let Event::Stepped { unit, from, to, pushed } = event {
            assert!(!pushed && from.distance(to) == 1);
            walks.entry(unit).or_default().push(to);
        }
    }
    for (unit, walk) in walks {
        let steps = deployment::steps_in_form(
            &before,
            unit,
            if battle[formation].alive() { battle[formation].form } else { before[formation].form },
        )
        .unwrap();
        let cost: u32 = walk.iter().map(|&tile| before.ground(Gaits::PLAIN).cost(tile).unwrap()).sum();
        assert!(steps > 0 && (cost <= steps || walk.len() == 1), "it spent {cost} of {steps} steps");
        let alone =
            reach::with_steps(&before, unit, steps, &engagement::holds_at(&before, unit, before[unit].at).unwrap())
                .unwrap();
        assert!(walk.iter().all(|&tile| alone.cost(tile).is_some()), "it broke its engagement");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_move_with_a_way_through_arrives_and_forms_up(muster in muster(), goal in place(SIDE), facing in facing()) {
        let (mut battle, formation) = muster.formed(0);
        let actor = Actor::Formation(formation);
        prop_assume!(battle.ground(Gaits::PLAIN).connected(battle[formation].anchor, goal));
        orders::give(&mut battle, actor, &Command::Move(Move { to: Some(goal), via: Vec::new(), facing: Some(facing) })).unwrap();
        while battle.state().order_of(actor).is_some() {
            prop_assert!(battle.turn() < 900, "it never arrived");
            play_within_limits(&mut battle);
        }
        let body = &battle[formation];
        prop_assert_eq!((body.anchor, body.facing, body.form), (goal, facing, muster.kind));
        for (slot, unit) in body.seated().filter(|&(slot, _)| battle.ground(Gaits::PLAIN).connected(goal, body.slot_tile(slot))) {
            prop_assert_eq!((battle[unit].at, battle[unit].facing), (body.slot_tile(slot), body.slot_facing(slot)));
        }
    }

    #[test]
    fn no_member_breaks_its_steps_or_engagement(muster in muster(), goals in prop::collection::vec(place(SIDE), 4)) {
        let (mut battle, formation) = muster.formed(25);
        for (index, goal) in goals.into_iter().enumerate() {
            let order = if index % 2 == 0 { Command::AttackArea(Assault::on(Area { centre: goal, radius: 30 })) } else { move_to(goal) };
            let _ = orders::give(&mut battle, Actor::Formation(formation), &order);
            let until = battle.turn() + 3;
            while battle.turn() < until && battle.outcome().is_none() {
                play_within_limits(&mut battle);
            }
        }
    }

    #[test]
    fn seating_does_not_depend_on_the_order_of_joining(muster in muster(), salt in any::<u64>()) {
        let (all_at_once, formation) = muster.formed(0);
        let mut one_by_one = muster.battle(0);
        let mut units = all_at_once.state().members(formation);
        prop_assume!(units.len() < 70);
        units.sort_by_key(|unit| crate::ai::shuffled(salt, unit.0.into()));
        let Formation { anchor, facing, .. } = all_at_once[formation];
        membership::form(&mut one_by_one, muster.kind, &units[..9], FormOptions { at: Some(anchor), facing: Some(facing), name: None }).unwrap();
        units[9..].iter().for_each(|&unit| membership::join(&mut one_by_one, formation, unit).unwrap());
        assert_sound(&one_by_one);
        // Men of one type may differ, since a join leaves the settled where they stand.
        let types = |battle: &Battle| battle[formation].seats.iter().map(|seat| seat.map(|unit| battle[unit].kind)).collect::<Vec<_>>();
        prop_assert_eq!(types(&one_by_one), types(&all_at_once));
    }

    #[test]
    fn a_loss_changes_at_most_one_other_slot(muster in muster(), victims in prop::collection::vec(0..200_usize, 5)) {
        let (mut battle, formation) = muster.formed(0);
        effects::set_stance(&mut battle, Actor::Formation(formation), Some("base:passive".into())).unwrap();
        for victim in victims {
            let members = battle.state().members(formation);
            let min = battle.rules().formations[muster.kind].min;
            let seats: Vec<_> = members.iter().map(|&unit| battle[unit].seat).collect();
            if members.len() > min {
                effects::damage(&mut battle, members[victim % members.len()], 1e6, None).unwrap();
                battle.run(3, |_| {}).unwrap();
                let moved = members.iter().zip(seats).filter(|&(&unit, seat)| battle[unit].alive() && battle[unit].seat != seat);
                prop_assert!(moved.count() <= 1);
                assert_sound(&battle);
            }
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
