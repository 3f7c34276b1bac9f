//! What a round robin says of each entrant.

use super::statistics::{SIGNIFICANT, holm, sign_test};
use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOutcome};

/// How one entrant did against another.
#[derive(Clone, Copy, Default)]
pub struct Score {
    pub wins: usize,
    pub battles: usize,
}

/// A row for each entrant, with a score against each opponent.
pub type Scores = [Vec<Score>];

pub struct Standing {
    /// Those that beat it by more than chance, and do at least as well as it against every other.
    pub dominated_by: Vec<usize>,
    /// Nobody won more battles against it than it won against them.
    pub unbeaten: bool,
    /// Its share of the mix that no single entrant beats on average.
    pub mix: f64,
}

/// The wins of `one` less those of `other`, as a share of their battles.
fn margin(scores: &Scores, one: usize, other: usize) -> f64 {
    let Score { wins, battles } = scores[one][other];
    let losses = scores[other][one].wins;
    (wins as f64 - losses as f64) / battles.max(1) as f64
}

fn unexploitable_mix(scores: &Scores) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let worst_case = problem.add_var(1.0, (-1.0, 1.0));
    let entrants = 0..scores.len();
    let shares: Vec<_> = entrants.clone().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for opponent in entrants.clone() {
        let against = entrants.clone().map(|own| (shares[own], margin(scores, own, opponent)));
        problem.add_constraint(against.chain([(worst_case, -1.0)]), ComparisonOp::Ge, 0.0);
    }
    let Ok(SolveOutcome::Solution(solution)) = problem.solve() else { return None };
    Some(shares.iter().map(|&share| (solution[share] * 1e6).round().max(0.0) / 1e6).collect())
}

/// The pairs, each with its lower position first, whose battles were more uneven than chance would make any pair's.
fn unequal_pairs(scores: &Scores) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut p_values = Vec::new();
    for (one, against) in scores.iter().enumerate() {
        for (other, score) in against.iter().enumerate().skip(one + 1) {
            pairs.push((one, other));
            p_values.push(sign_test(score.wins as u64, scores[other][one].wins as u64));
        }
    }
    let adjusted = pairs.into_iter().zip(holm(&p_values));
    adjusted.filter(|&(_, p_value)| p_value < SIGNIFICANT).map(|(pair, _)| pair).collect()
}

pub fn from_scores(scores: &Scores) -> Vec<Standing> {
    let mix = unexploitable_mix(scores).unwrap_or_else(|| vec![0.0; scores.len()]);
    let all = || 0..scores.len();
    let unequal = unequal_pairs(scores);
    let dominates = |one: usize, other: usize| {
        unequal.contains(&(one.min(other), one.max(other)))
            && all().all(|third| margin(scores, one, third) >= margin(scores, other, third))
    };
    let standing = |own: usize| Standing {
        dominated_by: all().filter(|&other| dominates(other, own)).collect(),
        unbeaten: all().all(|other| margin(scores, own, other) >= 0.0),
        mix: mix[own],
    };
    all().map(standing).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cycle_is_mixed_and_a_poor_copy_is_dominated() {
        // Rock, paper, scissors, and a rock that loses to the real one.
        let wins = [[0, 0, 100, 90], [100, 0, 0, 100], [0, 100, 0, 0], [10, 0, 100, 0]];
        let standings =
            super::from_scores(&wins.map(|row| row.map(|wins| super::Score { wins, battles: 100 }).to_vec()));
        assert_eq!(standings.iter().map(|own| (own.mix * 100.0).round()).collect::<Vec<_>>(), [33.0, 33.0, 33.0, 0.0]);
        assert_eq!(
            standings.iter().map(|own| own.dominated_by.clone()).collect::<Vec<_>>(),
            [vec![], vec![], vec![], vec![0]]
        );
        assert!(standings.iter().all(|own| !own.unbeaten));
    }
}
