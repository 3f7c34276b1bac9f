//! Battles as CSV, a row each.

use super::{Row, Stopping};
use crate::files::Document;
use crate::history::SideSummary;
use crate::rules::combat::AttackArc;
use crate::rules::{Fault, StringEnum};
use std::collections::BTreeSet;

const PLAIN_COLUMNS: [&str; 5] = ["seed", "variant", "winner", "turns", "digest"];

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

const MONTHS: &str = "january february march april may june july august september october november december";

fn arc_columns() -> impl Iterator<Item = String> {
    ["blows", "damage"].into_iter().flat_map(|what| AttackArc::names().map(move |arc| format!("{arc}_{what}")))
}

/// A spreadsheet takes a leading `'` to mean text. Without it, `=x` would be a formula, `007` a number and `May 1` a
/// date.
fn as_text(name: &str) -> String {
    let starts_like_a_word = name.chars().next().is_none_or(char::is_alphabetic);
    let looks_like_a_flag = ["true", "false"].contains(&name.to_lowercase().as_str());
    if starts_like_a_word && !looks_like_a_date(name) && !looks_like_a_flag {
        name.to_owned()
    } else {
        format!("'{name}")
    }
}

fn looks_like_a_date(name: &str) -> bool {
    let is_month =
        |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word.to_lowercase()));
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    name.contains(|c: char| c.is_ascii_digit()) && words.all(is_month)
}

/// A table that is not all ASCII begins with a BOM, without which spreadsheets misread it.
pub fn write_csv(experiment: &str, rows: &[Row]) -> Result<Vec<u8>, csv::Error> {
    let kinds: BTreeSet<&String> = rows.iter().flat_map(|row| row.damage_by_type.keys()).collect();
    let sides = rows.first().map_or(&[][..], |row| &row.sides);
    let metrics: BTreeSet<&String> = rows.iter().flat_map(|row| row.metrics.keys()).collect();

    let mut header = PLAIN_COLUMNS.map(str::to_owned).to_vec();
    header.extend(sides.iter().flat_map(|side| ["alive", "lost"].map(|what| format!("{what}:{}", side.name))));
    header.extend(sides.iter().filter(|side| side.team.is_some()).map(|side| format!("team:{}", side.name)));
    header.extend(arc_columns());
    header.extend(kinds.iter().map(|kind| format!("damage:{kind}")));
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

/// How many lines, such as a title, come before the header.
fn lines_above_header(text: &str) -> usize {
    let is_header = |line: &str| {
        let cells = line.split(DELIMITERS.map(char::from)).map(|cell| cell.trim_matches(['"', ' ']));
        cells.filter(|cell| PLAIN_COLUMNS.contains(cell)).count() >= 3
    };
    text.lines().position(is_header).unwrap_or(0)
}

/// The delimiter is whichever one the header has most of.
fn reader_for(table: &str) -> csv::Reader<&[u8]> {
    let header = table.lines().next().unwrap_or("");
    let delimiter = DELIMITERS.into_iter().max_by_key(|&mark| header.matches(char::from(mark)).count()).unwrap_or(b',');
    csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(table.as_bytes())
}

fn first_missing_column(header: &csv::StringRecord) -> Option<String> {
    let side_of = |column| ["alive:", "lost:", "team:"].into_iter().find_map(|start| str::strip_prefix(column, start));
    let mut sides: Vec<&str> = header.iter().filter_map(side_of).collect();
    if sides.is_empty() {
        sides.push("SIDE");
    }

    let mut needed = PLAIN_COLUMNS.map(str::to_owned).to_vec();
    needed.extend(arc_columns());
    for side in sides {
        needed.push(format!("alive:{side}"));
        needed.push(format!("lost:{side}"));
    }
    needed.into_iter().find(|name| !header.iter().any(|column| column == name))
}

/// Reads a table, even one that a spreadsheet has saved again with semicolons or tabs, decimal commas, a title or empty
/// rows.
/// Each row comes with its experiment, which is empty in a table that has no such column.
pub fn read_csv(document: &Document) -> Result<Vec<(String, Row)>, Fault> {
    let above = lines_above_header(&document.text);
    let mut reader = reader_for(document.text.splitn(above + 1, '\n').last().unwrap_or(""));
    let at = |line: u64, problem: String| Fault::new(problem).at(document.at_line(Some(line as u32 + above as u32)));

    let header = reader.headers().map_err(|error| at(1, error.to_string()))?.clone();
    if let Some(missing) = first_missing_column(&header) {
        let fault = at(1, format!("there is no column `{missing}`"));
        return Err(fault.hint("keep all of the header that `acies lab --csv` wrote"));
    }

    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| at(error.position().map_or(1, csv::Position::line), error.to_string()))?;
        let line = record.position().map_or(1, csv::Position::line);
        // Files that were joined end to end repeat their header.
        if record.iter().all(str::is_empty) || record == header {
            continue;
        }
        if record.len() < header.len() {
            return Err(at(line, format!("the row has {} cells, and the header {}", record.len(), header.len())));
        }
        rows.push(read_row(&header, &record).map_err(|problem| at(line, problem))?);
    }
    Ok(rows)
}

struct Cell<'a> {
    column: &'a str,
    value: &'a str,
}

impl Cell<'_> {
    fn text(&self) -> String {
        self.value.strip_prefix('\'').unwrap_or(self.value).to_owned()
    }

    fn not_a_number(&self) -> String {
        format!("`{}` in the column `{}` is not a plain number", self.value, self.column)
    }

    fn whole(&self) -> Result<u64, String> {
        self.value.parse().map_err(|_| self.not_a_number())
    }

    fn number(&self) -> Result<f64, String> {
        let number = self.value.replace(',', ".").parse::<f64>().ok();
        number.filter(|number| number.is_finite()).ok_or_else(|| self.not_a_number())
    }

    /// Damage has two decimals at most, so a comma before three digits would be a thousands mark.
    fn damage(&self) -> Result<f64, String> {
        match self.value.split_once([',', '.']) {
            Some((_, decimals)) if decimals.len() > 2 => Err(self.not_a_number()),
            _ => self.number(),
        }
    }
}

/// Adds the side to the row if this is its first column.
fn side_named<'a>(row: &'a mut Row, name: &str) -> &'a mut SideSummary {
    let position = row.sides.iter().position(|side| side.name == name).unwrap_or(row.sides.len());
    if position == row.sides.len() {
        row.sides.push(SideSummary { name: name.to_owned(), ..SideSummary::default() });
    }
    &mut row.sides[position]
}

/// Reads a column such as `front_blows`. Any other column is the user's own, and is ignored.
fn read_arc_cell(cell: &Cell, row: &mut Row) -> Result<(), String> {
    let Some((arc, what)) = cell.column.split_once('_') else { return Ok(()) };
    let Some(arc) = AttackArc::from_name(arc) else { return Ok(()) };
    match what {
        "blows" => row.blows_by_arc[arc as usize] = cell.whole()?,
        "damage" => row.damage_by_arc[arc as usize] = cell.damage()?,
        _ => {}
    }
    Ok(())
}

fn read_row(header: &csv::StringRecord, record: &csv::StringRecord) -> Result<(String, Row), String> {
    let mut experiment = String::new();
    let mut row = Row::default();
    for (column, value) in header.iter().zip(record) {
        let cell = Cell { column, value };
        let (what, name) = column.split_once(':').unwrap_or((column, ""));
        match what {
            "seed" => row.seed = cell.whole()?,
            "variant" => row.variant = cell.text(),
            "winner" => row.winner = Some(cell.text()).filter(|winner| !winner.is_empty()),
            "turns" => row.turns = cell.whole()? as u32,
            "digest" => row.digest = cell.text(),
            "experiment" => experiment = cell.text(),
            "stopping" => {
                row.stopping =
                    Stopping::from_name(value).ok_or_else(|| format!("`{value}` is no way of `stopping`"))?;
            }
            "team" => side_named(&mut row, name).team = Some(cell.text()),
            "alive" => side_named(&mut row, name).alive = cell.whole()? as u32,
            "lost" => side_named(&mut row, name).lost = cell.whole()? as usize,
            "damage" => {
                let damage = cell.damage()?;
                if damage > 0.0 {
                    row.damage_by_type.insert(name.to_owned(), damage);
                }
            }
            "metric" => {
                row.metrics.insert(name.to_owned(), cell.number()?);
            }
            _ => read_arc_cell(&cell, &mut row)?,
        }
    }

    if let Some(winner) = &row.winner
        && !row.sides.iter().any(|side| side.name == *winner)
    {
        return Err(format!("the winner `{winner}` is not one of the sides"));
    }
    Ok((experiment, row))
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
