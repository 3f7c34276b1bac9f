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
    /// Against the first variant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SideReport {
    pub name: String,
    pub win_rate: f64,
    /// 95%.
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
    /// Seeds that it wins only here, and only in the baseline.
    pub gained: u64,
    pub dropped: u64,
    pub p_value: f64,
    /// Allowing for all the comparisons that were made beside this one.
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
    let pairs: Vec<(bool, bool)> = rows.iter().filter_map(|row| Some((*before.get(&row.seed)?, won(row)))).collect();
    let count = |wanted| pairs.iter().filter(|&&pair| pair == wanted).count() as u64;
    let gained = count((false, true));
    let dropped = count((true, false));
    let p_value =
        if stopping == Stopping::Fixed { sign_test(gained, dropped) } else { running_sign_test(gained, dropped) };
    let baseline = first.variant.clone();
    let seeds = pairs.len() as u64;
    (seeds > 0).then_some(Comparison {
        baseline,
        side,
        seeds,
        gained,
        dropped,
        p_value,
        adjusted_p_value: p_value,
        significant: p_value < SIGNIFICANT,
    })
}

impl Report {
    /// One for each variant, in the order that they first appear.
    pub fn of_all(rows: &[Row]) -> Vec<Self> {
        let has = |stopping| rows.iter().any(|row| row.stopping == stopping);
        let stopping = if has(Stopping::WhenDecided) { Stopping::WhenDecided } else { Stopping::Fixed };
        // A search plays its values on different seeds, so no two make a fair comparison.
        let compares = !has(Stopping::WhenSolved);
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        for row in rows {
            match groups.iter_mut().rev().find(|group| group[0].variant == row.variant) {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }
        groups.iter_mut().for_each(|group| group.sort_by_key(|row| row.seed));
        let metrics: BTreeSet<&String> = rows.iter().flat_map(|row| row.metrics.keys()).collect();
        let report = |(index, group): (usize, &Vec<&Row>)| Self {
            comparison: compare(&groups[0], group, stopping).filter(|_| compares && index > 0),
            ..Self::of(group, &metrics, stopping)
        };
        let mut reports: Vec<Self> = groups.iter().enumerate().map(report).collect();
        let comparisons: Vec<&mut Comparison> =
            reports.iter_mut().filter_map(|each| each.comparison.as_mut()).collect();
        let adjusted = holm(&comparisons.iter().map(|comparison| comparison.p_value).collect::<Vec<_>>());
        for (comparison, p_value) in comparisons.into_iter().zip(adjusted) {
            comparison.adjusted_p_value = p_value;
            comparison.significant = p_value < SIGNIFICANT;
        }
        reports
    }

    fn of(rows: &[&Row], metrics: &BTreeSet<&String>, stopping: Stopping) -> Self {
        let interval = if stopping == Stopping::Fixed { interval } else { running_interval };
        let battles = rows.len() as u64;
        let mean =
            |amount: &dyn Fn(&Row) -> f64| rows.iter().map(|row| amount(row)).sum::<f64>() / battles as f64 + 0.0;
        let wins_of = |side: &str| rows.iter().filter(|row| row.is_won_by(side)).count() as u64;
        let side = |(index, name): (usize, &String)| SideReport {
            name: name.clone(),
            win_rate: wins_of(name) as f64 / battles as f64,
            interval: interval(wins_of(name), battles),
            alive: mean(&|row| row.sides.get(index).map_or(0.0, |side| side.alive.into())),
            lost: mean(&|row| row.sides.get(index).map_or(0.0, |side| side.lost as f64)),
        };
        let names = || rows[0].sides.iter().map(|side| &side.name);
        let kinds: BTreeSet<&String> = rows.iter().flat_map(|row| row.damage_by_type.keys()).collect();
        let by_arc = |amount: &dyn Fn(&Row, usize) -> f64| {
            AttackArc::names().enumerate().map(|(arc, word)| (word, mean(&|row| amount(row, arc)))).collect()
        };
        Self {
            variant: rows[0].variant.clone(),
            battles,
            wins: names().map(|name| (name.clone(), wins_of(name))).collect(),
            draws: rows.iter().filter(|row| row.winner.is_none()).count() as u64,
            turns: mean(&|row| row.turns.into()),
            sides: names().enumerate().map(side).collect(),
            damage_by_type: kinds
                .into_iter()
                .map(|kind| (kind.clone(), mean(&|row| row.damage_by_type.get(kind).copied().unwrap_or(0.0))))
                .collect(),
            damage_by_arc: by_arc(&|row, arc| row.damage_by_arc[arc]),
            blows_by_arc: by_arc(&|row, arc| row.blows_by_arc[arc] as f64),
            metrics: metrics
                .iter()
                .map(|&name| (name.clone(), mean(&|row| row.metrics.get(name).copied().unwrap_or(0.0))))
                .collect(),
            comparison: None,
        }
    }
}
