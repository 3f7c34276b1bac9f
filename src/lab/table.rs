//! Battles as CSV, a row each.

use super::{Row, Stopping};
use crate::files::Document;
use crate::history::SideSummary;
use crate::rules::combat::AttackArc;
use crate::rules::{Fault, StringEnum};
use std::collections::BTreeSet;

const PLAIN_COLUMNS: [&str; 5] = ["seed", "variant", "winner", "turns", "digest"];

fn arc_columns() -> impl Iterator<Item = String> {
    ["blows", "damage"].into_iter().flat_map(|what| AttackArc::names().map(move |arc| format!("{arc}_{what}")))
}

/// A spreadsheet takes a leading `'` to mean text. Without it, `=x` would be a formula, `007` a number and `May 1` a date.
fn as_text(name: &str) -> String {
    let starts_like_a_word = name.chars().next().is_none_or(char::is_alphabetic);
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word.to_lowercase()));
    let like_a_date = name.contains(|c: char| c.is_ascii_digit()) && words.into_iter().all(is_month);
    let like_a_flag = ["true", "false"].contains(&name.to_lowercase().as_str());
    if starts_like_a_word && !like_a_date && !like_a_flag { name.to_owned() } else { format!("'{name}") }
}

/// Where there are accents it has a BOM, without which spreadsheets misread them.
pub fn write_csv(experiment: &str, rows: &[Row]) -> Result<Vec<u8>, csv::Error> {
    let kinds: BTreeSet<&String> = rows.iter().flat_map(|row| row.damage_by_type.keys()).collect();
    let sides = rows.first().map_or(&[][..], |row| &row.sides);
    let mut header = PLAIN_COLUMNS.map(str::to_owned).to_vec();
    header.extend(sides.iter().flat_map(|side| ["alive", "lost"].map(|what| format!("{what}:{}", side.name))));
    header.extend(sides.iter().filter(|side| side.team.is_some()).map(|side| format!("team:{}", side.name)));
    header.extend(arc_columns());
    header.extend(kinds.iter().map(|kind| format!("damage:{kind}")));
    let metrics: BTreeSet<&String> = rows.iter().flat_map(|row| row.metrics.keys()).collect();
    header.extend(metrics.iter().map(|name| format!("metric:{name}")));
    header.extend(["experiment", "stopping"].map(str::to_owned));

    let teams = sides.iter().filter_map(|side| side.team.as_ref());
    let is_ascii = header.iter().chain(teams).chain(rows.iter().map(|row| &row.variant)).all(|text| text.is_ascii());
    let mut writer = csv::Writer::from_writer(if is_ascii { Vec::new() } else { "\u{feff}".into() });
    writer.write_record(&header)?;
    for row in rows {
        let winner = as_text(row.winner.as_deref().unwrap_or(""));
        let digest = if row.digest.parse::<f64>().is_ok() { format!("'{}", row.digest) } else { row.digest.clone() };
        let mut cells = vec![row.seed.to_string(), as_text(&row.variant), winner, row.turns.to_string(), digest];
        cells.extend(row.sides.iter().flat_map(|side| [side.alive.to_string(), side.lost.to_string()]));
        cells.extend(row.sides.iter().filter_map(|side| side.team.as_deref().map(as_text)));
        cells.extend(row.blows_by_arc.iter().map(u64::to_string).chain(row.damage_by_arc.iter().map(f64::to_string)));
        cells.extend(kinds.iter().map(|&kind| row.damage_by_type.get(kind).unwrap_or(&0.0).to_string()));
        cells.extend(metrics.iter().map(|&name| row.metrics.get(name).unwrap_or(&0.0).to_string()));
        cells.extend([experiment, row.stopping.as_str()].map(str::to_owned));
        writer.write_record(&cells)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Also reads a file that a spreadsheet has saved again, with semicolons or tabs, decimal commas, a title or empty rows.
/// Each row comes with its experiment, which is empty in a table that has no such column.
pub fn read_csv(document: &Document) -> Result<Vec<(String, Row)>, Fault> {
    let is_header = |line: &&str| {
        let cells = line.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' ']));
        cells.filter(|cell| PLAIN_COLUMNS.contains(cell)).count() >= 3
    };
    let above = document.text.lines().position(|line| is_header(&line)).unwrap_or(0);
    let table = document.text.splitn(above + 1, '\n').last().unwrap_or("");
    let first_line = table.lines().next().unwrap_or("");
    let delimiter = [b',', b';', b'\t']
        .into_iter()
        .max_by_key(|&mark| first_line.matches(char::from(mark)).count())
        .unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let at = |line: u64, problem: String| Fault::new(problem).at(document.at_line(Some(line as u32 + above as u32)));
    let header = reader.headers().map_err(|error| at(1, error.to_string()))?.clone();
    let side_of = |column| ["alive:", "lost:", "team:"].into_iter().find_map(|start| str::strip_prefix(column, start));
    let mut sides: Vec<&str> = header.iter().filter_map(side_of).collect();
    if sides.is_empty() {
        sides.push("SIDE");
    }
    let of_sides = sides.iter().flat_map(|side| ["alive", "lost"].map(|what| format!("{what}:{side}")));
    let mut needed = PLAIN_COLUMNS.into_iter().map(str::to_owned).chain(arc_columns()).chain(of_sides);
    if let Some(missing) = needed.find(|name| !header.iter().any(|column| column == name)) {
        return Err(at(1, format!("there is no column `{missing}`"))
            .hint("keep all of the header that `acies lab --csv` wrote"));
    }
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| at(error.position().map_or(1, csv::Position::line), error.to_string()))?;
        let line = record.position().map_or(1, csv::Position::line);
        // Files that were joined end to end repeat their header.
        if record.iter().all(str::is_empty) || record == header {
            continue;
        } else if record.len() < header.len() {
            return Err(at(line, format!("the row has {} cells, and the header {}", record.len(), header.len())));
        }
        rows.push(read_row(&header, &record).map_err(|problem| at(line, problem))?);
    }
    Ok(rows)
}

fn read_row(header: &csv::StringRecord, record: &csv::StringRecord) -> Result<(String, Row), String> {
    let mut experiment = String::new();
    let mut row = Row::default();
    for (column, cell) in header.iter().zip(record) {
        let text = || cell.strip_prefix('\'').unwrap_or(cell).to_owned();
        let not_a_number = || format!("`{cell}` in the column `{column}` is not a plain number");
        let whole = || cell.parse::<u64>().map_err(|_| not_a_number());
        // Amounts have two decimals at most, so a comma before three digits would be a thousands mark.
        let is_plain = cell.split_once([',', '.']).is_none_or(|(_, decimals)| decimals.len() <= 2);
        let amount = || {
            cell.replace(',', ".")
                .parse::<f64>()
                .ok()
                .filter(|amount| is_plain && amount.is_finite())
                .ok_or_else(not_a_number)
        };
        let by_arc = column.split_once('_').and_then(|(arc, what)| Some((AttackArc::from_name(arc)? as usize, what)));
        match (column.split_once(':').unwrap_or((column, "")), by_arc) {
            (("seed", _), _) => row.seed = whole()?,
            (("variant", _), _) => row.variant = text(),
            (("winner", _), _) => row.winner = Some(text()).filter(|winner| !winner.is_empty()),
            (("turns", _), _) => row.turns = whole()? as u32,
            (("digest", _), _) => row.digest = text(),
            (("experiment", _), _) => experiment = text(),
            (("stopping", _), _) => {
                row.stopping = Stopping::from_name(cell).ok_or_else(|| format!("`{cell}` is no way of `stopping`"))?;
            }
            ((what @ ("alive" | "lost" | "team"), name), _) => {
                let position = row.sides.iter().position(|side| side.name == name).unwrap_or_else(|| {
                    row.sides.push(SideSummary { name: name.to_owned(), ..SideSummary::default() });
                    row.sides.len() - 1
                });
                match what {
                    "team" => row.sides[position].team = Some(text()),
                    "alive" => row.sides[position].alive = whole()? as u32,
                    _ => row.sides[position].lost = whole()? as usize,
                }
            }
            (("damage", kind), _) => {
                row.damage_by_type.extend(Some((kind.to_owned(), amount()?)).filter(|entry| entry.1 > 0.0))
            }
            (("metric", name), _) => {
                let count = cell.replace(',', ".").parse::<f64>().ok().filter(|count| count.is_finite());
                row.metrics.insert(name.to_owned(), count.ok_or_else(not_a_number)?);
            }
            (_, Some((arc, "blows"))) => row.blows_by_arc[arc] = whole()?,
            (_, Some((arc, "damage"))) => row.damage_by_arc[arc] = amount()?,
            _ => {}
        }
    }
    match &row.winner {
        Some(winner) if !row.sides.iter().any(|side| side.name == *winner) => {
            Err(format!("the winner `{winner}` is not one of the sides"))
        }
        _ => Ok((experiment, row)),
    }
}

#[cfg(test)]
mod tests {
    use super::read_csv;
    use crate::testing::document;

    const TABLE: &str = "seed;variant;winner;turns;digest;lost:Red;alive:Red;front_blows;flank_blows;rear_blows;\
        front_damage;flank_damage;rear_damage\n1;'007;Red;9;ab;2;3;4;0;0;1,5;0;0\n";

    #[test]
    fn columns_may_come_in_any_order_but_none_may_be_missing() {
        let (_, row) = read_csv(&document(TABLE)).unwrap().remove(0);
        assert_eq!(
            (row.variant.as_str(), row.sides[0].alive, row.sides[0].lost, row.damage_by_arc[0]),
            ("007", 3, 2, 1.5)
        );
        let renamed = read_csv(&document(&TABLE.replace("rear_damage", "rear damage"))).unwrap_err();
        assert_eq!(renamed.message, "there is no column `rear_damage`");
    }
}
