//! The set-up, the battle and dragged numbers are each asked about, and each outlives a crash.

use super::{FIELD, Window};
use crate::grid::Facing;
use crate::history::{Action, Edit};
use crate::project::Project;
use crate::rules::content::{Id, Kind, Slot};
use crate::rules::state::FormationId;
use crate::script::authoring::numbers_of;
use crate::testing::tile;
use crate::ui::app::{App, Mode};
use crate::ui::table::autosave::Autosave;
use crate::ui::table::session::Session;
use crate::ui::table::work::Piece;
use egui::{Key, Modifiers};

impl Window {
    fn play_turns(&mut self, turns: u32) {
        for _ in 0..turns {
            self.key(Key::T, Modifiers::NONE);
            self.settle();
        }
    }

    fn change_the_setup(&mut self) {
        self.app.switch_to(Mode::SetUp);
        self.app.perform(Ok(vec![Action::Edit(Edit::Relocate(super::SCOUT, tile(9, 9), Facing::S))]));
    }

    fn drag_hitpoints(&mut self, value: f64) {
        let session = &mut self.app.session;
        let numbers = numbers_of(session.battle().rules(), &session.library, Kind::Unit, "trial:guard".into());
        let number = numbers.iter().find(|number| number.path().ends_with("hitpoints")).unwrap();
        session.turn_number(number, value).unwrap();
    }

    fn write(&mut self, file: &str, piece: Piece) {
        self.app.session.write(&self.mods.0.path().join(file), piece).unwrap();
    }

    fn would_quit(&mut self) -> bool {
        self.app.request_quit();
        self.key(Key::Escape, Modifiers::NONE);
        std::mem::take(&mut self.app.quit)
    }
}

#[test]
fn saving_one_piece_of_work_does_not_count_for_another() {
    let mut window = Window::on(Some(FIELD));
    assert!(window.would_quit());
    window.play_turns(4);
    let played = window.battle().digest();
    window.change_the_setup();
    assert_eq!(window.app.session.unsaved_pieces(), [Piece::Battle, Piece::SetUp]);
    window.write("scenario.ron", Piece::SetUp);
    assert!(!window.would_quit());
    window.write("battle.ron", Piece::Battle);
    assert!(window.would_quit());
    window.app.session.open_file(&window.mods.0.path().join("battle.ron")).unwrap();
    assert_eq!(window.battle().digest(), played);

    assert!(window.would_quit());
    window.drag_hitpoints(150.0);
    assert!(!window.would_quit());
    window.write("battle.ron", Piece::Battle);
    assert!(window.would_quit());
    window.drag_hitpoints(160.0);
    assert!(!window.would_quit());
}

#[test]
fn a_battle_that_a_new_one_replaced_is_still_asked_about() {
    let mut window = Window::on(Some(FIELD));
    window.play_turns(2);
    window.change_the_setup();
    window.app.fight();
    assert_eq!(window.app.session.unsaved_pieces(), [Piece::SetUp, Piece::EarlierBattle]);
    window.write("battle.ron", Piece::Battle);
    assert_eq!(window.app.session.unsaved_pieces(), [Piece::EarlierBattle]);
}

#[test]
fn a_crash_loses_none_of_them() {
    let mut window = Window::on(Some(FIELD));
    window.play_turns(4);
    let battle = window.battle().digest();
    window.change_the_setup();
    let setup = window.battle().digest();
    window.drag_hitpoints(150.0);
    let folder = window.mods.0.path().join(".data");
    Autosave::in_folder(&folder).unwrap().keep_up(&window.app.session).unwrap();

    // A second crash, straight after the restoring, loses nothing either.
    for _ in 0..2 {
        let project = Project { folders: vec![window.mods.0.path().to_owned()], ..Project::default() };
        window.app = App::new(Session::start(project, None, None).unwrap(), Autosave::in_folder(&folder));
        let left = window.app.autosave.as_ref().unwrap().abandoned().unwrap();
        window.app.restore(&left);
        window.app.watch_mods(std::time::Duration::ZERO);
        assert_eq!((window.app.mode, window.battle().digest()), (Mode::SetUp, setup.clone()));
        assert_eq!(window.app.session.save_of(Piece::Battle).unwrap().present.digest(), battle);
    }
    window.app.session.write_numbers().unwrap();
    assert!(std::fs::read_to_string(window.mods.0.path().join("trial/init.lua")).unwrap().contains("hitpoints = 150"));
}

#[test]
fn a_painted_shape_keeps_the_hooks_and_slot_bonuses_of_its_original() {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&super::TRIAL.replace(
        "width = 3",
        "shape = 'm m m\\nm m m', hooks = { steps = function() return 9 end },
        slots = { [1] = { bonus = { damage = 0.5, melee_damage = 0.25 }, tags = { 'point' } }, [6] = { add = { speed = 1 } } }",
    ));
    let mut slots: Vec<Slot> = window.battle()[FormationId(0)].slots.to_vec();
    slots[5] = Slot::new(slots[5].right, slots[5].back, slots[5].accepts);
    let (id, _) = window.app.session.write_shape(Id::from("trial:block"), "painted", &slots).unwrap();
    window.app.perform(Ok(vec![Action::Become(FormationId(0), id)]));
    let question =
        "local f = battle:formation('f') return f.type, f.members[1]:steps(), f.members[1]:stat('melee_damage'),
        f.members[6]:stat('speed'), f:slots()[1].tags";
    let answer = window.app.session.act(Action::Console(question.to_owned()), false).unwrap();
    assert_eq!(answer, r#""trial:painted", 9, 17.5, 4, { "point" }"#);
}
