//! Finding the value of a number at which a battle is even.
//!
//! Bisection gives a first guess. Fresh seeds then close in on it from each end, and stop at the first value that is
//! not clearly lopsided. Tests that are made in a fixed order need no correction for their number, so the interval
//! assumes only that the odds move one way as the value rises.

use super::statistics::{SIGNIFICANT, sign_test};
use std::collections::BTreeMap;
use std::ops::Range;

/// The values that may be tried: `low`, and so many steps up from it.
#[derive(Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub step: f64,
    pub steps: i64,
}

impl Scale {
    /// If no `step` is given, it is a power of ten that is about a thousandth of the range.
    pub fn new(low: f64, high: f64, step: Option<f64>) -> Self {
        let step = step.unwrap_or_else(|| libm::exp10(libm::log10((high - low) / 500.0).floor()));
        Self { low, step, steps: ((high - low) / step + 1e-9).floor() as i64 }
    }

    fn value(self, steps: i64) -> f64 {
        let value = self.low + steps as f64 * self.step;
        // Rounding to twelve digits removes the noise of floating point, as in 0.30000000000000004.
        let rounded: f64 = format!("{value:.11e}").parse().unwrap_or(0.0);
        if rounded.abs() > self.step * 1e-9 { rounded } else { 0.0 }
    }
}

/// How the first side did at one value. Draws count for neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub value: f64,
    pub wins: u64,
    pub losses: u64,
}

impl Point {
    fn decided(self) -> u64 {
        self.wins + self.losses
    }

    /// Runs from -1 if every decided battle was lost, to 1 if every one was won.
    fn lead(self) -> f64 {
        (self.wins as f64 - self.losses as f64) / self.decided().max(1) as f64
    }

    fn is_lopsided(self, p_value: f64) -> bool {
        sign_test(self.wins, self.losses) < p_value
    }

    /// The battles of both points, at a value that is weighted by their numbers.
    fn pooled_with(self, other: Self) -> Self {
        let own_weight = self.decided() as f64;
        let other_weight = other.decided() as f64;
        let value = (self.value * own_weight + other.value * other_weight) / (own_weight + other_weight);
        Self { value, wins: self.wins + other.wins, losses: self.losses + other.losses }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Even {
    pub value: f64,
    pub interval: [f64; 2],
}

/// The value at which the lead crosses zero. The points must be in order of value. Neighbours that go against the trend
/// are pooled first.
pub fn crossing(points: &[Point], is_rising: bool) -> Option<f64> {
    let sign = if is_rising { 1.0 } else { -1.0 };
    let mut pools = Vec::<Point>::new();
    for mut point in points.iter().copied().filter(|point| point.decided() > 0) {
        while let Some(last) = pools.pop_if(|last| sign * last.lead() > sign * point.lead()) {
            point = last.pooled_with(point);
        }
        pools.push(point);
    }

    let pair = pools.windows(2).find(|pair| sign * pair[0].lead() < 0.0 && sign * pair[1].lead() >= 0.0)?;
    let below = pair[0];
    let above = pair[1];
    Some(below.value + (above.value - below.value) * below.lead() / (below.lead() - above.lead()))
}

/// A point, and how many steps up the scale it is.
#[derive(Clone, Copy)]
struct Sample {
    steps: i64,
    point: Point,
}

/// How much the lead grows from one sample to another.
fn gain(from: Sample, to: Sample) -> f64 {
    to.point.lead() - from.point.lead()
}

struct Guess {
    steps: i64,
    /// Whether the first side gains as the value rises.
    is_rising: bool,
}

struct Search<P> {
    scale: Scale,
    play: P,
    /// The key is the number of steps and the first seed.
    played: BTreeMap<(i64, u64), Point>,
}

impl<E, P: FnMut(f64, Range<u64>) -> Result<(u64, u64), E>> Search<P> {
    fn at(&mut self, steps: i64, seeds: &Range<u64>) -> Result<Point, E> {
        if !self.played.contains_key(&(steps, seeds.start)) {
            let value = self.scale.value(steps);
            let (wins, losses) = (self.play)(value, seeds.clone())?;
            self.played.insert((steps, seeds.start), Point { value, wins, losses });
        }
        Ok(self.played[&(steps, seeds.start)])
    }

    /// Finds roughly where the battle is even.
    fn guess(&mut self, seeds: &Range<u64>) -> Result<Option<Guess>, E> {
        let mut samples = Vec::new();
        for quarter in 0..=4 {
            let steps = self.scale.steps * quarter / 4;
            samples.push(Sample { steps, point: self.at(steps, seeds)? });
        }
        let overall_gain = gain(samples[0], samples[4]);

        let crosses = |pair: &&[Sample]| (pair[0].point.lead() < 0.0) != (pair[1].point.lead() < 0.0);
        let steepness = |pair: &[Sample]| gain(pair[0], pair[1]).abs();
        let steepest = samples.windows(2).filter(crosses).max_by(|a, b| steepness(a).total_cmp(&steepness(b)));
        let Some(pair) = steepest else {
            // The lead never changes sides, but some sample may still be as good as even.
            let close =
                samples.iter().filter(|sample| sample.point.decided() > 0 && !sample.point.is_lopsided(SIGNIFICANT));
            let closest = close.min_by(|a, b| a.point.lead().abs().total_cmp(&b.point.lead().abs()));
            return Ok(closest.map(|sample| Guess { steps: sample.steps, is_rising: overall_gain > 0.0 }));
        };

        let mut below = pair[0].steps;
        let mut above = pair[1].steps;
        let rises_here = gain(pair[0], pair[1]) > 0.0;
        for _ in 0..5 {
            let middle = (below + above) / 2;
            let is_trailing = self.at(middle, seeds)?.lead() < 0.0;
            if is_trailing == rises_here {
                below = middle;
            } else {
                above = middle;
            }
        }

        // The two ends show the trend better than two neighbours, which may differ by luck.
        let is_rising = if overall_gain.abs() > 0.25 { overall_gain > 0.0 } else { rises_here };
        Ok(Some(Guess { steps: (below + above) / 2, is_rising }))
    }

    /// The nearest value to `guess`, coming from `end`, at which the first side clearly leads or clearly trails.
    fn bound(&mut self, end: i64, guess: i64, leads: bool, seeds: &Range<u64>) -> Result<i64, E> {
        let is_clear = |point: Point, p_value| point.is_lopsided(p_value) && (point.lead() > 0.0) == leads;

        // The search starts from the nearest value on this side that is already beyond doubt.
        let mut sure_offsets = Vec::new();
        for (&(steps, _), &point) in &self.played {
            let is_on_this_side = (steps - guess) * (end - guess) > 0;
            if is_on_this_side && is_clear(point, 1e-4) {
                sure_offsets.push(steps - guess);
            }
        }
        let mut offset = sure_offsets.into_iter().min_by_key(|offset| offset.abs()).unwrap_or(end - guess);

        let mut bound = end;
        while is_clear(self.at(guess + offset, seeds)?, SIGNIFICANT) {
            bound = guess + offset;
            if offset == 0 {
                break;
            }
            offset = offset * 3 / 5;
        }
        Ok(bound)
    }
}

/// `play` gives the first side's wins and losses. Seeds count from 0, up to three times `battles`.
pub fn solve<E>(
    scale: Scale,
    battles: u64,
    play: impl FnMut(f64, Range<u64>) -> Result<(u64, u64), E>,
) -> Result<Option<Even>, E> {
    let mut search = Search { scale, play, played: BTreeMap::new() };
    let fresh = battles..3 * battles;
    let Some(Guess { steps: guess, is_rising }) = search.guess(&(0..battles))? else { return Ok(None) };
    let low = search.bound(0, guess, !is_rising, &fresh)?;
    let high = search.bound(scale.steps, guess, is_rising, &fresh)?;

    let best = crossing(&search.played.into_values().collect::<Vec<_>>(), is_rising);
    let best = best.map_or(guess, |value| ((value - scale.low) / scale.step).round() as i64);
    Ok(Some(Even { value: scale.value(best.clamp(low, high)), interval: [low, high].map(|steps| scale.value(steps)) }))
}

#[cfg(test)]
mod tests {
    use super::{Even, Scale, solve};
    use crate::rules::state::Dice;

    fn solved(scale: Scale, seed: u64, odds: impl Fn(f64) -> f64) -> Option<Even> {
        let [mut dice, _] = Dice::streams(seed);
        let toss = |value, seeds: std::ops::Range<u64>| {
            let wins = seeds.clone().filter(|_| dice.chance(odds(value))).count() as u64;
            Ok::<_, ()>((wins, seeds.end - seeds.start - wins))
        };
        solve(scale, 100, toss).unwrap()
    }

    #[test]
    fn the_interval_covers_the_even_point_on_curves_of_many_shapes() {
        type Odds = fn(f64) -> f64;
        let curves: [(&str, Odds); 4] = [
            ("steep", |x| 1.0 / (1.0 + (-4.0 * (x - 3.3)).exp())),
            ("gentle and falling", |x| 0.5 - 0.05 * (x - 3.3)),
            ("a cliff", |x| if x < 3.3 { 0.2 } else { 0.9 }),
            ("lopsided", |x| if x < 3.3 { 0.5 + 0.1 * (x - 3.3) } else { (0.5 + (x - 3.3)).min(1.0) }),
        ];
        for (name, odds) in curves {
            let found: Vec<Even> =
                (0..400).map(|seed| solved(Scale::new(0.0, 10.0, None), seed, odds).unwrap()).collect();
            let covered = found.iter().filter(|even| (even.interval[0]..=even.interval[1]).contains(&3.3)).count();
            let width = found.iter().map(|even| even.interval[1] - even.interval[0]).sum::<f64>() / 400.0;
            println!("{name}: {covered} of 400, {width:.2} wide");
            assert!(covered >= 380 && width < 5.0, "{name}: {covered} of 400, {width} wide");
        }
    }

    #[test]
    fn whole_numbers_stay_whole_and_a_range_may_hold_no_answer() {
        let men = |x: f64| 1.0 / (1.0 + (-2.0 * (x - 17.4)).exp());
        let even = solved(Scale::new(10.0, 30.0, Some(1.0)), 1, men).unwrap();
        assert_eq!((even.value, even.interval), (17.0, [17.0, 18.0]));
        assert!(solved(Scale::new(20.0, 30.0, Some(1.0)), 1, men).is_none());
    }
}
