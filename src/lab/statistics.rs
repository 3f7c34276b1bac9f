//! The two pieces of statistics that the lab needs.

/// Wilson's 95% interval for a rate, which stays honest near 0 and 1.
pub fn interval(successes: u64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    if trials == 0 {
        return [0.0, 1.0];
    }
    let (rate, spread) = (successes as f64 / trials as f64, Z * Z / trials as f64);
    let half = (spread * rate * (1.0 - rate) + spread * spread / 4.0).sqrt();
    [-half, half].map(|half| ((rate + spread / 2.0 + half) / (1.0 + spread)).clamp(0.0, 1.0))
}

/// The two-sided sign test: the chance of a split at least this uneven, were each outcome as likely as the other.
pub fn sign_test(one: u64, other: u64) -> f64 {
    let total = (one + other) as f64;
    // In logarithms, since 2 to the minus total is soon too small for a float.
    let mut log_term = -total * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for count in 0..=one.min(other) {
        tail += log_term.exp();
        log_term += ((total - count as f64) / (count as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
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
}
