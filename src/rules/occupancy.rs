//! Who stands where. Derived from the state, and never part of it.
//!
//! The order in which a search meets units depends on history, so callers sort or break ties by id.

use super::*;
use crate::grid::{Rect, Tile};

const BLOCK_SHIFT: i32 = 3;
pub(super) const BLOCK_SIDE: i32 = 1 << BLOCK_SHIFT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant {
    pub unit: UnitId,
    pub side: SideId,
    pub at: Tile,
}

#[derive(Clone, Default)]
struct Block {
    occupants: Vec<Occupant>,
    /// One bit for each side that is here.
    sides: u64,
}

/// One bit for each side.
#[derive(Clone, Copy)]
pub struct Sides(u64);

impl Sides {
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(side: SideId) -> Self {
        Self(1 << side.0)
    }

    pub fn against(side: SideId) -> Self {
        Self(!(1 << side.0))
    }

    fn has(self, side: SideId) -> bool {
        self.0 & (1 << side.0) != 0
    }
}

#[derive(Clone)]
pub struct Occupancy {
    bounds: Rect,
    /// A unit's index plus one, or 0.
    tiles: Vec<u32>,
    blocks: Vec<Block>,
    blocks_across: i32,
    /// Positions of the blocks that hold anyone, in no order.
    inhabited: Vec<usize>,
    /// Units on a tile that another holds, which happens only in the middle of a move.
    passing: Vec<Occupant>,
    living: [u32; limits::SIDES],
    /// One bit for each side that has units.
    standing: u64,
}

impl Occupancy {
    pub(super) fn new(state: &State) -> Self {
        let Map { width, height, .. } = *state.map;
        let blocks_across = (width + BLOCK_SIDE - 1) >> BLOCK_SHIFT;
        let mut occupancy = Self {
            bounds: Rect { min: Tile::new(0, 0), max: Tile::new(width - 1, height - 1) },
            tiles: vec![0; (width * height) as usize],
            blocks: vec![Block::default(); (blocks_across * ((height + BLOCK_SIDE - 1) >> BLOCK_SHIFT)) as usize],
            blocks_across,
            inhabited: Vec::new(),
            passing: Vec::new(),
            living: [0; limits::SIDES],
            standing: 0,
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

    pub fn living(&self, side: SideId) -> u32 {
        self.living[side.index()]
    }

    pub(super) fn sides_standing(&self) -> u32 {
        self.standing.count_ones()
    }

    pub(super) fn passing(&self) -> &[Occupant] {
        &self.passing
    }

    pub(super) fn replace(&mut self, old: Option<Occupant>, new: Option<Occupant>) {
        // Most steps are from a tile held alone to a free one in the same block.
        if let (Some(old), Some(new), true) = (old, new, self.passing.is_empty())
            && self.block_index(old.at) == self.block_index(new.at)
            && (old.at == new.at || self.at(new.at).is_none())
        {
            let (from, to, block) = (self.tile_index(old.at), self.tile_index(new.at), self.block_index(new.at));
            self.tiles.swap(from, to);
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
        let (tile, block_index) = (self.tile_index(occupant.at), self.block_index(occupant.at));
        if self.tiles[tile] == occupant.unit.0 + 1 {
            let heir = self.passing.iter().position(|other| other.at == occupant.at);
            self.tiles[tile] = heir.map_or(0, |position| self.passing.remove(position).unit.0 + 1);
        } else {
            self.passing.retain(|other| other.unit != occupant.unit);
        }
        let block = &mut self.blocks[block_index];
        if let Some(position) = block.occupants.iter().position(|other| other.unit == occupant.unit) {
            block.occupants.swap_remove(position);
        }
        if !block.occupants.iter().any(|other| other.side == occupant.side) {
            block.sides &= !Sides::only(occupant.side).0;
        }
        if block.sides == 0 {
            self.inhabited.retain(|&other| other != block_index);
        }
        self.living[occupant.side.index()] -= 1;
        if self.living[occupant.side.index()] == 0 {
            self.standing &= !Sides::only(occupant.side).0;
        }
    }

    fn set_down(&mut self, occupant: Occupant) {
        let (tile, block_index) = (self.tile_index(occupant.at), self.block_index(occupant.at));
        match self.tiles[tile] {
            0 => self.tiles[tile] = occupant.unit.0 + 1,
            _ => self.passing.push(occupant),
        }
        let block = &mut self.blocks[block_index];
        if block.sides == 0 {
            self.inhabited.push(block_index);
        }
        block.occupants.push(occupant);
        block.sides |= Sides::only(occupant.side).0;
        self.living[occupant.side.index()] += 1;
        self.standing |= Sides::only(occupant.side).0;
    }

    /// The units of some sides in an area, in no order.
    #[inline]
    pub fn within(&self, area: Rect, sides: Sides) -> impl Iterator<Item = Occupant> {
        let area = area.within(self.bounds);
        let (first, last) = (area.min.x >> BLOCK_SHIFT, area.max.x >> BLOCK_SHIFT);
        let last_row = if area.width() > 0 && area.height() > 0 { area.max.y >> BLOCK_SHIFT } else { -1 };
        let (mut x, mut y, mut rest) = (first, area.min.y >> BLOCK_SHIFT, [].iter());
        // A plain loop: this is the hottest search in the engine, and nested adaptors cost it dearly.
        std::iter::from_fn(move || {
            loop {
                if let Some(found) =
                    rest.find(|occupant: &&Occupant| sides.has(occupant.side) && area.contains(occupant.at))
                {
                    return Some(*found);
                } else if y > last_row {
                    return None;
                }
                let block = &self.blocks[(y * self.blocks_across + x) as usize];
                rest = if block.sides & sides.0 == 0 { [].iter() } else { block.occupants.iter() };
                (x, y) = if x < last { (x + 1, y) } else { (first, y + 1) };
            }
        })
    }

    /// The extent of each block that holds units of some sides, in no order.
    pub(super) fn blocks_of(&self, sides: Sides) -> impl Iterator<Item = Rect> {
        self.inhabited.iter().filter(move |&&index| self.blocks[index].sides & sides.0 != 0).map(|&index| {
            let (x, y) = (index as i32 % self.blocks_across, index as i32 / self.blocks_across);
            let min = Tile::new(x << BLOCK_SHIFT, y << BLOCK_SHIFT);
            Rect { min, max: min + Tile::new(BLOCK_SIDE - 1, BLOCK_SIDE - 1) }
        })
    }
}

impl Occupant {
    pub(super) fn of(id: UnitId, unit: &Unit) -> Option<Self> {
        unit.alive().then_some(Self { unit: id, side: unit.side, at: unit.at })
    }
}
