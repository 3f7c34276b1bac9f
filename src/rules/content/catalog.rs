//! The definitions of one kind, found by id.

use crate::rules::content::Id;
use crate::rules::{Locate, Origin};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What every definition has.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub origin: Origin,
    /// Each field as the mod wrote it, by dotted path, for saying what a reload changed.
    pub written: BTreeMap<String, String>,
    /// The line of each field that stands in the registering file or was overridden.
    pub field_origins: BTreeMap<String, Rc<dyn Locate>>,
}

impl About {
    pub fn origin_of(&self, field: &str) -> Origin {
        self.field_origins.get(field).map_or_else(|| self.origin.clone(), |place| place.origin())
    }
}

pub trait Defined: Default {
    fn about(&self) -> &About;
}

#[derive(Default)]
pub struct Catalog<T> {
    in_load_order: Vec<T>,
    /// Indexed by `Id::number`. A plain list, since every stat of every unit is looked up through it.
    positions: Vec<u32>,
    /// Returned for an id that a reload dropped, since dead units and the undo log may still name it.
    placeholder: T,
}

impl<T: Defined> Catalog<T> {
    pub fn insert(&mut self, definition: T) {
        let number = definition.about().id.number();
        self.positions.resize(self.positions.len().max(number + 1), u32::MAX);
        self.positions[number] = self.in_load_order.len() as u32;
        self.in_load_order.push(definition);
    }

    #[inline]
    pub fn find(&self, id: Id) -> Option<&T> {
        self.in_load_order.get(*self.positions.get(id.number())? as usize)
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
