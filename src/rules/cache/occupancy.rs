//! Who stands where. This is derived from the state, and never part of it.
//!
//! The order in which a search meets units depends on history, so callers sort or break ties by id.

use crate::grid::{Facing, Facings, Rect, Tile};
use crate::rules::cache::{FINEST, Quadtree, SideSet};
use crate::rules::limits;
use crate::rules::state::{Map, SideId, State, Unit, UnitId};
use smallvec::SmallVec;

const BLOCK_SHIFT: u32 = FINEST;

pub(in crate::rules) const BLOCK_SIDE: i32 = 1 << BLOCK_SHIFT;

/// With this border, the neighbours of any tile that touches the map can be read without a check for the edge.
const BORDER: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant {
    pub unit: UnitId,
    pub side: SideId,
    pub at: Tile,
}

/// The units in one square of the map, `BLOCK_SIDE` tiles on a side.
#[derive(Clone, Default)]
struct Block {
    occupants: Vec<Occupant>,
    sides: SideSet,
}

#[derive(Clone)]
pub struct Occupancy {
    bounds: Rect,
    /// For each tile, the index of its unit plus one, or 0 if it is empty.
    tiles: Vec<u32>,
    /// For each tile, the team code of its unit, or 0 if it is empty. It has a border of `BORDER` empty tiles.
    teams: Vec<u8>,
    blocks: Vec<Block>,
    blocks_across: i32,
    quadtree: Quadtree,
    /// Units on a tile that another holds, which happens only in the middle of a move.
    passing: Vec<Occupant>,
    living: [u32; limits::SIDES],
    /// The sides that have units.
    standing: SideSet,
    /// For each side, its team code: the index of the team's first side plus one.
    team_codes: [u8; limits::SIDES],
    allies: [SideSet; limits::SIDES],
}

impl Occupancy {
    pub(in crate::rules) fn new(state: &State) -> Self {
        let Map { width, height, .. } = *state.map;
        let blocks_across = (width + BLOCK_SIDE - 1) >> BLOCK_SHIFT;
        let blocks_down = (height + BLOCK_SIDE - 1) >> BLOCK_SHIFT;

        let team_of =
            |side: usize| if side < state.sides.len() { state.first_ally(SideId(side as u32)).index() } else { side };
        let mut sides_by_team = [SideSet::default(); limits::SIDES];
        for side in 0..limits::SIDES {
            sides_by_team[team_of(side)].insert(SideId(side as u32));
        }

        let mut occupancy = Self {
            bounds: state.map.bounds(),
            tiles: vec![0; (width * height) as usize],
            teams: vec![0; ((width + 2 * BORDER) * (height + 2 * BORDER)) as usize],
            blocks: vec![Block::default(); (blocks_across * blocks_down) as usize],
            blocks_across,
            quadtree: Quadtree::new(state.map.bounds()),
            passing: Vec::new(),
            living: [0; limits::SIDES],
            standing: SideSet::default(),
            team_codes: std::array::from_fn(|side| team_of(side) as u8 + 1),
            allies: std::array::from_fn(|side| sides_by_team[team_of(side)]),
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

    #[inline]
    fn team_row(&self) -> usize {
        (self.bounds.max.x + 1 + 2 * BORDER) as usize
    }

    #[inline]
    fn team_index(&self, tile: Tile) -> usize {
        (tile.y + BORDER) as usize * self.team_row() + (tile.x + BORDER) as usize
    }

    fn block_index(&self, tile: Tile) -> usize {
        ((tile.y >> BLOCK_SHIFT) * self.blocks_across + (tile.x >> BLOCK_SHIFT)) as usize
    }

    #[inline]
    pub fn at(&self, tile: Tile) -> Option<UnitId> {
        if !self.bounds.contains(tile) {
            return None;
        }
        self.tiles[self.tile_index(tile)].checked_sub(1).map(UnitId)
    }

    /// The same as `at`, except that where a walker is passing through a friend, this returns the walker.
    pub fn latest_at(&self, tile: Tile) -> Option<UnitId> {
        self.passing.iter().rfind(|passing| passing.at == tile).map(|passing| passing.unit).or_else(|| self.at(tile))
    }

    /// The team codes of a tile's neighbours, a byte for each, in the order of `ROW_BY_ROW`.
    #[inline(always)]
    fn teams_around(&self, tile: Tile) -> u64 {
        if !self.bounds.grown(1).contains(tile) {
            return 0;
        }
        let middle = self.team_index(tile);
        let row = self.team_row();
        let rows = &self.teams[middle - row - 1..=middle + row + 1];
        let three = |start: usize| {
            let [left, centre, right] = <[u8; 3]>::try_from(&rows[start..start + 3]).unwrap_or_default();
            u64::from_le_bytes([left, centre, right, 0, 0, 0, 0, 0])
        };
        let beside = u64::from(rows[row]) | u64::from(rows[row + 2]) << 8;
        three(0) | beside << 24 | three(2 * row) << 40
    }

    #[inline]
    pub fn enemies_around(&self, side: SideId, tile: Tile) -> Facings {
        let teams = self.teams_around(tile);
        let occupied = differing(teams, 0);
        let not_friendly = differing(teams, self.team_codes[side.index()]);
        FACINGS_OF_BITS[usize::from(occupied & not_friendly)]
    }

    #[inline]
    pub fn friends_around(&self, side: SideId, tile: Tile) -> Facings {
        FACINGS_OF_BITS[usize::from(!differing(self.teams_around(tile), self.team_codes[side.index()]))]
    }

    fn set_holder(&mut self, tile: Tile, holder: Option<Occupant>) {
        let index = self.tile_index(tile);
        self.tiles[index] = holder.map_or(0, |holder| holder.unit.0 + 1);
        let index = self.team_index(tile);
        self.teams[index] = holder.map_or(0, |holder| self.team_codes[holder.side.index()]);
    }

    pub(in crate::rules) fn quadtree(&self) -> &Quadtree {
        &self.quadtree
    }

    pub fn living(&self, side: SideId) -> u32 {
        self.living[side.index()]
    }

    /// The side itself is among its allies.
    #[inline]
    pub fn allies_of(&self, side: SideId) -> SideSet {
        self.allies[side.index()]
    }

    pub(in crate::rules) fn first_side_with_units(&self) -> Option<SideId> {
        self.standing.first()
    }

    pub(in crate::rules) fn has_enemies_standing(&self) -> bool {
        self.first_side_with_units().is_some_and(|side| self.standing.meets(self.allies_of(side).others()))
    }

    pub(in crate::rules) fn passing(&self) -> &[Occupant] {
        &self.passing
    }

    /// Records that a unit has moved, arrived or left.
    pub(in crate::rules) fn replace(&mut self, old: Option<Occupant>, new: Option<Occupant>) {
        // Most steps are from a tile held alone to a free one in the same block.
        if let Some(old) = old
            && let Some(new) = new
            && self.passing.is_empty()
            && self.block_index(old.at) == self.block_index(new.at)
            && (old.at == new.at || self.at(new.at).is_none())
        {
            self.move_within_block(old, new.at);
            return;
        }

        if let Some(old) = old {
            self.remove(old);
        }
        if let Some(new) = new {
            self.insert(new);
        }
    }

    #[inline]
    fn move_within_block(&mut self, occupant: Occupant, to: Tile) {
        let from_index = self.tile_index(occupant.at);
        let to_index = self.tile_index(to);
        self.tiles.swap(from_index, to_index);
        let from_index = self.team_index(occupant.at);
        let to_index = self.team_index(to);
        self.teams.swap(from_index, to_index);

        let block = self.block_index(to);
        if let Some(listed) = self.blocks[block].occupants.iter_mut().find(|other| other.unit == occupant.unit) {
            listed.at = to;
        }
    }

    fn remove(&mut self, occupant: Occupant) {
        let tile = self.tile_index(occupant.at);
        let holds_tile = self.tiles[tile] == occupant.unit.0 + 1;
        if holds_tile {
            // A unit that was passing through the tile now holds it.
            let position = self.passing.iter().position(|other| other.at == occupant.at);
            let successor = position.map(|position| self.passing.remove(position));
            self.set_holder(occupant.at, successor);
        } else {
            self.passing.retain(|other| other.unit != occupant.unit);
        }

        let block_index = self.block_index(occupant.at);
        let block = &mut self.blocks[block_index];
        if let Some(position) = block.occupants.iter().position(|other| other.unit == occupant.unit) {
            block.occupants.swap_remove(position);
        }
        if !block.occupants.iter().any(|other| other.side == occupant.side) {
            block.sides = SideSet::default();
            for other in &block.occupants {
                block.sides.insert(other.side);
            }
            self.quadtree.set(occupant.at, block.sides);
        }

        self.living[occupant.side.index()] -= 1;
        if self.living[occupant.side.index()] == 0 {
            self.standing.remove(occupant.side);
        }
    }

    fn insert(&mut self, occupant: Occupant) {
        let tile = self.tile_index(occupant.at);
        if self.tiles[tile] == 0 {
            self.set_holder(occupant.at, Some(occupant));
        } else {
            self.passing.push(occupant);
        }

        let block_index = self.block_index(occupant.at);
        let block = &mut self.blocks[block_index];
        block.occupants.push(occupant);
        if !block.sides.contains(occupant.side) {
            block.sides.insert(occupant.side);
            self.quadtree.set(occupant.at, block.sides);
        }

        self.standing.insert(occupant.side);
        self.living[occupant.side.index()] += 1;
    }

    /// The occupants of each block that overlaps an area and holds one of the sides, with the block's distance from a
    /// tile. The nearest block comes first.
    #[inline]
    pub(in crate::rules) fn blocks_by_distance(
        &self,
        from: Tile,
        area: Rect,
        sides: SideSet,
    ) -> SmallVec<[(u32, &[Occupant]); 12]> {
        let area = area.within(self.bounds);
        let mut found = SmallVec::<[(u32, &[Occupant]); 12]>::new();
        if area.is_empty() {
            return found;
        }
        for row in area.min.y >> BLOCK_SHIFT..(area.max.y >> BLOCK_SHIFT) + 1 {
            for column in area.min.x >> BLOCK_SHIFT..(area.max.x >> BLOCK_SHIFT) + 1 {
                let block = &self.blocks[(row * self.blocks_across + column) as usize];
                if block.sides.meets(sides) {
                    let min = Tile::new(column * BLOCK_SIDE, row * BLOCK_SIDE);
                    let extent = Rect { min, max: min + Tile::new(BLOCK_SIDE - 1, BLOCK_SIDE - 1) };
                    found.push((from.distance(extent.clamp(from)), &block.occupants));
                }
            }
        }
        found.sort_unstable_by_key(|&(distance, _)| distance);
        found
    }

    /// The units of some sides in an area, in no order.
    #[inline]
    pub fn within(&self, area: Rect, sides: SideSet) -> impl Iterator<Item = Occupant> {
        let area = area.within(self.bounds);
        let first_column = area.min.x >> BLOCK_SHIFT;
        let last_column = area.max.x >> BLOCK_SHIFT;
        let last_row = if area.is_empty() { -1 } else { area.max.y >> BLOCK_SHIFT };

        let mut column = first_column;
        let mut row = area.min.y >> BLOCK_SHIFT;
        let mut rest_of_block = [].iter();
        // This is the hottest search in the engine, and nested iterator adaptors would make it much slower.
        std::iter::from_fn(move || {
            loop {
                let is_wanted = |occupant: &&Occupant| sides.contains(occupant.side) && area.contains(occupant.at);
                if let Some(found) = rest_of_block.find(is_wanted) {
                    return Some(*found);
                }
                if row > last_row {
                    return None;
                }

                let block = &self.blocks[(row * self.blocks_across + column) as usize];
                rest_of_block = if block.sides.meets(sides) { block.occupants.iter() } else { [].iter() };
                if column < last_column {
                    column += 1;
                } else {
                    column = first_column;
                    row += 1;
                }
            }
        })
    }
}

const ROW_BY_ROW: [Facing; 8] =
    [Facing::NW, Facing::N, Facing::NE, Facing::W, Facing::E, Facing::SW, Facing::S, Facing::SE];

/// For each set of bits in the order of `ROW_BY_ROW`, the directions that they stand for.
static FACINGS_OF_BITS: [Facings; 256] = {
    let mut table = [Facings::NONE; 256];
    let mut bits: usize = 1;
    while bits < table.len() {
        let without_lowest = table[bits & (bits - 1)];
        table[bits] = without_lowest.with(ROW_BY_ROW[bits.trailing_zeros() as usize]);
        bits += 1;
    }
    table
};

/// Compares eight team codes with one at once, and returns a bit for each that differs. Codes must be below 128.
fn differing(codes: u64, code: u8) -> u8 {
    const ONE_IN_EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    /// Multiplying by this gathers the lowest bit of every byte into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let differences = codes ^ (ONE_IN_EACH_BYTE * u64::from(code));
    // Adding 127 to a byte sets its top bit unless the byte is 0.
    let flags = (differences + ONE_IN_EACH_BYTE * 0x7F) >> 7 & ONE_IN_EACH_BYTE;
    (flags.wrapping_mul(GATHER) >> 56) as u8
}

impl Occupant {
    /// Returns None for a unit that is not on the board.
    pub(in crate::rules) fn of(id: UnitId, unit: &Unit) -> Option<Self> {
        if unit.alive() { Some(Self { unit: id, side: unit.side, at: unit.at }) } else { None }
    }
}
