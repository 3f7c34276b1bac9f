//! Reading what an overlay draws.

use crate::grid::Tile;
use crate::rules::content::{Drawn, Figure};
use crate::rules::state::Actor;
use crate::rules::{Fault, StringEnum, limits};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::vm::stack::values::Value;

/// The first six each name a figure, in the order of `Figure::ALL`.
const FIELDS: [&str; 10] = ["tile", "area", "circle", "line", "arrow", "at", "radius", "text", "colour", "opacity"];

struct Point {
    tile: Tile,
    /// The unit or formation that was given as the place, if one was.
    actor: Option<Actor>,
}

impl<'a> Bridge<'a> {
    pub fn shapes(self, answer: Value<'a>) -> Result<Vec<Drawn>, Fault> {
        if !answer.is_true() {
            return Ok(Vec::new());
        }
        let shapes = self.list(answer, |bridge, shape| bridge.shape(shape))?;
        if shapes.len() > limits::SHAPES {
            return Err(Fault::new("it is past the limit of 10,000 shapes"));
        }
        Ok(shapes)
    }

    fn shape(self, table: Value<'a>) -> Result<Drawn, Fault> {
        let [figures @ .., radius, text, colour, opacity] = self.fields(table, &FIELDS)?;
        let Some(index) = only_one_given(&figures) else {
            return Err(Fault::new("a shape needs exactly one of `tile`, `area`, `circle`, `line`, `arrow` and `at`"));
        };
        let figure = Figure::ALL[index];
        let name = FIELDS[index];

        let points =
            self.field(name, figures[index], |bridge, value| bridge.points(figure, value))?.unwrap_or_default();
        if points.is_empty() {
            return Err(Fault::new(format!("`{name}` needs a list of places")).about(name));
        }

        Ok(Drawn {
            figure,
            actors: points.iter().filter_map(|point| point.actor).collect(),
            places: points.into_iter().map(|point| point.tile).collect(),
            radius: self.field("radius", radius, |bridge, radius| bridge.number(radius, 0.0))?.unwrap_or(0.5),
            text: self.field("text", text, Self::short_text)?,
            colour: self.field("colour", colour, Self::colour)?,
            opacity: self.field("opacity", opacity, |bridge, share| bridge.number(share, 0.0))?,
        })
    }

    fn points(self, figure: Figure, value: Value<'a>) -> Result<Vec<Point>, Fault> {
        match figure {
            Figure::Tile | Figure::Circle | Figure::Text => Ok(vec![self.point(value)?]),
            _ => self.list(value, |bridge, place| bridge.point(place)),
        }
    }

    fn point(self, value: Value<'a>) -> Result<Point, Fault> {
        Ok(Point { tile: self.place(value)?, actor: actor_in(value) })
    }
}

/// The index of the value that is not nil, if there is exactly one.
fn only_one_given(values: &[Value]) -> Option<usize> {
    let first = values.iter().position(|value| !value.is_nil())?;
    if values[first + 1..].iter().all(|value| value.is_nil()) { Some(first) } else { None }
}
