use super::{Facing, Footing, Ground, Outline, Patch, Rect, Route, Skyline, Tile};
use proptest::prelude::*;
use std::collections::BTreeSet;

fn ground(rows: &[&str]) -> Ground {
    let cost = |symbol| match symbol {
        b'#' => 0,
        b'm' => 2,
        _ => 1,
    };
    Ground::new(Rect::of_size(rows[0].len() as i32, rows.len() as i32), rows.concat().bytes().map(cost).collect())
}

fn tile(x: i32, y: i32) -> Tile {
    Tile::new(x, y)
}

#[test]
fn direction_is_the_nearest_facing() {
    let toward = |x, y| tile(0, 0).direction_to(tile(x, y));
    assert_eq!(toward(0, 0), None);
    assert_eq!(toward(2, -5), Some(Facing::N));
    assert_eq!(toward(3, -7), Some(Facing::NE));
    assert_eq!(toward(-2, 1), Some(Facing::SW));
    assert_eq!(toward(-3, 1), Some(Facing::W));
}

#[test]
fn turning_keeps_tiles_distinct_and_the_front_in_front() {
    let square = Rect::around(tile(0, 0), 5);
    for facing in Facing::ALL {
        let turned: BTreeSet<Tile> = square.tiles().map(|offset| offset.turned_to(facing)).collect();
        assert_eq!(turned, square.tiles().collect());
        assert_eq!(tile(0, -1).turned_to(facing), facing.offset());
    }
    let ring: Vec<Tile> = tile(0, 0).ring(3, Facing::N).collect();
    assert!(ring.iter().map(|offset| offset.turned_to(Facing::NE)).eq(tile(0, 0).ring(3, Facing::NE)));
    assert_eq!(tile(2, -1).turned_to(Facing::E), tile(1, 2));
}

#[test]
fn a_path_does_not_squeeze_between_two_walls() {
    let walls = ground(&[".#", "#."]);
    assert!(!walls.connected(tile(0, 0), tile(1, 1)));
    let fill = Patch::new(&walls, walls.bounds()).flood_fill(&Footing::on(&walls), tile(0, 0), 5);
    assert_eq!(fill.cost(tile(1, 1)), None);
    assert_eq!(Route::over(&Footing::on(&ground(&[".#", ".."])), tile(0, 0), tile(1, 1)).unwrap().cost, 1);
}

#[test]
fn of_equal_paths_the_straightest_is_taken() {
    let open = ground(&["....."; 5]);
    let fill = Patch::new(&open, open.bounds()).flood_fill(&Footing::on(&open), tile(0, 2), 4);
    assert_eq!(fill.path_to(tile(4, 2)).unwrap(), [tile(1, 2), tile(2, 2), tile(3, 2), tile(4, 2)]);
    assert_eq!(fill.path_to(tile(4, 0)).unwrap()[1], tile(2, 1));
}

fn rough_ground() -> impl Strategy<Value = Ground> {
    prop::collection::vec("[.m#][.]{0,2}[.m#]{8}[.]{3}", 9)
        .prop_map(|rows| ground(&rows.iter().map(|row| &row[..12]).collect::<Vec<_>>()))
}

/// A rectangle of one cost, to be drawn on a map.
fn strip() -> impl Strategy<Value = (Rect, u8)> {
    let cost = prop::sample::select(vec![0, 0, 2, 9]);
    ((0..90, 0..70), (0..60, 0..4), any::<bool>(), cost).prop_map(|(corner, (length, width), is_upright, cost)| {
        let min = Tile::from(corner);
        let size = if is_upright { tile(width, length) } else { tile(length, width) };
        (Rect { min, max: min + size }, cost)
    })
}

/// A map that is large enough for beacons, with walls, mud and enclosed pockets.
fn large_ground() -> impl Strategy<Value = Ground> {
    let bounds = Rect::of_size(90, 70);
    prop::collection::vec(strip(), 1..40).prop_map(move |strips| {
        let mut costs = vec![1; 90 * 70];
        for (strip, cost) in strips {
            for at in strip.within(bounds).tiles() {
                costs[bounds.position_of(at)] = cost;
            }
        }
        Ground::new(bounds, costs)
    })
}

/// The cost of a path, each of whose steps must be legal.
fn checked_cost(footing: &Footing, from: Tile, path: &[Tile]) -> u32 {
    let mut at = from;
    for &next in path {
        assert!(at.distance(next) == 1 && footing.ground.fits(at, next));
        at = next;
    }
    footing.steps(from, path).map(Option::unwrap).sum()
}

/// A price that forbids some steps, and charges more for going east.
fn uneven_price(from: Tile, to: Tile, cost: u32) -> Option<u32> {
    if (from.x + 3 * to.y) % 5 == 0 || cost == 0 {
        return None;
    }
    Some(if to.x > from.x { cost + 1 } else { cost })
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn cached_fields_agree_with_the_plain_search_whatever_was_asked_before(
        map in large_ground(),
        starts in prop::collection::vec((0..90, 0..70), 6),
        goal in (0..90, 0..70),
        stride in 1..9_usize,
    ) {
        // Each clone of this has an empty cache.
        let untouched = map.clone();
        let footing = Footing::on(&map);
        let to = Tile::from(goal);
        for from in starts.into_iter().map(Tile::from) {
            let least = Route::uncached(&footing, from, to).map(|route| route.cost);
            let route = Route::over(&footing, from, to);
            prop_assert_eq!(route.as_ref().map(|route| route.cost), least);
            prop_assert_eq!(route.as_ref().map(|route| checked_cost(&footing, from, &route.tiles)), least);
            prop_assert_eq!(&route, &Route::over(&Footing::on(&untouched.clone()), from, to));

            let Some(least) = least else { continue };
            let mut at = from;
            let mut spent = 0;
            while at != to {
                let onward = Route::toward(&footing, at, to, stride).unwrap();
                prop_assert_eq!(Some(onward.clone()), Route::toward(&Footing::on(&untouched.clone()), at, to, stride));

                let taken = &onward.tiles[..stride.min(onward.tiles.len())];
                spent += checked_cost(&footing, at, taken);
                at = taken[taken.len() - 1];
                prop_assert!(spent <= least + 48, "{spent} for a way of {least}");
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_line_is_clear_both_ways_or_neither(
        levels in prop::collection::vec((0..3_u8, 0..2_u8), 108),
        a in (0..12, 0..9),
        b in (0..12, 0..9),
    ) {
        let outlines = levels.into_iter().map(|(foot, height)| Outline { foot, top: foot + height }).collect();
        let map = Skyline::new(Rect::of_size(12, 9), outlines);
        prop_assert_eq!(map.clear_line(a.into(), b.into()), map.clear_line(b.into(), a.into()));
    }

    #[test]
    fn bare_ground_is_found_as_by_looking_at_each_tile(
        raised in prop::collection::btree_set((0..12, 0..9), 0..6),
        a in (-2..14, -2..11),
        b in (-2..14, -2..11),
    ) {
        let bounds = Rect::of_size(12, 9);
        let area = Rect::at(a.into()).including(b.into());
        let is_raised = |tile: Tile| raised.contains(&(tile.x, tile.y));
        let outline = |tile, foot| Outline { foot, top: if is_raised(tile) { foot + 1 } else { foot } };
        let at_level = |level| Skyline::new(bounds, bounds.tiles().map(|tile| outline(tile, level)).collect());
        prop_assert_eq!(at_level(0).has_no_obstacles(area), !area.tiles().any(is_raised));

        // The same land on a plateau has no bare ground, so each of its lines is traced.
        if bounds.contains(a.into()) && bounds.contains(b.into()) {
            prop_assert_eq!(at_level(0).clear_line(a.into(), b.into()), at_level(1).clear_line(a.into(), b.into()));
        }
    }

    #[test]
    fn routes_and_flood_fills_agree_on_cost(
        map in rough_ground(),
        a in (0..12, 0..9),
        b in (0..12, 0..9),
        is_priced in any::<bool>(),
    ) {
        let from = Tile::from(a);
        let to = Tile::from(b);
        prop_assume!(map.passable(from));
        let mut footing = Footing::on(&map);
        if is_priced {
            footing.price = Some(Box::new(uneven_price));
        }

        let fill = Patch::new(&map, map.bounds()).flood_fill(&footing, from, 999);
        prop_assert_eq!(Route::over(&footing, from, to).map(|route| route.cost), fill.cost(to));
        let walked = fill.path_to(to).map(|path| footing.steps(from, &path).map(Option::unwrap).sum());
        prop_assert_eq!(walked, fill.cost(to));
    }
}
