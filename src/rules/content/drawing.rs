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
    /// How full the gauge is, from 0 to 1.
    pub share: f64,
    pub label: Option<String>,
    pub colour: Option<Colour>,
    /// Lines that explain the value.
    pub details: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub about: About,
    pub colour: Colour,
    /// Whether it is shown until the player switches it on or off.
    pub shown: bool,
    pub draw: Option<Callback>,
}

string_enum! {
    Figure {
        Tile = "tile",
        Area = "area",
        Circle = "circle",
        Line = "line",
        Arrow = "arrow",
        Text = "text",
    }
}

/// One shape of an overlay.
pub struct Drawn {
    pub figure: Figure,
    /// There is always at least one.
    pub places: Vec<Tile>,
    /// The units and formations that were given as places. Fog of war may hide them.
    pub actors: Vec<Actor>,
    pub radius: f64,
    pub text: Option<String>,
    pub colour: Option<Colour>,
    pub opacity: Option<f64>,
}
