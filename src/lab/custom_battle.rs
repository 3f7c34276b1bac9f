//! A battle made to order: the ground of any scenario, and two armies of the same cost.

use crate::files::{Document, Player, Scenario, SideEntry};
use crate::grid::{Facing, Rect, Tile};
use crate::history::{Action, Edit};
use crate::lab::armies::preview_of;
use crate::lab::recruiting::{self, Body, Role};
use crate::project::Opened;
use crate::rules::content::{Id, Ruleset, TunableValues, UnitType, mod_of};
use crate::rules::edit::FormationSetup;
use crate::rules::state::SideId;
use crate::rules::{Battle, Fault};
use crate::script::{Library, LoadOptions};
use std::ops::RangeInclusive;

pub const BUDGETS: RangeInclusive<u32> = 200..=3000;
/// A scenario whose armies begin nearer to each other than this does not say where the new ones go.
const LEAST_DISTANCE: u32 = 12;
/// A body that has no room at its place looks this far for another.
const FARTHEST_ASIDE: u32 = 14;
const PLAYER: SideId = SideId(0);
const ENEMY: SideId = SideId(1);

#[derive(Clone, PartialEq)]
pub struct Request {
    pub seed: u64,
    pub budget: u32,
    /// The enemy's.
    pub commander: Option<Id>,
    /// Whether the player is given an army too.
    pub has_own_army: bool,
}

/// The middle of an army's front, and the way that it faces.
#[derive(Clone, Copy)]
struct Camp {
    centre: Tile,
    facing: Facing,
}

pub fn make(
    library: &Library,
    options: &LoadOptions,
    map: &Document,
    request: &Request,
) -> Result<Scenario, Vec<Fault>> {
    let mut opened = Opened::parse(map)?;
    opened.scenario.seed = Some(request.seed);
    let (rules, _) = opened.load(library, options)?;
    let original = opened.fresh_battle(&rules)?;

    let side = |name: &str| SideEntry { name: name.to_owned(), ..SideEntry::default() };
    let field = Scenario {
        name: "Custom battle".to_owned(),
        description: format!("Each army may cost up to {}. The map is from {}.", request.budget, opened.scenario.name),
        objective: "Break the enemy's army.".to_owned(),
        script: None,
        challenge: None,
        next: None,
        turn_limit: None,
        sides: vec![side("Red"), side("Blue")],
        ..opened.scenario.with_position(&original, &[])
    };
    let mut battle = field.battle(&rules, &Document::default())?;

    let candidates = candidates(&rules, library);
    for (side, camp) in [PLAYER, ENEMY].into_iter().zip(camps_of(&original)) {
        if side == ENEMY || request.has_own_army {
            let seed = request.seed.wrapping_mul(2).wrapping_add(side.0.into());
            let army = recruiting::recruit(&rules, &candidates, request.budget.into(), seed);
            deploy(&mut battle, side, camp, &army)?;
        }
    }

    let mut scenario = field.with_position(&battle, &[Player::Human, Player::Ai]);
    let commander = request.commander.filter(|&commander| rules.commanders.find(commander).is_some());
    scenario.sides[ENEMY.index()].commander = commander.map(|commander| commander.to_string());
    Ok(scenario)
}

/// An optional mod that is loaded for the sake of its map lends no troops, unless there are no others.
fn candidates<'a>(rules: &'a Ruleset, library: &Library) -> Vec<&'a UnitType> {
    let all: Vec<&UnitType> = rules.units.iter().filter(|unit| recruiting::is_recruit(unit)).collect();
    let mut usual = all.clone();
    usual.retain(|unit| library.mods.get(mod_of(&unit.about.id)).is_some_and(|source| !source.manifest.optional));
    if usual.is_empty() { all } else { usual }
}

/// The armies stand where the scenario's first two sides did, or else in the west and the east.
fn camps_of(original: &Battle) -> [Camp; 2] {
    let centre_of = |side: SideId| {
        Tile::centre_of(
            original.units().map(|unit| &original[unit]).filter(|unit| unit.side == side).map(|unit| unit.at),
        )
    };
    let last = original.bounds().max;
    let (first, second) = match (centre_of(PLAYER), centre_of(ENEMY)) {
        (Some(first), Some(second)) if first.distance(second) >= LEAST_DISTANCE => (first, second),
        _ => (Tile::new(last.x / 5, last.y / 2), Tile::new(last.x - last.x / 5, last.y / 2)),
    };

    let way = second - first;
    let along_an_axis = if way.x.abs() >= way.y.abs() { Tile::new(way.x, 0) } else { Tile::new(0, way.y) };
    let facing = Tile::default().direction_to(along_an_axis).unwrap_or(Facing::E);
    [Camp { centre: first, facing }, Camp { centre: second, facing: facing.turned(4) }]
}

/// The line stands in the middle with the wings at its ends, and the shooters stand behind it.
fn deploy(battle: &mut Battle, side: SideId, camp: Camp, army: &[Body]) -> Result<(), Fault> {
    if army.is_empty() {
        return Err(Fault::new("this budget buys no formation of these troops").hint("raise it"));
    }
    let with_role = |role| army.iter().filter(move |body| body.role == role);
    let mut front: Vec<&Body> = with_role(Role::Line).collect();
    for (index, wing) in with_role(Role::Wing).enumerate() {
        front.insert(if index % 2 == 0 { front.len() } else { 0 }, wing);
    }

    let mut back = 0;
    for row in [front, with_role(Role::Shooters).collect()] {
        let mut extents = Vec::new();
        for body in &row {
            extents.push(preview_of(battle.rules(), body.formation, &[(body.troops, body.men)])?.extent());
        }
        let mut left = -extents.iter().map(|extent| extent.width() + 1).sum::<i32>() / 2;
        for (body, extent) in row.iter().zip(&extents) {
            let offset = Tile::new(left - extent.min.x, back - extent.min.y).turned_to(camp.facing);
            place_near(battle, side, body, camp.centre + offset, camp.facing)?;
            left += extent.width() + 1;
        }
        back += extents.iter().map(|extent| extent.height() + 1).max().unwrap_or(0);
    }
    Ok(())
}

fn place_near(battle: &mut Battle, side: SideId, body: &Body, wanted: Tile, facing: Facing) -> Result<(), Fault> {
    let wanted = battle.bounds().clamp(wanted);
    let mut places: Vec<Tile> = Rect::around(wanted, FARTHEST_ASIDE).within(battle.bounds()).tiles().collect();
    // It would rather stand behind its place than before it.
    places.sort_by_key(|&at| at.distance_squared(wanted) + 3 * (at - wanted).dot(facing.offset()).max(0).pow(2));

    for at in places {
        let units = vec![(body.troops, body.men)];
        let params = TunableValues::new();
        let setup =
            FormationSetup { name: None, kind: body.formation, at, facing, stance: None, units, loose: false, params };
        if Action::Edit(Edit::PlaceFormation(side, setup)).perform(battle).is_ok() {
            return Ok(());
        }
    }
    Err(Fault::new("the armies do not fit on this map").hint("choose a smaller budget, or a larger map"))
}
