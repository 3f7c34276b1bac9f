//! Reading terrains and slopes.

use crate::rules::content::{About, Slope, Terrain};
use crate::rules::hooks::HookKind;
use crate::rules::limits;
use crate::script::load::definitions::Reader;
use crate::script::value::located_value::LocatedValue;

impl Reader<'_> {
    pub fn terrain(&mut self, about: About) -> Terrain {
        let character =
            |value: &LocatedValue| value.text()?.parse::<char>().map_err(|_| value.expected("one character"));
        let symbol = self.fields.require("symbol", character);

        let steps = |value: &LocatedValue| value.whole(1..=255).map(|cost| cost as u8);
        let mut costs = Vec::new();
        self.fields.each("costs", |class, cost| {
            let cost = steps(cost)?;
            costs.push((class.into(), cost));
            Ok(())
        });

        let default = Terrain::default();
        Terrain {
            about,
            symbol: symbol.unwrap_or(default.symbol),
            cost: self.fields.get("cost", steps).unwrap_or(default.cost),
            costs,
            passable: self.fields.flag("passable", true),
            closed_to: self.fields.list("closed_to", LocatedValue::tag),
            open_to: self.fields.list("open_to", LocatedValue::tag),
            hides: self.fields.flag("hides", false),
            cover: self.fields.get("cover", |value| value.number(0.0)).unwrap_or(0.0),
            colour: self.fields.get("colour", LocatedValue::colour).unwrap_or(default.colour),
            sprite: self.sprite(),
        }
    }

    pub fn slope(&mut self, about: About) -> Slope {
        let levels = |value: &LocatedValue| value.whole(1..=100).map(|levels| levels as u8);
        Slope {
            about,
            sight: self.fields.get("sight", |value| value.number(0.0)).unwrap_or(0.0),
            range: self.fields.get("range", |value| value.number(0.0)).unwrap_or(0.0),
            most: self.fields.get("most", levels).unwrap_or(limits::LEVEL),
            hides: self.fields.get("hides", levels).unwrap_or(0),
            hooks: self.hooks(HookKind::is_per_attack, "a slope has hooks only on blows"),
        }
    }
}
