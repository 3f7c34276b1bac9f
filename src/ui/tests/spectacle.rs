//! What the player is shown and hears as the battle goes on, and as it ends.

use crate::grid::Tile;
use crate::history::Action;
use crate::rules::state::{SideId, UnitId};
use crate::ui::input::keys::Shortcut;
use crate::ui::intent::{FieldIntent, GameIntent, TimeIntent};
use crate::ui::panels::result::Headcount;
use crate::ui::playback::speed::Speed;
use crate::ui::render::camera::middle_of;
use crate::ui::shortcuts;
use crate::ui::sound::mixer::Voice;
use crate::ui::tests::window::{FIELD, TRIAL, Window};
use egui::{Key, Modifiers};
use std::time::Duration;

const CHARGE: &str = r#"(version: 1, size: (40, 20), sides: [
    (name: "Red", player: Human, formations: [
        (name: "Horse", type: "closed_line", at: (8, 10), facing: E, stance: "aggressive", units: {"cavalry": 12})]),
    (name: "Blue", formations: [
        (name: "Bows", type: "closed_line", at: (13, 10), facing: E, stance: "passive", units: {"archer": 12})])])"#;

fn army(scenario: &str) -> Window {
    let mut window = Window::on(Some(scenario));
    window.app.playback.asks_each_move = None;
    window.frame(Vec::new());
    window
}

/// Runs frames, and gives the sounds that they begin.
fn listen(window: &mut Window, frames: u32) -> Vec<Voice> {
    let mut voices = Vec::new();
    for _ in 0..frames {
        window.draw(Vec::new());
        voices.append(&mut window.app.voices);
    }
    voices
}

fn announce(window: &mut Window, lua: &str) {
    window.apply(GameIntent::RunLua(lua.to_owned()));
}

#[test]
fn a_charge_throws_men_back_and_they_recover_their_places() {
    let mut window = army(CHARGE);
    // The mod that the other tests use takes the charge out.
    window.save_mod("");
    window.app.playback.speed = Speed::Normal;
    window.apply(TimeIntent::EndTurn);
    let mut farthest: f32 = 0.0;
    let archers: Vec<UnitId> = (12..24).map(UnitId).collect();
    while window.battle().turn() == 1 && window.app.view().is_running() {
        window.draw(Vec::new());
        for &archer in &archers {
            let at = window.battle()[archer].at;
            farthest = farthest.max((window.app.playback.animation.position(archer, at) - middle_of(at)).x);
        }
    }
    assert!(farthest > 0.5, "they were thrown {farthest} tiles");

    window.app.playback.animation.advance(10.0);
    let at = window.battle()[archers[0]].at;
    assert_eq!(window.app.playback.animation.position(archers[0], at), middle_of(at));
}

#[test]
fn a_rout_is_announced_the_pursuit_plays_out_and_the_result_counts_the_men() {
    let mut window = army(CHARGE);
    let has_news =
        |window: &Window, words: &str| window.app.playback.news.items().any(|item| item.text.contains(words));
    while !has_news(&window, "Bows breaks") {
        assert!(window.battle().outcome().is_none(), "the battle ended with no word of the rout");
        window.apply(TimeIntent::EndTurn);
        while window.app.view().is_running() && !has_news(&window, "Bows breaks") {
            window.app.playback.step(&mut window.app.workspace);
        }
    }
    assert!(has_news(&window, "Blue gives up"));

    let place = window.app.playback.news.items().next_back().unwrap().at;
    window.apply(shortcuts::intent_of(Shortcut::JumpToNews, window.app.view()).unwrap());
    let camera = window.app.field.camera;
    assert!(camera.centre_of(place).distance(camera.focus.center()) < 1.0);

    window.settle();
    assert_eq!(window.battle().state().winner(), Some("Red"));
    let verdict = window.battle().state().verdict().unwrap();
    assert!(verdict.contains("of its 12 men") && verdict.contains("shaken most by"), "{verdict}");
    let beaten = Headcount::of(window.battle(), SideId(1));
    assert_eq!((beaten.standing, beaten.withdrawn, beaten.fled + beaten.fallen), (0, 0, 12));
}

#[test]
fn the_fog_hides_news_of_an_unseen_enemy() {
    let mut window = army(&FIELD.replace("at: (6, 2)", "at: (29, 2)"));
    window.apply(FieldIntent::SetFog(true));
    announce(&mut window, "battle:announce('theirs', battle:unit('e')) battle:announce('ours', battle:unit('scout'))");
    assert_eq!(Vec::from_iter(window.app.playback.news.items().map(|item| item.text.as_str())), ["ours"]);
}

#[test]
fn a_sound_is_heard_from_its_side_and_fades_with_distance() {
    let mut window = army(&FIELD.replace("(30, 20)", "(200, 20)"));
    window.apply(FieldIntent::LookAt(Tile::new(30, 10)));
    let mut gains_at = |x| {
        window.app.playback.animation.add_cue("clash".into(), Some(Tile::new(x, 10)), 0.0);
        listen(&mut window, 60).first().map(|voice| voice.gains)
    };
    let [near_left, near_right] = gains_at(10).unwrap();
    let [far_left, far_right] = gains_at(70).unwrap();
    assert!(near_left > 2.0 * near_right && far_right > 2.0 * far_left && far_right < near_left / 2.0);
    assert_eq!(gains_at(199), None);
}

#[test]
fn a_mod_brings_its_own_sounds_and_mute_silences_all() {
    let mut window = army(FIELD);
    std::fs::create_dir(window.path("trial/sounds")).unwrap();
    for name in ["gong", "rout"] {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: 8000,
            bits_per_sample: 24,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = hound::WavWriter::create(window.path(&format!("trial/sounds/{name}.wav")), spec).unwrap();
        for _ in 0..200 {
            file.write_sample(1 << 22).unwrap();
        }
        file.finalize().unwrap();
    }
    window.mods.write("trial/init.lua", &format!("{TRIAL} "));
    while !window.app.workspace.mods.in_force.library.mods["trial"].sounds.contains_key("rout") {
        window.app.between_frames(Duration::from_secs(10));
    }

    for name in ["gong", "rout"] {
        announce(&mut window, &format!("battle:announce('Hark', battle:unit('e'), {{ sound = '{name}' }})"));
        assert_eq!(listen(&mut window, 3)[0].recording.samples, [0.5; 100]);
    }
    window.key(Key::M, Modifiers::COMMAND);
    announce(&mut window, "battle:announce('Hark', battle:unit('e'), { sound = 'gong' })");
    assert!(listen(&mut window, 3).is_empty());

    let misspelt = Action::Console("battle:announce('Hark', battle:unit('e'), { sound = 'gnog' })".to_owned());
    assert!(window.app.workspace.act(misspelt, false).unwrap_err().contains("unknown sound `gnog`"));
}
