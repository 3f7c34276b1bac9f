//! What a variant's battles come to. These are the JSON fields of `acies lab`.

use super::statistics::{SIGNIFICANT, holm, interval, running_interval, running_sign_test, sign_test};
use super::{Row, Stopping};
use crate::rules::StringEnum;
use crate::rules::combat::AttackArc;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub variant: String,
    pub battles: u64,
    pub wins: BTreeMap<String, u64>,
    pub draws: u64,
    /// This and the other amounts are means for one battle.
    pub turns: f64,
    pub sides: Vec<SideReport>,
    pub damage_by_type: BTreeMap<String, f64>,
    pub damage_by_arc: BTreeMap<&'static str, f64>,
    pub blows_by_arc: BTreeMap<&'static str, f64>,
    pub metrics: BTreeMap<String, f64>,
    /// How this variant compares with the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SideReport {
    pub name: String,
    pub win_rate: f64,
    /// The 95% interval of the win rate.
    pub interval: [f64; 2],
    pub alive: f64,
    pub lost: f64,
}

/// How the first side fares on the seeds that two variants share.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub baseline: String,
    pub side: String,
    pub seeds: u64,
    /// The seeds that the side wins here and not in the baseline.
    pub gained: u64,
    /// The seeds that it wins only in the baseline.
    pub dropped: u64,
    pub p_value: f64,
    /// The p-value after allowing for all the comparisons that were made beside this one.
    pub adjusted_p_value: f64,
    pub significant: bool,
}

impl Comparison {
    pub fn points(&self) -> f64 {
        100.0 * (self.gained as f64 - self.dropped as f64) / self.seeds.max(1) as f64
    }

    pub fn verdict(&self) -> String {
        let points = self.points();
        let chance = if self.significant { "more than chance" } else { "within chance" };
        let p = if self.p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {:.3}", self.p_value) };
        format!("{}'s win rate is {points:+.1} points against {}: {chance} ({p})", self.side, self.baseline)
    }
}

fn compare(baseline: &[&Row], rows: &[&Row], stopping: Stopping) -> Option<Comparison> {
    let first = baseline.first()?;
    let side = rows.first()?.sides.first()?.name.clone();
    let won = |row: &Row| row.is_won_by(&side);
    let before: BTreeMap<u64, bool> = baseline.iter().map(|row| (row.seed, won(row))).collect();

    let mut seeds = 0;
    let mut gained = 0;
    let mut dropped = 0;
    for row in rows {
        let Some(&won_before) = before.get(&row.seed) else { continue };
        seeds += 1;
        match (won_before, won(row)) {
            (false, true) => gained += 1,
            (true, false) => dropped += 1,
            _ => {}
        }
    }
    if seeds == 0 {
        return None;
    }

    let p_value =
        if stopping == Stopping::Fixed { sign_test(gained, dropped) } else { running_sign_test(gained, dropped) };
    Some(Comparison {
        baseline: first.variant.clone(),
        side,
        seeds,
        gained,
        dropped,
        p_value,
        adjusted_p_value: p_value,
        significant: p_value < SIGNIFICANT,
    })
}

/// The rows of each variant in the order of their seeds. Variants are in the order in which they first appear.
fn group_by_variant(rows: &[Row]) -> Vec<Vec<&Row>> {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    for row in rows {
        match groups.iter_mut().rev().find(|group| group[0].variant == row.variant) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|row| row.seed);
    }
    groups
}

/// The more comparisons there are, the likelier it is that one looks significant by luck.
fn adjust_for_number_of_comparisons(reports: &mut [Report]) {
    let comparisons: Vec<&mut Comparison> = reports.iter_mut().filter_map(|each| each.comparison.as_mut()).collect();
    let p_values: Vec<f64> = comparisons.iter().map(|comparison| comparison.p_value).collect();
    for (comparison, adjusted) in comparisons.into_iter().zip(holm(&p_values)) {
        comparison.adjusted_p_value = adjusted;
        comparison.significant = adjusted < SIGNIFICANT;
    }
}

fn mean(rows: &[&Row], amount: impl Fn(&Row) -> f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    rows.iter().map(|row| amount(row)).sum::<f64>() / rows.len() as f64 + 0.0
}

/// The mean for each name, in the map that `amounts` takes from a row. A name that a row lacks counts as 0.
fn means_by_name(
    rows: &[&Row],
    names: &BTreeSet<&String>,
    amounts: fn(&Row) -> &BTreeMap<String, f64>,
) -> BTreeMap<String, f64> {
    let mean_of = |name: &String| mean(rows, |row| amounts(row).get(name).copied().unwrap_or(0.0));
    names.iter().map(|&name| (name.clone(), mean_of(name))).collect()
}

fn means_by_arc(rows: &[&Row], amount: fn(&Row, usize) -> f64) -> BTreeMap<&'static str, f64> {
    AttackArc::names().enumerate().map(|(arc, name)| (name, mean(rows, |row| amount(row, arc)))).collect()
}

impl Report {
    /// One for each variant, in the order that they first appear.
    pub fn of_all(rows: &[Row]) -> Vec<Self> {
        let has = |stopping| rows.iter().any(|row| row.stopping == stopping);
        let stopping = if has(Stopping::WhenDecided) { Stopping::WhenDecided } else { Stopping::Fixed };
        // A search plays its values on different seeds, so no two make a fair comparison.
        let compares = !has(Stopping::WhenSolved);

        let groups = group_by_variant(rows);
        let metrics: BTreeSet<&String> = rows.iter().flat_map(|row| row.metrics.keys()).collect();
        let mut reports = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let mut report = Self::of(group, &metrics, stopping);
            if compares && index > 0 {
                report.comparison = compare(&groups[0], group, stopping);
            }
            reports.push(report);
        }
        adjust_for_number_of_comparisons(&mut reports);
        reports
    }

    fn of(rows: &[&Row], metrics: &BTreeSet<&String>, stopping: Stopping) -> Self {
        let interval = if stopping == Stopping::Fixed { interval } else { running_interval };
        let battles = rows.len() as u64;

        let mut wins = BTreeMap::new();
        let mut sides = Vec::new();
        for (index, name) in rows[0].sides.iter().map(|side| &side.name).enumerate() {
            let won = rows.iter().filter(|row| row.is_won_by(name)).count() as u64;
            wins.insert(name.clone(), won);
            sides.push(SideReport {
                name: name.clone(),
                win_rate: won as f64 / battles as f64,
                interval: interval(won, battles),
                alive: mean(rows, |row| row.sides.get(index).map_or(0.0, |side| side.alive.into())),
                lost: mean(rows, |row| row.sides.get(index).map_or(0.0, |side| side.lost as f64)),
            });
        }

        let kinds: BTreeSet<&String> = rows.iter().flat_map(|row| row.damage_by_type.keys()).collect();
        Self {
            variant: rows[0].variant.clone(),
            battles,
            wins,
            draws: rows.iter().filter(|row| row.winner.is_none()).count() as u64,
            turns: mean(rows, |row| row.turns.into()),
            sides,
            damage_by_type: means_by_name(rows, &kinds, |row| &row.damage_by_type),
            damage_by_arc: means_by_arc(rows, |row, arc| row.damage_by_arc[arc]),
            blows_by_arc: means_by_arc(rows, |row, arc| row.blows_by_arc[arc] as f64),
            metrics: means_by_name(rows, metrics, |row| &row.metrics),
            comparison: None,
        }
    }
}
