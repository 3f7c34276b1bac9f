//! The checks fail when an annotation is wrong.

use crate::annotations::{Annotations, SOURCE};
use crate::{given, taken};

/// Text of the annotations, what its first occurrence is changed to, and what a problem must then name.
const MUTATIONS: &[(&str, &str, &str)] = &[
    ("@field hp number", "@field hp integer", "Unit.hp"),
    ("@field slot? integer", "@field slot integer", "Unit.slot"),
    ("@field over boolean", "@field over? boolean", "Battle.over"),
    ("@field formation? acies.Formation", "@field formation? acies.Actor", "Unit.formation"),
    ("---@return integer? distance\n", "", "Unit:nearest_enemy"),
    ("@param steps? integer", "@param steps integer", "Battle:step(steps)"),
    ("@param radius number", "@param radius integer", "Battle:units_near(radius)"),
    ("@field winner string The", "@field winner? string The", "RecordedResult.winner"),
    ("value: boolean): boolean?)", "value: boolean): number?)", "acies.hook(\"stopped_by\")"),
    ("event: acies.HealEvent", "event: acies.SpawnEvent", "SpawnEvent"),
    ("---| \"too_few\"", "---| \"too_many\"", "too_many"),
];

#[test]
fn a_wrong_annotation_is_caught() {
    let source = SOURCE.replace('\r', "");
    let (sound_trials, _) = taken::trials(&Annotations::parse(&source));
    let mut missed = Vec::new();
    for &(old, new, culprit) in MUTATIONS {
        assert!(source.contains(old), "no {old:?} in the annotations");
        let annotations = Annotations::parse(&source.replacen(old, new, 1));
        let (trials, _) = taken::trials(&annotations);
        let changed: Vec<_> = trials.difference(&sound_trials).collect();
        let problems = [taken::problems(&changed), given::problems(&annotations)].concat();
        if !problems.iter().any(|problem| problem.contains(culprit)) {
            missed.push(format!("{old:?} as {new:?} gave {problems:?}"));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
