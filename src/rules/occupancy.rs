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
        if old == new {
            return;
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
        let shrunk = |tile: Tile| Tile::new(tile.x >> BLOCK_SHIFT, tile.y >> BLOCK_SHIFT);
        let blocks = Rect { min: shrunk(area.min), max: shrunk(area.max) };
        blocks
            .tiles()
            .map(|block| &self.blocks[(block.y * self.blocks_across + block.x) as usize])
            .filter(move |block| block.sides & sides.0 != 0)
            .flat_map(|block| &block.occupants)
            .filter(move |occupant| sides.has(occupant.side) && area.contains(occupant.at))
            .copied()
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
