//! Writes, from the annotations, Lua that the engine should accept and Lua that it should refuse.
//! Each case is a sound call with one value changed.

use crate::annotations::{Annotations, Item, Sort};
use crate::examples::{self, SAMPLE};
use crate::types::{Alternative, Signature, Type};
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    Refused,
    /// If the error lists the words that the engine knows, they are these.
    RefusedKnowing(BTreeSet<String>),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// Where the changed value is.
    pub place: String,
    pub value: String,
    pub verdict: Verdict,
    /// The value with what is around it, which in the end is the whole call.
    pub code: String,
    /// Whether the engine sees the value only when it calls a callback.
    pub is_returned: bool,
}

impl Case {
    fn new(place: &str, value: &str, verdict: Verdict) -> Self {
        Self { place: place.to_owned(), value: value.to_owned(), verdict, code: value.to_owned(), is_returned: false }
    }
}

fn wrapped(cases: Vec<Case>, wrap: impl Fn(&str) -> String) -> Vec<Case> {
    cases.into_iter().map(|case| Case { code: wrap(&case.code), ..case }).collect()
}

const FUNCTION: &str = "function() end";
const PAIR: &str = "{ 1, 1 }";
const TILE: &str = "{ x = 1, y = 1 }";

/// A value of every type. `false` is not among them, as it often stands for nil.
const STRANGERS: [&str; 8] = ["nil", "true", "1", "1.5", SAMPLE, FUNCTION, PAIR, TILE];

pub struct CaseWriter<'a> {
    annotations: &'a Annotations,
    /// The classes whose fields have been tried. That is done where a class first occurs.
    pub tried_classes: BTreeSet<String>,
}

impl<'a> CaseWriter<'a> {
    pub fn new(annotations: &'a Annotations) -> Self {
        Self { annotations, tried_classes: BTreeSet::new() }
    }

    /// With each alias replaced by its values.
    fn alternatives(&self, declared: &Type) -> Vec<Alternative> {
        let expand = |alternative: &Alternative| match alternative {
            Alternative::Named(name) if self.annotations.item(name).sort == Sort::Alias => {
                self.alternatives(&self.annotations.item(name).values())
            }
            other => vec![other.clone()],
        };
        declared.0.iter().flat_map(expand).collect()
    }

    fn example(&self, place: &str, declared: &Type) -> String {
        self.example_of(place, &self.alternatives(declared)[0])
    }

    fn example_of(&self, place: &str, alternative: &Alternative) -> String {
        match alternative {
            Alternative::Nil => "nil".to_owned(),
            Alternative::Boolean => "true".to_owned(),
            Alternative::Any | Alternative::Integer | Alternative::Number => {
                examples::value(place).unwrap_or("1").to_owned()
            }
            Alternative::String => examples::value(place).unwrap_or(SAMPLE).to_owned(),
            Alternative::Table => examples::value(place).unwrap_or("{}").to_owned(),
            Alternative::Function | Alternative::Callback(_) => FUNCTION.to_owned(),
            Alternative::Literal(code) => code.clone(),
            Alternative::Named(class) => match examples::object(class) {
                Some(object) => object.to_owned(),
                None => self.record(self.annotations.item(class), "", "nil"),
            },
            Alternative::List(item) => self.list(place, item, &self.example(place, item)),
            Alternative::Map(key, value) => {
                format!("{{ [{}] = {} }}", self.example(place, key), self.example(place, value))
            }
        }
    }

    /// Lists of whole numbers are pairs.
    fn list(&self, place: &str, item: &Type, first: &str) -> String {
        match item.0[..] {
            [Alternative::Integer] => format!("{{ {first}, {} }}", self.example(place, item)),
            _ => format!("{{ {first} }}"),
        }
    }

    /// The smallest sound table of a class, but that `field` is `value`.
    fn record(&self, class: &Item, field: &str, value: &str) -> String {
        let mut fields = Vec::new();
        for row in class.rows.iter().filter(|row| !row.optional && row.name != field) {
            let example = self.example(&format!("{}.{}", class.name, row.name), &row.declared_type());
            fields.push(format!("{} = {example}", row.name));
        }
        let is_given = value != "nil";
        let is_optional = class.rows.iter().any(|row| row.name == field && row.optional);
        // Where a class needs one of several optional fields, another stands in for the one that is left out.
        let companions = examples::companions(&class.name, if is_given || !is_optional { field } else { "" });
        fields.extend(companions.map(str::to_owned));
        if is_given {
            fields.push(format!("{field} = {value}"));
        }
        format!("{{ {} }}", fields.join(", "))
    }

    /// Whether one of the strangers, or a handle, is of a type.
    fn fits(&self, value: &str, alternative: &Alternative) -> bool {
        let holds = |declared: &Type, value| self.alternatives(declared).iter().any(|own| self.fits(value, own));
        match alternative {
            Alternative::Any => true,
            Alternative::Number => value == "1" || value == "1.5",
            Alternative::Integer => value == "1",
            Alternative::String => value == SAMPLE,
            Alternative::Table => value == PAIR || value == TILE,
            Alternative::List(item) => value == PAIR && holds(item, "1"),
            Alternative::Map(key, item) => {
                holds(item, "1") && (value == PAIR && holds(key, "1") || value == TILE && holds(key, SAMPLE))
            }
            _ => value == self.example_of("", alternative),
        }
    }

    /// Values of each alternative of a type, and of every other type.
    fn of_type(&mut self, place: &str, declared: &Type, has_battle: bool) -> Vec<Case> {
        let alternatives = self.alternatives(declared);
        let mut cases = Vec::new();
        let mut words = BTreeSet::new();
        for alternative in &alternatives {
            cases.extend(self.of_alternative(place, alternative, has_battle));
            if let Alternative::Literal(code) = alternative
                && code.starts_with('"')
            {
                words.insert(code.trim_matches('"').to_owned());
            }
        }
        let handles = ["Unit", "Formation"].into_iter().filter(|_| has_battle).filter_map(examples::object);
        for stranger in STRANGERS.into_iter().chain(handles) {
            if !alternatives.iter().any(|alternative| self.fits(stranger, alternative)) {
                cases.push(Case::new(place, stranger, Verdict::Refused));
            }
        }
        if !words.is_empty() {
            cases.push(Case::new(place, r#""undeclared""#, Verdict::RefusedKnowing(words)));
        }
        cases
    }

    fn of_alternative(&mut self, place: &str, alternative: &Alternative, has_battle: bool) -> Vec<Case> {
        let accepted = |value: &str| Case::new(place, value, Verdict::Accepted);
        let example = accepted(&self.example_of(place, alternative));
        match alternative {
            Alternative::Boolean => vec![example, accepted("false")],
            Alternative::Number => vec![example, accepted("1.5")],
            Alternative::Any => STRANGERS.map(accepted).into(),
            Alternative::Named(class) if examples::object(class).is_none() => {
                [vec![example], self.of_fields(self.annotations.item(class), has_battle)].concat()
            }
            Alternative::List(item) => {
                let items = self.of_contents(place, item, has_battle);
                wrapped(items, |code| self.list(place, item, code))
            }
            Alternative::Map(key, value) => {
                let key = self.example(place, key);
                wrapped(self.of_contents(place, value, has_battle), |code| format!("{{ [{key}] = {code} }}"))
            }
            Alternative::Callback(signature) if signature.result.is_some() => self.of_result(place, signature),
            _ => vec![example],
        }
    }

    /// A table cannot hold nil.
    fn of_contents(&mut self, place: &str, declared: &Type, has_battle: bool) -> Vec<Case> {
        let mut cases = self.of_type(place, declared, has_battle);
        cases.retain(|case| case.code != "nil");
        cases
    }

    fn of_fields(&mut self, class: &Item, has_battle: bool) -> Vec<Case> {
        if !self.tried_classes.insert(class.name.clone()) {
            return Vec::new();
        }
        let known = Verdict::RefusedKnowing(class.rows.iter().map(|row| row.name.clone()).collect());
        let undeclared = Case::new(&format!("{}.undeclared", class.name), FUNCTION, known);
        let mut cases = wrapped(vec![undeclared], |code| self.record(class, "undeclared", code));
        for row in &class.rows {
            let values = self.of_type(&format!("{}.{}", class.name, row.name), &row.declared_type(), has_battle);
            cases.extend(wrapped(values, |code| self.record(class, &row.name, code)));
        }
        cases
    }

    fn of_result(&mut self, place: &str, signature: &Signature) -> Vec<Case> {
        let Some(result) = &signature.result else { return Vec::new() };
        let names: Vec<&str> = signature.parameters.iter().map(|(name, _)| name.as_str()).collect();
        let values = self.of_type(&format!("{place} returning"), result, names.contains(&"battle"));
        let cases = wrapped(values, |code| format!("function({}) return {code} end", names.join(", ")));
        cases.into_iter().map(|case| Case { is_returned: true, ..case }).collect()
    }

    pub fn example_arguments(&self, function: &Item) -> Vec<String> {
        let place = |name: &str| format!("{}({name})", function.name);
        function.rows.iter().map(|row| self.example(&place(&row.name), &row.declared_type())).collect()
    }

    pub fn of_function(&mut self, function: &Item) -> Vec<Case> {
        let callee = match function.as_method() {
            Some((class, method)) => format!("{}:{method}", examples::object(class).expect(class)),
            None => function.name.clone(),
        };
        let arguments = self.example_arguments(function);
        let mut cases = Vec::new();
        for (position, row) in function.rows.iter().enumerate() {
            let place = format!("{}({})", function.name, row.name);
            let values = self.of_type(&place, &row.declared_type(), function.as_method().is_some());
            cases.extend(wrapped(values, |code| {
                let mut arguments = arguments.clone();
                arguments[position] = code.to_owned();
                format!("{callee}({})", arguments.join(", "))
            }));
        }
        // An argument too many is ignored, unless the engine has a parameter there that the annotations lack.
        let extra = Case::new(&format!("{}(undeclared)", function.name), FUNCTION, Verdict::Accepted);
        let with_extra = [arguments, vec![FUNCTION.to_owned()]].concat();
        cases.push(Case { code: format!("{callee}({})", with_extra.join(", ")), ..extra });
        for (word, signature) in function.callbacks_by_word() {
            let results = self.of_result(&format!("{callee}({word})"), signature);
            cases.extend(wrapped(results, |code| format!("{callee}({word}, {code})")));
        }
        cases
    }
}
