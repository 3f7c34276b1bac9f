//! Intervals and tests, for a fixed number of battles and for a run that may stop whenever it likes.

pub const SIGNIFICANT: f64 = 0.05;

/// Wilson's 95% interval for a rate, which stays honest near 0 and 1.
pub fn interval(successes: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    if trials == 0 {
        return [0.0, 1.0];
    }
    let rate = successes as f64 / trials as f64;
    let spread = Z * Z / trials as f64;
    let half = (spread * rate * (1.0 - rate) + spread * spread / 4.0).sqrt();
    [-half, half].map(|half| ((rate + spread / 2.0 + half) / (1.0 + spread)).clamp(0.0, 1.0))
}

/// The two-sided sign test: the chance of a split at least this uneven, were each outcome as likely as the other.
pub fn sign_test(one: u64, other: u64) -> f64 {
    let total = (one + other) as f64;
    // The terms are kept as logarithms, since 2 to the minus total is soon too small for a float.
    let mut log_term = -total * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for count in 0..=one.min(other) {
        tail += libm::exp(log_term);
        log_term += libm::log((total - count as f64) / (count as f64 + 1.0));
    }
    (2.0 * tail).min(1.0)
}

/// Holm's adjustment of p-values that were found together. If those under 0.05 are then taken for real, the chance that
/// any of them is luck is at most 0.05.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&one, &other| p_values[one].total_cmp(&p_values[other]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut least: f64 = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        least = least.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = least.min(1.0);
    }
    adjusted
}

/// The logarithm of how much better an unknown rate explains the counts than `rate` does. If `rate` is the true one,
/// the chance that the ratio ever passes 1 / p is at most p, however often it is looked at (Ville's inequality).
fn evidence_against(rate: f64, successes: u64, failures: u64) -> f64 {
    let successes = successes as f64;
    let failures = failures as f64;
    let any_rate =
        libm::lgamma(successes + 1.0) + libm::lgamma(failures + 1.0) - libm::lgamma(successes + failures + 2.0);
    any_rate - successes * libm::log(rate) - failures * libm::log(1.0 - rate)
}

/// Like `sign_test`, for a run that stops as soon as this is small.
pub fn running_sign_test(one: u64, other: u64) -> f64 {
    libm::exp(-evidence_against(0.5, one, other)).min(1.0)
}

/// Like `interval`, but it holds at every point of a run at once, and so wherever that stops.
pub fn running_interval(successes: u64, trials: u64) -> [f64; 2] {
    let is_ruled_out = |rate| evidence_against(rate, successes, trials - successes) > -libm::log(SIGNIFICANT);
    [0.0, 1.0].map(|mut outside: f64| {
        let mut inside = successes as f64 / trials.max(1) as f64;
        for _ in 0..40 {
            let middle = (inside + outside) / 2.0;
            if is_ruled_out(middle) {
                outside = middle;
            } else {
                inside = middle;
            }
        }
        outside
    })
}

#[cfg(test)]
mod tests {
    use super::{interval, sign_test};

    #[test]
    fn intervals_match_worked_values() {
        let rounded = |bounds: [f64; 2]| bounds.map(|bound| (bound * 1e4).round() / 1e4);
        assert_eq!(rounded(interval(50, 100)), [0.4038, 0.5962]);
        assert_eq!(rounded(interval(0, 10)), [0.0, 0.2775]);
    }

    #[test]
    fn the_sign_test_is_exact() {
        assert!((sign_test(1, 9) - 22.0 / 1024.0).abs() < 1e-12);
        assert_eq!(sign_test(0, 0), 1.0);
        assert_eq!(sign_test(5000, 5000), 1.0);
        assert!(sign_test(4800, 5200) < 1e-4);
    }

    #[test]
    fn holm_matches_worked_values() {
        assert_eq!(super::holm(&[0.125, 0.03125, 0.75, 0.09375]), [0.28125, 0.125, 0.75, 0.28125]);
    }

    /// The share of 2,000 runs of coin tosses for which something holds.
    fn share_of_runs(holds: impl Fn(&mut crate::rules::state::Dice) -> bool) -> f64 {
        let [mut dice, _] = crate::rules::state::Dice::streams(7);
        (0..2000).filter(|_| holds(&mut dice)).count() as f64 / 2000.0
    }

    #[test]
    fn intervals_cover_as_often_as_they_claim() {
        for (rate, trials) in [(0.5, 20), (0.5, 100), (0.1, 100), (0.8, 400), (0.97, 200)] {
            let covered = share_of_runs(|dice| {
                let [low, high] = super::interval((0..trials).filter(|_| dice.chance(rate)).count() as u64, trials);
                (low..=high).contains(&rate)
            });
            println!("{trials} battles at {rate}: {covered}");
            assert!((0.925..0.98).contains(&covered), "{covered} at {rate} of {trials}");
        }
    }

    #[test]
    fn stopping_early_raises_no_more_false_alarms_and_its_intervals_cover() {
        let stopped = |rate: f64, test: fn(u64, u64) -> f64, dice: &mut crate::rules::state::Dice| {
            let mut gained = 0;
            let mut pairs = 0;
            while pairs < 300 && test(gained, pairs - gained) >= super::SIGNIFICANT {
                gained += (0..10).filter(|_| dice.chance(rate)).count() as u64;
                pairs += 10;
            }
            (gained, pairs)
        };
        let alarms = |test: fn(u64, u64) -> f64, rate| share_of_runs(|dice| stopped(rate, test, dice).1 < 300);
        let rates = [
            alarms(super::running_sign_test, 0.5),
            alarms(super::sign_test, 0.5),
            alarms(super::running_sign_test, 0.7),
        ];
        println!("false alarms, those of the fixed test, and real ones: {rates:?}");
        assert!(rates[0] < 0.05 && rates[1] > 0.1 && rates[2] > 0.95, "{rates:?}");
        for rate in [0.5, 0.6, 0.9] {
            let covered = share_of_runs(|dice| {
                let (gained, pairs) = stopped(rate, super::running_sign_test, dice);
                let [low, high] = super::running_interval(gained, pairs);
                (low..=high).contains(&rate)
            });
            println!("stopped early at {rate}: {covered}");
            assert!(covered >= 0.95, "{covered} at {rate}");
        }
    }
}
