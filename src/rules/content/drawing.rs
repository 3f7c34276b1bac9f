//! What mods show of their own state: gauges and overlays.

use crate::grid::Tile;
use crate::rules::content::{About, Colour};
use crate::rules::hooks::Callback;
use crate::rules::state::Actor;
use crate::rules::string_enum;

#[derive(Clone, Debug, Default)]
pub struct Gauge {
    pub about: About,
    pub colour: Colour,
    pub value: Option<Callback>,
}

/// What a gauge shows for one unit or formation.
pub struct Reading {
    /// From 0 to 1.
    pub share: f64,
    pub label: Option<String>,
    pub colour: Option<Colour>,
    /// Lines that say how it came about.
    pub details: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub about: About,
    pub colour: Colour,
    /// Until the player says otherwise.
    pub shown: bool,
    pub draw: Option<Callback>,
}

string_enum! { Figure { Tile = "tile", Area = "area", Circle = "circle", Line = "line", Arrow = "arrow", Text = "text" } }

/// One shape of an overlay.
pub struct Drawn {
    pub figure: Figure,
    /// At least one.
    pub places: Vec<Tile>,
    /// Those among its places, which fog of war may hide.
    pub actors: Vec<Actor>,
    pub radius: f64,
    pub text: Option<String>,
    pub colour: Option<Colour>,
    pub opacity: Option<f64>,
}
