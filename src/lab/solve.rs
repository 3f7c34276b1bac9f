//! Finding the value of a number at which a battle is even.
//!
//! Halving finds about where. Fresh seeds then close in on that from each end, and stop at the first value that is
//! not clearly lopsided. Tests in a fixed order need no allowance for their number, so the interval asks only that
//! the odds move one way.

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
    /// With no `step`, in round steps of about a thousandth of the range.
    pub fn new([low, high]: [f64; 2], step: Option<f64>) -> Self {
        let step = step.unwrap_or_else(|| libm::exp10(libm::log10((high - low) / 500.0).floor()));
        Self { low, step, steps: ((high - low) / step + 1e-9).floor() as i64 }
    }

    fn value(self, steps: i64) -> f64 {
        let value = self.low + steps as f64 * self.step;
        format!("{value:.11e}").parse::<f64>().ok().filter(|value| value.abs() > self.step * 1e-9).unwrap_or(0.0)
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
    fn lead(self) -> f64 {
        (self.wins as f64 - self.losses as f64) / (self.wins + self.losses).max(1) as f64
    }

    fn is_lopsided(self, beyond_doubt: f64) -> bool {
        sign_test(self.wins, self.losses) < beyond_doubt
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Even {
    pub value: f64,
    pub interval: [f64; 2],
}

/// Where points in order of value cross even, once neighbours that go against the trend are pooled.
pub fn crossing(points: &[Point], is_rising: bool) -> Option<f64> {
    let way = if is_rising { 1.0 } else { -1.0 };
    let mut pools = Vec::<Point>::new();
    for mut point in points.iter().copied().filter(|point| point.wins + point.losses > 0) {
        while let Some(last) = pools.pop_if(|last| way * last.lead() > way * point.lead()) {
            let [one, other] = [last, point].map(|part| (part.wins + part.losses) as f64);
            let value = (last.value * one + point.value * other) / (one + other);
            point = Point { value, wins: last.wins + point.wins, losses: last.losses + point.losses };
        }
        pools.push(point);
    }
    let pair = pools.windows(2).find(|pair| way * pair[0].lead() < 0.0 && way * pair[1].lead() >= 0.0)?;
    Some(pair[0].value + (pair[1].value - pair[0].value) * pair[0].lead() / (pair[0].lead() - pair[1].lead()))
}

struct Search<P> {
    scale: Scale,
    play: P,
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

    /// About where it is even, and whether the first side gains as the value rises.
    fn guess(&mut self, seeds: &Range<u64>) -> Result<Option<(i64, bool)>, E> {
        let last = self.scale.steps;
        let spread = (0..=4).map(|part| last * part / 4).map(|steps| Ok((steps, self.at(steps, seeds)?)));
        let spread = spread.collect::<Result<Vec<_>, E>>()?;
        let crosses = |pair: &&[(i64, Point)]| (pair[0].1.lead() < 0.0) != (pair[1].1.lead() < 0.0);
        let gain = |pair: &[(i64, Point)]| pair[1].1.lead() - pair[0].1.lead();
        let Some(pair) = spread.windows(2).filter(crosses).max_by(|a, b| gain(a).abs().total_cmp(&gain(b).abs()))
        else {
            let fought =
                spread.iter().filter(|(_, point)| point.wins + point.losses > 0 && !point.is_lopsided(SIGNIFICANT));
            let nearest = fought.min_by(|a, b| a.1.lead().abs().total_cmp(&b.1.lead().abs()));
            return Ok(nearest.map(|&(steps, _)| (steps, gain(&[spread[0], spread[4]]) > 0.0)));
        };
        let mut below = pair[0].0;
        let mut above = pair[1].0;
        let is_rising = gain(pair) > 0.0;
        for _ in 0..5 {
            let middle = (below + above) / 2;
            *(if (self.at(middle, seeds)?.lead() < 0.0) == is_rising { &mut below } else { &mut above }) = middle;
        }
        // The ends know the trend better than two neighbours that may differ by luck.
        let overall = gain(&[spread[0], spread[4]]);
        Ok(Some(((below + above) / 2, if overall.abs() > 0.25 { overall > 0.0 } else { is_rising })))
    }

    /// The nearest value to `guess`, coming from `end`, at which the first side clearly leads or clearly trails.
    fn bound(&mut self, end: i64, guess: i64, leads: bool, seeds: &Range<u64>) -> Result<i64, E> {
        let shows = |point: Point, doubt| point.is_lopsided(doubt) && (point.lead() > 0.0) == leads;
        let sure = self
            .played
            .iter()
            .filter(|&(&(steps, _), &point)| (steps - guess) * (end - guess) > 0 && shows(point, 1e-4));
        let mut offset =
            sure.map(|(&(steps, _), _)| steps - guess).min_by_key(|offset| offset.abs()).unwrap_or(end - guess);
        let mut bound = end;
        while shows(self.at(guess + offset, seeds)?, SIGNIFICANT) {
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
    let Some((guess, is_rising)) = search.guess(&(0..battles))? else { return Ok(None) };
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
                (0..400).map(|seed| solved(Scale::new([0.0, 10.0], None), seed, odds).unwrap()).collect();
            let covered = found.iter().filter(|even| (even.interval[0]..=even.interval[1]).contains(&3.3)).count();
            let width = found.iter().map(|even| even.interval[1] - even.interval[0]).sum::<f64>() / 400.0;
            println!("{name}: {covered} of 400, {width:.2} wide");
            assert!(covered >= 380 && width < 5.0, "{name}: {covered} of 400, {width} wide");
        }
    }

    #[test]
    fn whole_numbers_stay_whole_and_a_range_may_hold_no_answer() {
        let men = |x: f64| 1.0 / (1.0 + (-2.0 * (x - 17.4)).exp());
        let even = solved(Scale::new([10.0, 30.0], Some(1.0)), 1, men).unwrap();
        assert_eq!((even.value, even.interval), (17.0, [17.0, 18.0]));
        assert!(solved(Scale::new([20.0, 30.0], Some(1.0)), 1, men).is_none());
    }
}
