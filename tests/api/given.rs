//! What the engine gives: fields, results, and the arguments of callbacks. The checking is in `lua/observer.lua`.

use crate::annotations::{Annotations, Item, Row, SOURCE, Sort};
use crate::cases::CaseWriter;
use crate::sample_mod::SampleMod;
use crate::taken;
use crate::types::{Alternative, Signature, Type};

fn lua_list(items: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn lua_type(declared: &Type) -> String {
    lua_list(declared.0.iter().map(|alternative| match alternative {
        Alternative::Nil => "{ sort = 'nil' }".to_owned(),
        Alternative::Any => "{ sort = 'any' }".to_owned(),
        Alternative::Boolean => "{ sort = 'boolean' }".to_owned(),
        Alternative::Integer => "{ sort = 'integer' }".to_owned(),
        Alternative::Number => "{ sort = 'number' }".to_owned(),
        Alternative::String => "{ sort = 'string' }".to_owned(),
        Alternative::Table => "{ sort = 'table' }".to_owned(),
        Alternative::Function => "{ sort = 'function' }".to_owned(),
        Alternative::Literal(code) => format!("{{ sort = 'literal', value = {code} }}"),
        Alternative::Named(name) => format!("{{ sort = 'named', name = '{name}' }}"),
        Alternative::List(item) => format!("{{ sort = 'list', item = {} }}", lua_type(item)),
        Alternative::Map(key, item) => {
            format!("{{ sort = 'map', key = {}, item = {} }}", lua_type(key), lua_type(item))
        }
        Alternative::Callback(signature) => {
            format!("{{ sort = 'function', parameters = {} }}", lua_parameters(signature))
        }
    }))
}

fn lua_parameters(signature: &Signature) -> String {
    lua_list(signature.parameters.iter().map(|(_, declared)| lua_type(declared)))
}

fn lua_rows(rows: &[Row]) -> String {
    lua_list(rows.iter().map(|row| format!("{{ name = '{}', type = {} }}", row.name, lua_type(&row.declared_type()))))
}

fn lua_function(function: &Item, writer: &CaseWriter) -> String {
    let callback = |(word, signature)| format!("[{word}] = {}", lua_parameters(signature));
    format!(
        "parameters = {}, results = {}, callbacks = {}, example = function(battle, t) return {} end",
        lua_rows(&function.rows),
        lua_list(function.results.iter().map(|row| lua_type(&row.declared_type()))),
        lua_list(function.callbacks_by_word().into_iter().map(callback)),
        writer.example_arguments(function).join(", ")
    )
}

/// A Lua file that gives each class, alias and function by its name.
fn lua_annotations(annotations: &Annotations) -> String {
    let writer = CaseWriter::new(annotations);
    let (_, taken_classes) = taken::trials(annotations);
    let entry = |item: &Item| {
        let fields = match item.sort {
            Sort::Class => {
                format!("fields = {}, is_taken = {}", lua_rows(&item.rows), taken_classes.contains(&item.name))
            }
            Sort::Alias => format!("values = {}", lua_type(&item.values())),
            Sort::Function => lua_function(item, &writer),
        };
        format!("\n['{}'] = {{ {fields} }}", item.name)
    };
    format!("return {}", lua_list(annotations.items().map(entry)))
}

pub fn problems(annotations: &Annotations) -> Vec<String> {
    let sample = SampleMod::new();
    sample.write("annotations.lua", &lua_annotations(annotations));
    sample.write("tests/observer.lua", include_str!("lua/observer.lua"));
    sample.write("tests/spies.lua", include_str!("lua/spies.lua"));
    sample.write("tests/scenes.lua", include_str!("lua/scenes.lua"));
    let run = sample.test();
    run.errors.into_values().flatten().chain(run.printed.lines().map(str::to_owned)).collect()
}

#[test]
fn the_engine_gives_all_that_the_annotations_say_and_nothing_else() {
    let problems = problems(&Annotations::parse(SOURCE));
    assert!(problems.is_empty(), "{}\nWhat is never seen may need a scene in lua/scenes.lua.", problems.join("\n"));
}
