//! The versions of mods.

use semver::{Comparator, Op, Prerelease, Version, VersionReq};

/// Reads a version as people write it: `v1.2` is 1.2.0, and `2.0 beta 3` is 2.0.0-beta.3.
pub fn read_version(text: &str) -> Option<Version> {
    let text = text.trim().trim_start_matches(['v', 'V']).split('+').next()?;
    let (digits, label) = text.split_once(['-', ' ']).unwrap_or((text, ""));
    let mut parts = digits.split('.').chain(["0"; 2]).map(|part| part.parse().ok());
    let mut version = Version::new(parts.next()??, parts.next()??, parts.next()??);
    // Text that cannot be a pre-release label, such as a date in brackets, is ignored.
    version.pre = Prerelease::new(&label.trim().replace(' ', ".")).unwrap_or_default();
    Some(version)
}

/// A pre-release comes after every earlier release and before its own. Cargo's rule, that it meets only a requirement
/// which names it, would turn away a beta of version 3 where any version from 1 will do.
pub fn meets(version: &Version, requirement: &VersionReq) -> bool {
    requirement.comparators.iter().all(|comparator| meets_one(version, comparator))
}

fn meets_one(version: &Version, comparator: &Comparator) -> bool {
    let release = Version::new(version.major, version.minor, version.patch);
    let bound = Version::new(comparator.major, comparator.minor.unwrap_or(0), comparator.patch.unwrap_or(0));
    if version.pre.is_empty() || release != bound {
        return comparator.matches(&release);
    }
    // An empty label compares as later than any other.
    let order = version.pre.cmp(&comparator.pre);
    match comparator.op {
        Op::Exact => order.is_eq(),
        Op::Greater => order.is_gt(),
        // `< 2` is written to keep out all of version 2.
        Op::Less => order.is_lt() && comparator.patch.is_some(),
        Op::LessEq => order.is_le(),
        _ => order.is_ge(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pre_release_comes_before_its_release_and_after_earlier_ones() {
        let cases = [
            ("3.0.0-beta.2", ">= 3.0.0-beta.3", false),
            ("3.0.0-beta.10", ">= 3.0.0-beta.3", true),
            ("3.0.0-rc.1", ">= 3.0.0-beta.3", true),
            ("3.0.0", ">= 3.0.0-beta.3", true),
            ("3.0.0-beta.2", ">= 3.0", false),
            ("3.0.1-beta.2", ">= 3.0", true),
            ("3.0 beta 2", ">= 1.2", true),
            ("3.0 beta 2", "= 3.0.0-beta.2", true),
            ("3.0.0-beta.2", "= 3.0.0", false),
            ("3.0.0-beta.2", "< 3.0.0", true),
            ("3.0.0-beta.2", "< 3.0.0-beta.2", false),
            ("2.0.0-beta", ">= 1.2, < 2", false),
            ("v1.2+build5", "= 1.2.0", true),
        ];
        for (version, requirement, expected) in cases {
            let meets = super::meets(&super::read_version(version).unwrap(), &requirement.parse().unwrap());
            assert_eq!(meets, expected, "{version} {requirement}");
        }
    }
}
