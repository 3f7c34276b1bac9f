//! Reading a Lua value into a type that derives `Deserialize`, so that one definition serves for RON and for Lua.
//!
//! Each part is read by the methods in `readers`, so faults have the same words, lines and hints as in a definition.

use crate::grid::Tile;
use crate::rules::Fault;
use crate::rules::content::TunableValue;
use crate::script::value::located_value::{Label, LocatedValue};
use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};

/// Past this, a Lua number cannot hold every whole number.
const LARGEST_EXACT: i64 = 1 << 53;

impl serde::de::Error for Fault {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("the field `{field}` is missing")).about(field)
    }
}

impl<'de> Deserializer<'de> for &'de LocatedValue {
    type Error = Fault;

    /// A type that does not say what it expects, such as a setting's value, gets a flag, a number or a string.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.tunable_value()? {
            TunableValue::Flag(flag) => visitor.visit_bool(flag),
            TunableValue::Number(number) => visitor.visit_f64(number),
            TunableValue::Text(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.flag()?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let farthest = i64::from(Tile::FARTHEST);
        visitor.visit_i64(self.whole(-farthest..=farthest)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u32(self.count()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_i64(self.whole(0..=LARGEST_EXACT)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(SeqDeserializer::new(self.items()?))
    }

    /// The only tuples are tiles and sizes.
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        let parts = [self.pair_part(1, "x")?, self.pair_part(2, "y")?];
        visitor.visit_seq(SeqDeserializer::new(parts.into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(MapDeserializer::new(self.named()?.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        for (label, value) in self.table()? {
            let is_known = matches!(label, Label::Name(name) if fields.contains(&name.as_str()));
            if !is_known {
                return Err(value.locate(Fault::unknown("field", &label.to_string(), fields.iter().copied())));
            }
        }
        visitor
            .visit_map(StructFields { table: self, names: fields.iter(), current: None })
            .map_err(|fault| self.locate(fault))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let word = self.text()?;
        if !variants.contains(&word) {
            return Err(self.locate(Fault::unknown(&name.to_lowercase(), word, variants.iter().copied())));
        }
        visitor.visit_enum(StrDeserializer::new(word))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct identifier
        ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Fault> for &'de LocatedValue {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Hands over a table's fields in the struct's order. A field that is `false` is left out, and so gets its default.
struct StructFields<'de> {
    table: &'de LocatedValue,
    names: std::slice::Iter<'static, &'static str>,
    /// The field whose name was handed over last.
    current: Option<(&'static str, &'de LocatedValue)>,
}

impl<'de> MapAccess<'de> for StructFields<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        for &name in &mut self.names {
            if let Some(value) = self.table.field(name)
                && !value.is_false()
            {
                self.current = Some((name, value));
                return seed.deserialize(StrDeserializer::new(name)).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (name, value) = self.current.take().expect("serde asks for a key before its value");
        seed.deserialize(value).map_err(|fault| value.locate(fault.within(format!("`{name}`")).about(name)))
    }
}
