//! Matching units to places so that they walk as little as possible.

use crate::grid::{Rect, Tile};
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Past this many, the least walk is approximated: finding it exactly takes cubic time.
pub(in crate::rules) const MAX_MATCHED_EXACTLY: usize = 400;

/// Steps weigh most. The straight-line distance then shares a long walk among many, and keeps paths from crossing.
pub(in crate::rules) fn walk_weight(from: Tile, to: Tile) -> i64 {
    (i64::from(from.distance(to).min(1 << 13)) << 32) + from.distance_squared(to).min(1 << 22)
}

/// For each walker, the place that it takes so that the total walk is least. There are as many places as walkers.
pub fn least_walk(from: &[Tile], to: &[Tile]) -> Vec<usize> {
    if let Some(places) = already_in_place(from, to) {
        return places;
    }
    let mut place_by_walker = vec![0; from.len()];
    let mut walkers: Vec<usize> = (0..from.len()).collect();
    let mut places = walkers.clone();
    match_by_halves(from, to, &mut walkers, &mut places, &mut place_by_walker);
    place_by_walker
}

fn index_by_tile(tiles: &[Tile]) -> FxHashMap<Tile, usize> {
    tiles.iter().enumerate().map(|(index, &tile)| (tile, index)).collect()
}

/// The place that each walker stands on, if each stands on a different one.
fn already_in_place(from: &[Tile], to: &[Tile]) -> Option<Vec<usize>> {
    let place_by_tile = index_by_tile(to);
    let places = from.iter().map(|tile| place_by_tile.get(tile).copied()).collect::<Option<Vec<usize>>>()?;
    let distinct: BTreeSet<&Tile> = from.iter().collect();
    if distinct.len() == from.len() { Some(places) } else { None }
}

/// The weight that a place has only because it lies farther along the group's common `shift`.
///
/// Every place is taken once, so subtracting this changes every matching's total alike. It stops all the walkers from
/// wanting the nearest place first, which is what makes the search slow.
fn common_weight(shift: Tile, place: Tile) -> i64 {
    let main_axis =
        if shift.x.abs() > shift.y.abs() { Tile::new(shift.x.signum(), 0) } else { Tile::new(0, shift.y.signum()) };
    (main_axis.dot(place) << 32) + 2 * shift.dot(place)
}

/// Splits a large group across its longer side until the parts can be matched exactly. `walkers` and `places` are
/// indices into `from` and `to`.
fn match_by_halves(
    from: &[Tile],
    to: &[Tile],
    walkers: &mut [usize],
    places: &mut [usize],
    place_by_walker: &mut [usize],
) {
    let count = walkers.len();
    if count <= MAX_MATCHED_EXACTLY {
        match_exactly(from, to, walkers, places, place_by_walker);
        return;
    }

    let extent = places.iter().fold(Rect::at(to[places[0]]), |rect, &place| rect.including(to[place]));
    let along = |tile: Tile| if extent.width() > extent.height() { (tile.x, tile.y) } else { (tile.y, tile.x) };
    walkers.sort_by_key(|&walker| along(from[walker]));
    places.sort_by_key(|&place| along(to[place]));

    let (first_walkers, last_walkers) = walkers.split_at_mut(count / 2);
    let (first_places, last_places) = places.split_at_mut(count / 2);
    match_by_halves(from, to, first_walkers, first_places, place_by_walker);
    match_by_halves(from, to, last_walkers, last_places, place_by_walker);
}

fn match_exactly(from: &[Tile], to: &[Tile], walkers: &[usize], places: &[usize], place_by_walker: &mut [usize]) {
    let starts = walkers.iter().map(|&walker| from[walker]);
    let ends = places.iter().map(|&place| to[place]);
    let shift = Tile::centre_of(ends).unwrap_or_default() - Tile::centre_of(starts).unwrap_or_default();

    let weights = Matrix::from_fn(walkers.len(), walkers.len(), |(row, column)| {
        let end = to[places[column]];
        walk_weight(from[walkers[row]], end) - common_weight(shift, end - to[places[0]])
    });
    let (_total, columns) = kuhn_munkres_min(&weights);
    for (&walker, column) in walkers.iter().zip(columns) {
        place_by_walker[walker] = places[column];
    }
}

/// As `least_walk`, but whoever already stands on one of the places keeps it. That never adds to the total of steps.
pub fn least_walk_keeping_places(from: &[Tile], to: &[Tile]) -> Vec<usize> {
    let mut free = index_by_tile(to);
    let mut place_by_walker = vec![0; from.len()];
    let mut movers = Vec::new();
    for (walker, tile) in from.iter().enumerate() {
        match free.remove(tile) {
            Some(place) => place_by_walker[walker] = place,
            None => movers.push(walker),
        }
    }

    let mut free_places: Vec<usize> = free.into_values().collect();
    free_places.sort_unstable();
    let starts: Vec<Tile> = movers.iter().map(|&walker| from[walker]).collect();
    let ends: Vec<Tile> = free_places.iter().map(|&place| to[place]).collect();
    for (walker, index) in movers.into_iter().zip(least_walk(&starts, &ends)) {
        place_by_walker[walker] = free_places[index];
    }
    place_by_walker
}
