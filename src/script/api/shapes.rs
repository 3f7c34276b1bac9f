//! Reading what an overlay draws.

use crate::rules::content::{Drawn, Figure};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::vm::stack::Value;

const FIELDS: [&str; 10] = ["tile", "area", "circle", "line", "arrow", "at", "radius", "text", "colour", "opacity"];

impl<'a> Bridge<'a> {
    pub fn shapes(self, answer: Value<'a>) -> Result<Vec<Drawn>, Fault> {
        let shapes =
            if answer.is_true() { self.list(answer, |bridge, shape| bridge.shape(shape))? } else { Vec::new() };
        if shapes.len() > limits::SHAPES {
            Err(Fault::new("it is past the limit of 10,000 shapes"))
        } else {
            Ok(shapes)
        }
    }

    fn shape(self, table: Value<'a>) -> Result<Drawn, Fault> {
        let [figures @ .., radius, text, colour, opacity] = self.fields(table, &FIELDS)?;
        let mut given = Figure::ALL.iter().zip(FIELDS).zip(figures).filter(|(_, value)| !value.is_nil());
        let (Some(((&figure, name), value)), None) = (given.next(), given.next()) else {
            return Err(Fault::new("a shape needs exactly one of `tile`, `area`, `circle`, `line`, `arrow` and `at`"));
        };
        let read = |bridge: Self, value| match figure {
            Figure::Tile | Figure::Circle | Figure::Text => Ok(vec![(bridge.place(value)?, actor_in(value))]),
            _ => bridge.list(value, |bridge, place| Ok((bridge.place(place)?, actor_in(place)))),
        };
        let places = self.field(name, value, read)?.unwrap_or_default();
        if places.is_empty() {
            return Err(Fault::new(format!("`{name}` needs a list of places")).about(name));
        }
        Ok(Drawn {
            figure,
            actors: places.iter().filter_map(|place| place.1).collect(),
            places: places.into_iter().map(|place| place.0).collect(),
            radius: self.field("radius", radius, |bridge, radius| bridge.number(radius, 0.0))?.unwrap_or(0.5),
            text: self.field("text", text, Self::short_text)?,
            colour: self.field("colour", colour, Self::colour)?,
            opacity: self.field("opacity", opacity, |bridge, share| bridge.number(share, 0.0))?,
        })
    }
}
