//! What the cases need to know that a type does not say. A place is `Class.field` or `function(parameter)`.

/// Names a side, a unit, a formation, a scenario and one of each kind of content, so it suits most strings.
pub const SAMPLE: &str = r#""sample""#;

const PICTURE: &str = r#""sample.png""#;
const SOUND: &str = r#""clash""#;

/// Places where the usual example of the type would be refused for its meaning.
const VALUES: &[(&str, &str)] = &[
    ("UnitDefinition.sprite", r#""sword""#),
    ("UnitDefinition.figure", PICTURE),
    ("UnitDefinition.missile", PICTURE),
    ("UnitDefinition.effect", PICTURE),
    ("WeaponDefinition.missile", PICTURE),
    ("WeaponDefinition.effect", PICTURE),
    ("SkillDefinition.missile", PICTURE),
    ("SkillDefinition.effect", PICTURE),
    ("UnitDefinition.sound", SOUND),
    ("WeaponDefinition.sound", SOUND),
    ("SkillDefinition.sound", SOUND),
    ("AnnounceOptions.sound", SOUND),
    ("TerrainDefinition.sprite", r#""forest""#),
    ("TerrainDefinition.symbol", r#""t""#),
    ("TerrainDefinition.colour", r##""#102030""##),
    ("GaugeDefinition.colour", r##""#102030""##),
    ("Reading.colour", r##""#102030""##),
    ("MarkOptions.colour", r##""#102030""##),
    ("FormationDefinition.shape", r#""m m""#),
    ("Scenario.mods", r#""base""#),
    ("Scenario.size", "8"),
    ("Scenario.legend", r#""s""#),
    ("Scenario.elevation", r#""0""#),
    ("OverlayDefinition.colour", r##""#102030""##),
    ("Shape.colour", r##""#102030""##),
    ("Scenario.terrain", r#"".""#),
    ("acies.override(patch) returning", "definition"),
];

/// Optional fields that a table of a class is given. Where one field is tried, its own entry comes first.
const COMPANIONS: &[(&str, &str)] = &[
    ("UnitDefinition", r#"weapon = "melee", category = "lead", hitpoints = 1"#),
    ("SkillDefinition", r#"phase = "move""#),
    ("SkillDefinition.phase", ""),
    ("FormationDefinition", "width = 2"),
    ("FormationDefinition.width", ""),
    ("FormationDefinition.shape", ""),
    ("FormationDefinition.layout", ""),
    ("FormationDefinition.slots", r#"shape = "m m""#),
    ("Filter.at_least", r#"meter = "sample""#),
    ("Command.radius", "attack_area = { 1, 1 }"),
    ("Command.advance", "attack_area = { 1, 1 }"),
    ("Command.step_out", "attack_area = { 1, 1 }"),
    ("Command.target", r#"skill = "sample""#),
    ("Scenario", "size = { 8, 8 }"),
    ("Scenario.size", ""),
    ("Scenario.terrain", ""),
    ("Scenario.elevation", r#"terrain = { "." }"#),
    ("Command.with", r#"attack = battle:unit("foe")"#),
    ("Param", "default = 1"),
    ("Param.default", ""),
    ("Param.min", "default = 2"),
    ("SettingDefinition.min", "default = 2"),
    ("Param.choices", ""),
    ("SettingDefinition", "default = 1"),
    ("SettingDefinition.default", ""),
    ("SettingDefinition.choices", ""),
    ("Shape", "tile = { 1, 1 }"),
    ("Shape.tile", ""),
    ("Shape.area", ""),
    ("Shape.circle", ""),
    ("Shape.line", ""),
    ("Shape.arrow", ""),
    ("Shape.at", ""),
];

/// Code that brings what a function has registered into the sample battle, so that its callbacks are called.
const USES: &[(&str, &str)] = &[
    (
        "acies.register_unit",
        r#"sample.scenario.sides[1].units[1].type = "trial"
        acies.override("unit", "trial", { weapons = { { kind = "melee" }, { kind = "missile", accuracy = 0 } } })
        acies.override("unit", "trial", { formations = "any" })
        sample.scenario.sides[1].formations[1].units.trial = 1"#,
    ),
    ("acies.register_slot_rule", r#"acies.override("formation", "ruled", { slot_rules = { "trial" } })"#),
    ("acies.register_skill", r#"acies.override("unit", "sample", { skills = { "trial" } })"#),
    ("acies.register_gauge", r#"sample.gauge = "trial""#),
    ("acies.register_overlay", r#"sample.overlay = "trial""#),
    ("acies.register_scenario", r#"sample.script = "trial""#),
    ("acies.register_stance", r#"acies.override("unit", "sample", { stance = "trial" })"#),
];

/// Where the engine lets a mistake pass that an editor should still warn of: a place, and words of the finding.
/// An entry that is no longer needed fails the test.
pub const LET_PASS: &[(&str, &str)] = &[
    // A list is read up to its first nil, so a record passes for an empty one.
    ("Command.via", RECORD_AS_LIST),
    ("GroupOrder.via", RECORD_AS_LIST),
    ("Battle:form(units)", RECORD_AS_LIST),
    ("Battle:order(units)", RECORD_AS_LIST),
    ("Battle:forms(units)", RECORD_AS_LIST),
    ("Unit:contacts(arcs)", RECORD_AS_LIST),
    ("Formation:contacts(arcs)", RECORD_AS_LIST),
    ("Filter.meter", RECORD_AS_LIST),
    ("Reading.details", RECORD_AS_LIST),
    (r#"acies.hook("turn_order") returning"#, RECORD_AS_LIST),
    ("OverlayDefinition.draw returning", RECORD_AS_LIST),
    ("RecordedResult.dead", "a share from 0 to 1"),
    // Each setting and parameter takes one of the three types.
    ("Scenario.settings", "must be a number"),
    ("ScenarioFormation.params", "must be a number"),
    // A mod's damage type is one more field.
    ("WeaponDefinition.undeclared", r#"differs on ["sample_damage"]"#),
    // A value of the wrong type is ignored.
    ("Test:equal(note)", "is accepted"),
    ("Test:near(note)", "is accepted"),
    ("acies.override(patch) returning", "is accepted"),
    // Any table with `x` and `y` is a place.
    ("Tile.undeclared", "is accepted"),
    // The hint lists every hook, though some are refused there.
    ("SlopeHooks.undeclared", "differs on"),
    ("Hooks.undeclared", r#"differs on ["turn_order", "victory"]"#),
];
const RECORD_AS_LIST: &str = "`{ x = 1, y = 1 }` is accepted";

/// How `t:equal` and `t:near` begin to say, given the example note, that two values differ. That is no refusal.
pub const FAILED_COMPARISON: &str = "sample: expected";

fn look_up(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

pub fn value(place: &str) -> Option<&'static str> {
    let is_new_id = place.starts_with("acies.register_") && place.ends_with("(id)");
    if is_new_id { Some(r#""trial""#) } else { look_up(VALUES, place) }
}

pub fn companions(class: &str, field: &str) -> Option<&'static str> {
    let found = look_up(COMPANIONS, &format!("{class}.{field}")).or_else(|| look_up(COMPANIONS, class));
    found.filter(|fields| !fields.is_empty())
}

pub fn use_of(function: &str) -> &'static str {
    look_up(USES, function).unwrap_or("")
}

/// The one object of a class that only the engine can make.
pub fn object(class: &str) -> Option<&'static str> {
    match class {
        "Battle" => Some("battle"),
        "Unit" => Some(r#"battle:unit("sample")"#),
        "Formation" => Some(r#"battle:formation("sample")"#),
        "Test" => Some("t"),
        "Dice" => Some("sample.dice(t)"),
        _ => None,
    }
}
