//! Who stands where. Derived from the state, and never part of it.
//!
//! The order in which a search meets units depends on history, so callers sort or break ties by id.

use crate::grid::{Facing, Facings, Rect, Tile};
use crate::rules::cache::{FINEST, Quadtree, SideSet};
use crate::rules::limits;
use crate::rules::state::{Map, SideId, State, Unit, UnitId};

const BLOCK_SHIFT: u32 = FINEST;

pub(in crate::rules) const BLOCK_SIDE: i32 = 1 << BLOCK_SHIFT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant {
    pub unit: UnitId,
    pub side: SideId,
    pub at: Tile,
}

#[derive(Clone, Default)]
struct Block {
    occupants: Vec<Occupant>,
    sides: SideSet,
}

#[derive(Clone)]
pub struct Occupancy {
    bounds: Rect,
    /// A unit's index plus one, or 0.
    tiles: Vec<u32>,
    /// For the same tiles, the team of that unit plus one, or 0.
    side_codes: Vec<u8>,
    blocks: Vec<Block>,
    blocks_across: i32,
    quadtree: Quadtree,
    /// Units on a tile that another holds, which happens only in the middle of a move.
    passing: Vec<Occupant>,
    living: [u32; limits::SIDES],
    /// The sides that have units.
    standing: SideSet,
    /// For each side, the first of its team plus one.
    codes: [u8; limits::SIDES],
    allies: [SideSet; limits::SIDES],
}

impl Occupancy {
    pub(in crate::rules) fn new(state: &State) -> Self {
        let Map { width, height, .. } = *state.map;
        let blocks_across = (width + BLOCK_SIDE - 1) >> BLOCK_SHIFT;
        let team =
            |side: usize| if side < state.sides.len() { state.first_ally(SideId(side as u32)).index() } else { side };
        let codes: [u8; limits::SIDES] = std::array::from_fn(|side| team(side) as u8 + 1);
        let mut allies = [SideSet::default(); limits::SIDES];
        (0..limits::SIDES)
            .for_each(|side| allies[team(side)] = allies[team(side)].with(SideSet::only(SideId(side as u32))));
        let mut occupancy = Self {
            bounds: state.map.bounds(),
            tiles: vec![0; (width * height) as usize],
            side_codes: vec![0; (width * height) as usize],
            blocks: vec![Block::default(); (blocks_across * ((height + BLOCK_SIDE - 1) >> BLOCK_SHIFT)) as usize],
            blocks_across,
            quadtree: Quadtree::new(state.map.bounds()),
            passing: Vec::new(),
            living: [0; limits::SIDES],
            standing: SideSet::default(),
            codes,
            allies: codes.map(|code| allies[usize::from(code) - 1]),
        };
        for (index, unit) in state.units.iter().enumerate() {
            occupancy.replace(None, Occupant::of(UnitId(index as u32), unit));
        }
        occupancy
    }

    #[inline]
    fn tile_index(&self, tile: Tile) -> usize {
        (tile.y * (self.bounds.max.x + 1) + tile.x) as usize
    }

    fn block_index(&self, tile: Tile) -> usize {
        ((tile.y >> BLOCK_SHIFT) * self.blocks_across + (tile.x >> BLOCK_SHIFT)) as usize
    }

    #[inline]
    pub fn at(&self, tile: Tile) -> Option<UnitId> {
        self.bounds.contains(tile).then(|| self.tiles[self.tile_index(tile)].checked_sub(1).map(UnitId))?
    }

    /// As `at`, but where a walker is passing through a friend, the walker.
    pub fn latest_at(&self, tile: Tile) -> Option<UnitId> {
        self.passing.iter().rfind(|passing| passing.at == tile).map(|passing| passing.unit).or_else(|| self.at(tile))
    }

    /// The side codes of a tile's neighbours, a byte for each, clockwise from north.
    #[inline]
    fn around(&self, tile: Tile) -> u64 {
        let Rect { min, max } = self.bounds;
        if tile.x <= min.x || tile.y <= min.y || tile.x >= max.x || tile.y >= max.y {
            let side_code =
                |next: Tile| if self.bounds.contains(next) { self.side_codes[self.tile_index(next)] } else { 0 };
            return u64::from_le_bytes(Facing::ALL.map(|direction| side_code(tile.step(direction))));
        }
        let middle = self.tile_index(tile);
        let row = max.x as usize + 1;
        let three = |middle: usize| <[u8; 3]>::try_from(&self.side_codes[middle - 1..=middle + 1]).unwrap_or_default();
        let above = three(middle - row);
        let level = three(middle);
        let below = three(middle + row);
        u64::from_le_bytes([above[1], above[2], level[2], below[2], below[1], below[0], level[0], above[0]])
    }

    pub fn enemies_around(&self, side: SideId, tile: Tile) -> Facings {
        let around = self.around(tile);
        Facings::from_bits(differing(around, 0) & differing(around, self.codes[side.index()]))
    }

    pub fn friends_around(&self, side: SideId, tile: Tile) -> Facings {
        Facings::from_bits(!differing(self.around(tile), self.codes[side.index()]))
    }

    fn hold(&mut self, tile: usize, occupant: Option<Occupant>) {
        (self.tiles[tile], self.side_codes[tile]) =
            occupant.map_or((0, 0), |held| (held.unit.0 + 1, self.codes[held.side.index()]));
    }

    pub(in crate::rules) fn quadtree(&self) -> &Quadtree {
        &self.quadtree
    }

    pub fn living(&self, side: SideId) -> u32 {
        self.living[side.index()]
    }

    /// The side itself too.
    #[inline]
    pub fn allies_of(&self, side: SideId) -> SideSet {
        self.allies[side.index()]
    }

    pub(in crate::rules) fn anyone_standing(&self) -> Option<SideId> {
        self.standing.first()
    }

    pub(in crate::rules) fn has_enemies_standing(&self) -> bool {
        self.anyone_standing().is_some_and(|side| self.standing.meets(self.allies_of(side).others()))
    }

    pub(in crate::rules) fn passing(&self) -> &[Occupant] {
        &self.passing
    }

    pub(in crate::rules) fn replace(&mut self, old: Option<Occupant>, new: Option<Occupant>) {
        // Most steps are from a tile held alone to a free one in the same block.
        if let (Some(old), Some(new), true) = (old, new, self.passing.is_empty())
            && self.block_index(old.at) == self.block_index(new.at)
            && (old.at == new.at || self.at(new.at).is_none())
        {
            let from = self.tile_index(old.at);
            let to = self.tile_index(new.at);
            let block = self.block_index(new.at);
            self.tiles.swap(from, to);
            self.side_codes.swap(from, to);
            let listed = self.blocks[block].occupants.iter_mut().find(|other| other.unit == old.unit);
            return listed.into_iter().for_each(|occupant| occupant.at = new.at);
        }
        if let Some(old) = old {
            self.lift(old);
        }
        if let Some(new) = new {
            self.set_down(new);
        }
    }

    fn lift(&mut self, occupant: Occupant) {
        let tile = self.tile_index(occupant.at);
        let block_index = self.block_index(occupant.at);
        if self.tiles[tile] == occupant.unit.0 + 1 {
            let successor = self.passing.iter().position(|other| other.at == occupant.at);
            let successor = successor.map(|position| self.passing.remove(position));
            self.hold(tile, successor);
        } else {
            self.passing.retain(|other| other.unit != occupant.unit);
        }
        let block = &mut self.blocks[block_index];
        if let Some(position) = block.occupants.iter().position(|other| other.unit == occupant.unit) {
            block.occupants.swap_remove(position);
        }
        if !block.occupants.iter().any(|other| other.side == occupant.side) {
            block.sides =
                block.occupants.iter().fold(SideSet::default(), |all, other| all.with(SideSet::only(other.side)));
            self.quadtree.set(occupant.at, block.sides);
        }
        self.living[occupant.side.index()] -= 1;
        if self.living[occupant.side.index()] == 0 {
            self.standing = self.standing.without(occupant.side);
        }
    }

    fn set_down(&mut self, occupant: Occupant) {
        let tile = self.tile_index(occupant.at);
        let block_index = self.block_index(occupant.at);
        match self.tiles[tile] {
            0 => self.hold(tile, Some(occupant)),
            _ => self.passing.push(occupant),
        }
        let block = &mut self.blocks[block_index];
        block.occupants.push(occupant);
        if !block.sides.meets(SideSet::only(occupant.side)) {
            block.sides = block.sides.with(SideSet::only(occupant.side));
            self.quadtree.set(occupant.at, block.sides);
        }
        self.standing = self.standing.with(SideSet::only(occupant.side));
        self.living[occupant.side.index()] += 1;
    }

    /// The units of some sides in an area, in no order.
    #[inline]
    pub fn within(&self, area: Rect, sides: SideSet) -> impl Iterator<Item = Occupant> {
        let area = area.within(self.bounds);
        let first = area.min.x >> BLOCK_SHIFT;
        let last = area.max.x >> BLOCK_SHIFT;
        let last_row = if area.is_empty() { -1 } else { area.max.y >> BLOCK_SHIFT };
        let mut x = first;
        let mut y = area.min.y >> BLOCK_SHIFT;
        let mut rest = [].iter();
        // A plain loop: this is the hottest search in the engine, and nested adaptors cost it dearly.
        std::iter::from_fn(move || {
            loop {
                if let Some(found) = rest.find(|occupant: &&Occupant| {
                    sides.meets(SideSet::only(occupant.side)) && area.contains(occupant.at)
                }) {
                    return Some(*found);
                } else if y > last_row {
                    return None;
                }
                let block = &self.blocks[(y * self.blocks_across + x) as usize];
                rest = if block.sides.meets(sides) { block.occupants.iter() } else { [].iter() };
                (x, y) = if x < last { (x + 1, y) } else { (first, y + 1) };
            }
        })
    }
}

/// A bit for each of eight side codes that differs from this one, all compared at once. Codes are below 128.
fn differing(side_codes: u64, side_code: u8) -> u8 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let differing = ((side_codes ^ (EACH * u64::from(side_code))) + EACH * 0x7F) >> 7 & EACH;
    (differing.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

impl Occupant {
    pub(in crate::rules) fn of(id: UnitId, unit: &Unit) -> Option<Self> {
        unit.alive().then_some(Self { unit: id, side: unit.side, at: unit.at })
    }
}
