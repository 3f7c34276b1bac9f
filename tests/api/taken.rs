//! What the engine takes: arguments, the fields of tables, and the results of callbacks.

use crate::annotations::{Annotations, Item, SOURCE};
use crate::cases::{Case, CaseWriter, Verdict};
use crate::examples::{self, FAILED_COMPARISON, LET_PASS};
use crate::sample_mod::SampleMod;
use std::collections::BTreeSet;

/// Every load of a mod readies all its test files, so many small mods are quicker than one large one.
const FILES_IN_A_MOD: usize = 40;

/// These functions of `acies` work only once the files have loaded.
const NEED_A_BATTLE: [&str; 4] = ["acies.setting", "acies.settings", "acies.definition", "acies.strike"];

/// A case with the test file that tries it. It has a file to itself, as a refused definition fails the whole load.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trial {
    file: String,
    case: Case,
}

fn test_file(function: &Item, case: &Case) -> String {
    let mut loading = String::new();
    let mut testing = String::new();
    if function.as_method().is_some() || NEED_A_BATTLE.contains(&function.name.as_str()) {
        testing = format!("local battle = sample.start(t)\n{}", case.code);
    } else if case.is_returned {
        loading = format!("{}\n{}", case.code, examples::use_of(&function.name));
        testing = "sample.call_callbacks(t)".to_owned();
    } else {
        loading = case.code.clone();
    }
    format!("local sample = require('tests.sample')\n{loading}\nacies.test('case', function(t)\n{testing}\nend)\n")
}

/// With the classes whose fields they try.
pub fn trials(annotations: &Annotations) -> (BTreeSet<Trial>, BTreeSet<String>) {
    // Methods come first, so that commands are tried where one that is against the rules is not an error.
    let mut functions: Vec<&Item> = annotations.functions().collect();
    functions.sort_by_key(|function| function.as_method().is_none());
    let mut writer = CaseWriter::new(annotations);
    let mut trials = BTreeSet::new();
    for function in functions {
        let cases = writer.of_function(function).into_iter();
        trials.extend(cases.map(|case| Trial { file: test_file(function, &case), case }));
    }
    (trials, writer.tried_classes)
}

fn disagreement(verdict: &Verdict, errors: &[String]) -> Option<String> {
    match (verdict, errors.first()) {
        (Verdict::Accepted, Some(error)) if !error.contains(FAILED_COMPARISON) => Some(format!("is refused: {error}")),
        (Verdict::Refused | Verdict::RefusedKnowing(_), None) => Some("is accepted".to_owned()),
        (Verdict::RefusedKnowing(words), Some(error)) => {
            let known: BTreeSet<String> = error.split_once("known: ")?.1.split(", ").map(str::to_owned).collect();
            let differing: Vec<_> = known.symmetric_difference(words).collect();
            if differing.is_empty() { None } else { Some(format!("shows that the engine differs on {differing:?}")) }
        }
        _ => None,
    }
}

/// A case that the engine does not treat as the annotations say.
struct Finding<'a> {
    case: &'a Case,
    what: String,
}

impl Finding<'_> {
    fn is(&self, (place, words): (&str, &str)) -> bool {
        self.case.place == place && self.what.contains(words)
    }
}

fn findings<'a>(trials: &[&'a Trial]) -> Vec<Finding<'a>> {
    let name = |number: usize| format!("tests/{number}.lua");
    let mut findings = Vec::new();
    for batch in trials.chunks(FILES_IN_A_MOD) {
        let sample = SampleMod::new();
        for (number, trial) in batch.iter().enumerate() {
            sample.write(&name(number), &trial.file);
        }
        let run = sample.test();
        for (number, Trial { case, file }) in batch.iter().enumerate() {
            let errors = &run.errors[&name(number)];
            // It would pass for a refusal.
            assert!(!errors.iter().any(|error| error.contains("syntax error")), "{file}\n{errors:?}");
            if let Some(what) = disagreement(&case.verdict, errors) {
                findings.push(Finding { case, what: format!("`{}` {what}", case.value) });
            }
        }
    }
    findings
}

fn not_let_pass(findings: &[Finding]) -> Vec<String> {
    let others = findings.iter().filter(|finding| !LET_PASS.iter().any(|&entry| finding.is(entry)));
    others.map(|Finding { case, what }| format!("{}: {what}\n    in {}", case.place, case.code)).collect()
}

pub fn problems(trials: &[&Trial]) -> Vec<String> {
    not_let_pass(&findings(trials))
}

#[test]
fn the_engine_takes_what_the_annotations_say_and_nothing_else() {
    let (trials, _) = trials(&Annotations::parse(SOURCE));
    let findings = findings(&trials.iter().collect::<Vec<_>>());
    let mut problems = not_let_pass(&findings);
    for &entry in LET_PASS {
        if !findings.iter().any(|finding| finding.is(entry)) {
            problems.push(format!("{entry:?} is no longer needed in `LET_PASS`"));
        }
    }
    println!("{} cases", trials.len());
    assert!(problems.is_empty(), "{}\nA value that needs more than its type goes in examples.rs.", problems.join("\n"));
}
