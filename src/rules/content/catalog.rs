//! The definitions of one kind, found by id.

use crate::rules::Origin;
use crate::rules::content::Id;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The fields that every kind of definition has.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub based_on: Option<Id>,
    pub origin: Origin,
    pub source: Option<Rc<dyn Source>>,
}

/// A definition as its mod wrote it. It is asked only when needed, since finding a line takes a parse.
pub trait Source: std::any::Any {
    fn has(&self, field: &str) -> bool;
    fn origin_of(&self, field: &str) -> Option<Origin>;
    /// The text of each field, by its dotted path.
    fn flattened(&self) -> BTreeMap<String, String>;
}

impl std::fmt::Debug for dyn Source {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.flattened().fmt(f)
    }
}

impl About {
    pub fn has(&self, field: &str) -> bool {
        self.source.as_ref().is_some_and(|source| source.has(field))
    }

    /// Where a field was written. If that is not known, it gives the place of the whole definition.
    pub fn origin_of(&self, field: &str) -> Origin {
        let of_field = self.source.as_ref().and_then(|source| source.origin_of(field));
        of_field.unwrap_or_else(|| self.origin.clone())
    }

    /// The text of each field that the mod wrote, by its dotted path.
    pub fn written(&self) -> BTreeMap<String, String> {
        self.source.as_ref().map(|source| source.flattened()).unwrap_or_default()
    }
}

pub trait Defined: Default {
    fn about(&self) -> &About;
}

#[derive(Default)]
pub struct Catalog<T> {
    in_load_order: Vec<T>,
    /// Each definition's position in `in_load_order`, indexed by `Id::number`. It is a plain list for speed, since
    /// every stat of every unit is looked up through it.
    positions: Vec<u32>,
    /// This stands in for an id that a reload dropped, since dead units and the undo log may still name it.
    placeholder: T,
}

impl<T: Defined> Catalog<T> {
    pub fn insert(&mut self, definition: T) {
        let number = definition.about().id.number();
        if self.positions.len() <= number {
            self.positions.resize(number + 1, u32::MAX);
        }
        self.positions[number] = self.in_load_order.len() as u32;
        self.in_load_order.push(definition);
    }

    /// Puts a definition in the place of the one that has its id.
    pub fn replace(&mut self, definition: T) {
        let position = self.positions[definition.about().id.number()];
        self.in_load_order[position as usize] = definition;
    }

    #[inline]
    pub fn find(&self, id: Id) -> Option<&T> {
        let position = *self.positions.get(id.number())?;
        self.in_load_order.get(position as usize)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.in_load_order.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.in_load_order.iter_mut()
    }

    /// The name to show, even for an id that is no longer registered.
    pub fn name(&self, id: Id) -> &str {
        self.find(id).map_or(id.as_str(), |definition| &definition.about().name)
    }
}

impl<T: Defined> std::ops::Index<Id> for Catalog<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id) -> &T {
        self.find(id).unwrap_or(&self.placeholder)
    }
}
