//! Matching units to places so that they walk as little as possible.

use crate::grid::{Rect, Tile};
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;

/// Past this many, the least walk is approximated: finding it exactly takes cubic time.
pub(in crate::rules) const MOST_MATCHED_EXACTLY: usize = 400;

/// Steps weigh most. The straight-line distance then shares a long walk among many, and keeps paths from crossing.
pub(in crate::rules) fn walk_weight(from: Tile, to: Tile) -> i64 {
    (i64::from(from.distance(to).min(1 << 13)) << 32) + from.spread(to).min(1 << 22)
}

/// For each walker, the place that it takes so that the total walk is least. There are as many places as walkers.
pub fn least_walk(from: &[Tile], to: &[Tile]) -> Vec<usize> {
    let places: FxHashMap<Tile, usize> = to.iter().enumerate().map(|(place, &tile)| (tile, place)).collect();
    let in_place: Option<Vec<usize>> = from.iter().map(|tile| places.get(tile).copied()).collect();
    if let Some(in_place) =
        in_place.filter(|_| from.iter().collect::<std::collections::BTreeSet<_>>().len() == from.len())
    {
        return in_place;
    }
    let mut taken = vec![0; from.len()];
    let (mut walkers, mut places): (Vec<usize>, Vec<usize>) = (0..from.len()).map(|index| (index, index)).unzip();
    match_by_halves(from, to, &mut walkers, &mut places, &mut taken);
    taken
}

/// How much farther a place lies along the way that all must go. Every place is taken once, so to leave this out changes
/// no total. It stops all the walkers wanting the nearest place first, which is what takes the search its time.
fn head_start(shift: Tile, place: Tile) -> i64 {
    let way =
        if shift.x.abs() > shift.y.abs() { Tile::new(shift.x.signum(), 0) } else { Tile::new(0, shift.y.signum()) };
    (way.dot(place) << 32) + 2 * shift.dot(place)
}

fn match_by_halves(from: &[Tile], to: &[Tile], walkers: &mut [usize], places: &mut [usize], taken: &mut [usize]) {
    let count = walkers.len();
    if count <= MOST_MATCHED_EXACTLY {
        let starts = walkers.iter().map(|&walker| from[walker]);
        let ends = places.iter().map(|&place| to[place]);
        let shift = Tile::centre_of(ends).unwrap_or_default() - Tile::centre_of(starts).unwrap_or_default();
        let weights = Matrix::from_fn(count, count, |(walker, place)| {
            walk_weight(from[walkers[walker]], to[places[place]]) - head_start(shift, to[places[place]] - to[places[0]])
        });
        for (walker, place) in kuhn_munkres_min(&weights).1.into_iter().enumerate() {
            taken[walkers[walker]] = places[place];
        }
        return;
    }
    let extent = places.iter().fold(Rect::at(to[places[0]]), |rect, &place| rect.including(to[place]));
    let along = |tile: Tile| if extent.width() > extent.height() { (tile.x, tile.y) } else { (tile.y, tile.x) };
    walkers.sort_by_key(|&walker| along(from[walker]));
    places.sort_by_key(|&place| along(to[place]));
    let walkers = walkers.split_at_mut(count / 2);
    let places = places.split_at_mut(count / 2);
    match_by_halves(from, to, walkers.0, places.0, taken);
    match_by_halves(from, to, walkers.1, places.1, taken);
}

/// As `least_walk`, but whoever already stands on one of the places keeps it. That never adds to the steps in all.
pub fn least_walk_keeping(from: &[Tile], to: &[Tile]) -> Vec<usize> {
    let mut free: FxHashMap<Tile, usize> = to.iter().enumerate().map(|(place, &tile)| (tile, place)).collect();
    let kept: Vec<Option<usize>> = from.iter().map(|tile| free.remove(tile)).collect();
    let mut places: Vec<usize> = free.into_values().collect();
    places.sort_unstable();
    let walkers: Vec<Tile> = from.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(&tile, _)| tile).collect();
    let mut rest = least_walk(&walkers, &places.iter().map(|&place| to[place]).collect::<Vec<_>>()).into_iter();
    kept.into_iter().filter_map(|kept| kept.or_else(|| Some(places[rest.next()?]))).collect()
}
