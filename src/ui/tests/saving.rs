//! The set-up, the battle and dragged numbers are each asked about, and each outlives a crash.

use crate::grid::Facing;
use crate::history::{Action, Edit};
use crate::rules::content::{Id, Kind, Slot};
use crate::rules::state::FormationId;
use crate::script::authoring::numbers_of;
use crate::testing::tile;
use crate::ui::app::state::App;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::intent::{Departure, FileIntent, GameIntent, Mode, WindowIntent};
use crate::ui::tests::window::{FIELD, SCOUT, TRIAL, Window, workspace_in};
use egui::{Key, Modifiers};

impl Window {
    pub fn play_turns(&mut self, turns: u32) {
        for _ in 0..turns {
            self.key(Key::T, Modifiers::NONE);
            self.settle();
        }
    }

    fn change_the_setup(&mut self) {
        self.apply(WindowIntent::SwitchTo(Mode::SetUp));
        self.apply(Action::Edit(Edit::Relocate(SCOUT, tile(9, 9), Facing::S)));
    }

    pub fn drag_hitpoints(&mut self, value: f64) {
        let library = &self.app.workspace.mods.library;
        let numbers = numbers_of(self.battle().rules(), library, Kind::Unit, "trial:guard".into());
        let number = numbers.iter().find(|number| number.path().to_string().ends_with("hitpoints")).unwrap();
        self.app.workspace.tune(number, value).unwrap();
    }

    fn would_quit(&mut self) -> bool {
        self.apply(Departure::Quit);
        self.key(Key::Escape, Modifiers::NONE);
        std::mem::take(&mut self.app.has_quit)
    }
}

#[test]
fn saving_one_piece_of_work_does_not_count_for_another() {
    let mut window = Window::on(Some(FIELD));
    assert!(window.would_quit());
    window.play_turns(4);
    let played = window.battle().digest();
    window.change_the_setup();
    assert_eq!(saving::unsaved(&window.app.workspace), [SaveKind::Battle, SaveKind::SetUp]);
    window.write("scenario.ron", SaveKind::SetUp).unwrap();
    assert!(!window.would_quit());
    window.write("battle.ron", SaveKind::Battle).unwrap();
    assert!(window.would_quit());
    window.open("battle.ron");
    assert_eq!(window.battle().digest(), played);

    assert!(window.would_quit());
    window.drag_hitpoints(150.0);
    assert!(!window.would_quit());
    window.write("battle.ron", SaveKind::Battle).unwrap();
    assert!(window.would_quit());
    window.drag_hitpoints(160.0);
    assert!(!window.would_quit());
}

#[test]
fn a_battle_that_a_new_one_replaced_is_still_asked_about() {
    let mut window = Window::on(Some(FIELD));
    window.play_turns(2);
    window.change_the_setup();
    window.apply(GameIntent::Fight);
    assert_eq!(saving::unsaved(&window.app.workspace), [SaveKind::SetUp, SaveKind::EarlierBattle]);
    window.write("battle.ron", SaveKind::Battle).unwrap();
    assert_eq!(saving::unsaved(&window.app.workspace), [SaveKind::EarlierBattle]);
}

#[test]
fn a_crash_loses_none_of_them() {
    let mut window = Window::on(Some(FIELD));
    window.play_turns(4);
    let battle = window.battle().digest();
    window.change_the_setup();
    let setup = window.battle().digest();
    window.drag_hitpoints(150.0);
    let folder = window.path(".data");
    Autosave::in_folder(&folder).unwrap().write_if_due(&window.app.workspace).unwrap();

    // A second crash, straight after the restoring, loses nothing either.
    for _ in 0..2 {
        window.app = App::new(workspace_in(&window.mods, None));
        window.app.use_data_folder(&folder);
        let left = window.app.autosave.as_ref().unwrap().abandoned().unwrap();
        window.apply(FileIntent::RestoreAutosave(left));
        window.app.between_frames(std::time::Duration::ZERO);
        assert_eq!((window.app.mode(), window.battle().digest()), (Mode::SetUp, setup.clone()));
        assert_eq!(saving::save_of(&window.app.workspace, SaveKind::Battle).unwrap().present.digest(), battle);
    }
    window.app.workspace.write_numbers().unwrap();
    assert!(std::fs::read_to_string(window.path("trial/init.lua")).unwrap().contains("hitpoints = 150"));
}

#[test]
fn a_painted_shape_keeps_the_hooks_and_slot_bonuses_of_its_original() {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&TRIAL.replace(
        "width = 3",
        "shape = 'm m m\\nm m m', hooks = { steps = function() return 9 end },
        slots = { [1] = { bonus = { damage = 0.5, melee_damage = 0.25 }, tags = { 'point' } }, [6] = { add = { speed = 1 } } }",
    ));
    let mut slots: Vec<Slot> = window.battle()[FormationId(0)].slots.to_vec();
    slots[5] = Slot::new(slots[5].right, slots[5].back, slots[5].accepts);
    let (id, _) = window.app.workspace.write_shape(Id::from("trial:block"), "painted", &slots).unwrap();
    window.apply(Action::Become(FormationId(0), id));
    let question =
        "local f = battle:formation('f') return f.type, f.members[1]:steps(), f.members[1]:stat('melee_damage'),
        f.members[6]:stat('speed'), f:slots()[1].tags";
    let answer = window.app.workspace.act(Action::Console(question.to_owned()), false).unwrap();
    assert_eq!(answer, r#""trial:painted", 9, 17.5, 4, { "point" }"#);
}
