//! Makes `docs/api.md` and the pages under `docs/api/` from the annotations.

use crate::annotations::{Annotations, Item, Row, SOURCE, Sort, Topic};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const BLESS: &str = "ACIES_BLESS=1 cargo test --release --test api";

const INTRODUCTION: &str = "
These pages list every function, field, event and hook that a mod can use. A `?` after a name or a type means that it may be
left out or be nil. If you are new to Acies, start with [the tutorial](tutorial.md), and keep [the glossary](glossary.md) at hand.
";

fn page_heading(title: &str) -> String {
    format!("# {title}\n\n<!-- Made from assets/api/acies.lua by `{BLESS}`. -->\n")
}

/// From `docs/`.
fn path_of(topic: &Topic) -> String {
    format!("api/{}.md", topic.title.to_lowercase().replace(' ', "-"))
}

/// As a mod calls it: `unit:stat` for `Unit:stat`.
fn called_as(function: &Item) -> String {
    match function.as_method() {
        Some(("Test", method)) => format!("t:{method}"),
        Some((class, method)) => format!("{}:{method}", class.to_lowercase()),
        None => function.name.clone(),
    }
}

fn quoted_name(row: &Row) -> String {
    format!("`{}{}`", row.name, if row.optional { "?" } else { "" })
}

fn function_entry(function: &Item) -> String {
    let bullet = |label: &str, row: &Row| {
        format!("{}\n", format!("- {label} `{}` {}", row.written_type, row.meaning).trim_end())
    };
    let parameters = function.rows.iter().map(|row| bullet(&quoted_name(row), row));
    let bullets: String = parameters.chain(function.results.iter().map(|row| bullet("returns", row))).collect();
    let gap = if bullets.is_empty() { "" } else { "\n" };
    let name = called_as(function);
    let parameters = function.parameter_names();
    let prose = function.prose.join(" ");
    format!("\n**`{name}({parameters})`** {prose}\n{gap}{bullets}")
}

fn type_entry(item: &Item) -> String {
    let mut text = format!("\n## {}\n\n{}\n", item.name, item.prose.join(" "));
    if item.sort == Sort::Alias {
        text += "\n| value | meaning |\n|---|---|\n";
    } else if !item.rows.is_empty() {
        text += "\n| field | type | meaning |\n|---|---|---|\n";
    }
    for row in &item.rows {
        if item.sort == Sort::Class {
            text += &format!("| {} ", quoted_name(row));
        }
        text += &format!("| `{}` | {} |\n", row.written_type.replace('|', "\\|"), row.meaning.replace('|', "\\|"));
    }
    text
}

fn topic_page(topic: &Topic) -> String {
    let mut text = page_heading(&topic.title) + "\nPart of [the Lua API](../api.md).\n";
    if !topic.introduction.is_empty() {
        text += &format!("\n{}\n", topic.introduction.join("\n"));
    }
    for item in &topic.items {
        text += &if item.sort == Sort::Function { function_entry(item) } else { type_entry(item) };
    }
    text
}

fn index(topics: &[Topic]) -> String {
    let mut text = page_heading("Lua API") + INTRODUCTION + "\n| page | types | functions |\n|---|---|---|\n";
    for topic in topics {
        let path = path_of(topic);
        let mut types = Vec::new();
        let mut functions = Vec::new();
        for item in &topic.items {
            if item.sort == Sort::Function {
                functions.push(format!("`{}`", called_as(item)));
            } else {
                // The page's title has the plain anchor.
                let suffix = if item.name == topic.title { "-1" } else { "" };
                types.push(format!("[{}]({path}#{}{suffix})", item.name, item.name.to_lowercase()));
            }
        }
        text += &format!("| [{}]({path}) | {} | {} |\n", topic.title, types.join(", "), functions.join(", "));
    }
    text
}

#[test]
fn the_reference_is_made_from_the_annotations() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let topics = Annotations::parse(SOURCE).topics;
    let mut pages: BTreeMap<_, _> = topics.iter().map(|topic| (docs.join(path_of(topic)), topic_page(topic))).collect();
    pages.insert(docs.join("api.md"), index(&topics));

    let on_disk = fs::read_dir(docs.join("api")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_page = |path: &Path| path.extension().is_some_and(|extension| extension == "md");
    let left_over: Vec<_> = on_disk.filter(|path| is_page(path) && !pages.contains_key(path)).collect();
    pages.retain(|path, made| !fs::read_to_string(path).is_ok_and(|text| text.replace('\r', "") == *made));

    if std::env::var_os("ACIES_BLESS").is_some() {
        fs::create_dir_all(docs.join("api")).unwrap();
        for path in &left_over {
            fs::remove_file(path).unwrap();
        }
        for (path, made) in &pages {
            fs::write(path, made).unwrap();
        }
    } else {
        let stale: Vec<_> = pages.keys().collect();
        assert!(stale.is_empty() && left_over.is_empty(), "run `{BLESS}`\nstale: {stale:?}\nleft over: {left_over:?}");
    }
}
