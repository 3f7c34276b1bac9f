//! Reads `assets/api/acies.lua`, and writes the API reference from it.

pub const BEGINNING: &str =
    "# Lua API\n\n<!-- Made from assets/api/acies.lua by `ACIES_BLESS=1 cargo test reference`. -->\n";

#[derive(Default)]
struct Item {
    /// A class or alias without its `acies.`, or a function with its parameters.
    name: String,
    is_function: bool,
    prose: Vec<String>,
    /// Name, type, description.
    rows: Vec<[String; 3]>,
}

enum Part {
    Text(String),
    Item(Item),
}

pub struct Annotations(Vec<Part>);

/// Splits a type, which may hold spaces inside brackets or after `:` and `,`, from the words after it.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from("({<[".contains(c)) - i32::from(")}>]".contains(c));
        c == ' ' && depth == 0 && !text[..at].ends_with([':', ','])
    });
    let (kind, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    (kind, rest.trim_start_matches([' ', '#']))
}

impl Item {
    fn read(&mut self, line: &str) {
        let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = rest.trim_start_matches("public ").trim_start_matches("(exact) ");
        let (first, after) = rest.split_once(' ').unwrap_or((rest, ""));
        let mut row =
            |name: &str, (kind, meaning): (&str, &str)| self.rows.push([name, kind, meaning].map(str::to_owned));
        match tag {
            "---" => self.prose.push(rest.to_owned()),
            "---@class" | "---@alias" => {
                self.name = first.trim_start_matches("acies.").trim_end_matches(':').to_owned();
                self.prose.extend(
                    (!after.is_empty())
                        .then(|| format!("{} `{after}`.", if tag == "---@class" { "Extends" } else { "One of" })),
                );
            }
            "---@field" | "---@param" => row(first, split_type(after)),
            "---@return" => row("returns", split_type(rest)),
            "---|" => row(split_type(rest).0, ("", split_type(rest).1)),
            "function" => (self.name, self.is_function) = (rest.trim_end_matches(" end").to_owned(), true),
            _ => {}
        }
    }

    fn to_markdown(&self) -> String {
        let code =
            |text: &str| if text.is_empty() || text == "returns" { text.to_owned() } else { format!("`{text}`") };
        let (name, prose) = (&self.name, self.prose.join(" "));
        if self.is_function {
            let (owner, call) = name
                .split_once(':')
                .map_or((String::new(), &**name), |(owner, call)| (owner.to_lowercase() + ":", call));
            let rows = self.rows.iter().map(|[name, kind, meaning]| {
                format!("- {} {} {meaning}", code(name), code(kind)).trim_end().to_owned() + "\n"
            });
            let rows: String = rows.collect();
            return format!(
                "\n**`{}{call}`** {prose}\n{}{rows}",
                owner.replace("test:", "t:"),
                if rows.is_empty() { "" } else { "\n" }
            );
        }
        let has_types = self.rows.iter().any(|row| !row[1].is_empty());
        let row = |[name, kind, meaning]: &[String; 3]| {
            let cells = [Some(code(name)), has_types.then(|| code(kind)), Some(meaning.clone())];
            format!(
                "| {} |\n",
                cells.into_iter().flatten().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
            )
        };
        let header = if has_types {
            "\n| field | type | meaning |\n|---|---|---|\n"
        } else {
            "\n| value | meaning |\n|---|---|\n"
        };
        format!(
            "\n### {name}\n\n{prose}\n{}{}",
            if self.rows.is_empty() { "" } else { header },
            self.rows.iter().map(row).collect::<String>()
        )
    }
}

impl Annotations {
    pub fn parse(text: &str) -> Self {
        let mut parts = Vec::new();
        for paragraph in crate::files::decode(text.as_bytes()).split("\n\n") {
            let mut item = Item::default();
            for line in paragraph.lines() {
                match line.strip_prefix("-- ").or((line == "--").then_some("")) {
                    Some(title) if title.starts_with("# ") => parts.push(Part::Text(format!("\n#{title}\n\n"))),
                    Some(prose) => parts.push(Part::Text(format!("{prose}\n"))),
                    None => item.read(line),
                }
            }
            parts.extend((!item.name.is_empty() && item.name != "acies").then_some(Part::Item(item)));
        }
        Self(parts)
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().filter_map(|part| if let Part::Item(item) = part { Some(item) } else { None })
    }

    /// The fields of a class, or the values of an alias.
    pub fn entries(&self, name: &str) -> impl Iterator<Item = &str> {
        let rows = self.items().filter(move |item| item.name == name).flat_map(|item| &item.rows);
        rows.map(|row| row[0].trim_matches(['?', '"'])).filter(|field| !field.starts_with('['))
    }

    pub fn functions(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.items()
            .filter(|item| item.is_function)
            .filter_map(move |item| item.name.strip_prefix(prefix)?.split('(').next())
    }

    pub fn to_markdown(&self) -> String {
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Item(item) => item.to_markdown(),
        };
        self.0.iter().map(part).collect::<String>().replace("\n\n\n", "\n\n")
    }
}
