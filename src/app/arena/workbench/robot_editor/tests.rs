use bevy_egui::egui::{Event, Modifiers, vec2};

use super::picture::colour_of;
use super::*;
use crate::app::arena::workbench::editing::Rig;
use crate::app::kit::theme;
use crate::robot::parts::{RobotFile, Sensor};

fn car(size: [f32; 2]) -> Rig<RobotEditor> {
    Rig::new(RobotEditor::default(), size.into(), |editor, ui| {
        editor.show(ui, &|pin| (pin == Pin(5)).then_some(0.4))
    })
}

fn last_sensor(rig: &Rig<RobotEditor>) -> Sensor {
    let mut file = RobotFile::parse(rig.editor.text()).unwrap();
    file.parts.sensors.pop().unwrap()
}

#[test]
fn a_sonar_is_added_moved_and_turned_and_each_is_one_step_to_undo() {
    for size in [[1280.0, 720.0], [900.0, 480.0], [390.0, 760.0]] {
        let mut rig = car(size);
        let before = rig.editor.text().to_owned();
        rig.click("Add a part");
        rig.click("Sonar");
        let added = last_sensor(&rig);
        let lamp = rig.patch(colour_of(&added)).center();
        // The hull's width is drawn with its figure in the middle, under the middle line.
        assert!((rig.find("163 mm").center().x - lamp.x).abs() < 2.0);

        rig.drag(&[lamp, lamp + vec2(-15.0, 0.0), lamp + vec2(-30.0, 30.0)]);
        let moved = last_sensor(&rig);
        assert!(
            moved.left_mm > 5.0 && (added.ahead_mm - moved.ahead_mm - moved.left_mm).abs() <= 1.0
        );

        let (lamp, knob) = (
            rig.patch(colour_of(&added)).center(),
            rig.patch(theme::ACCENT).center(),
        );
        rig.drag(&[knob, lamp + vec2(20.0, -40.0), lamp + vec2(60.0, 1.0)]);
        assert_eq!(last_sensor(&rig).facing_deg, -90.0);
        assert_eq!(rig.asked, [Asked::Changed; 3]);

        (0..3).for_each(|_| rig.press(Modifiers::COMMAND, Key::Z));
        assert_eq!(rig.editor.text(), before);
    }
}

#[test]
fn a_pin_shows_its_level_and_a_clash_is_told_under_it_and_not_run() {
    let mut rig = car([1280.0, 720.0]);
    rig.click("Left wheel");
    let row = rig.find("PWM");
    assert!((rig.find("40%").center().y - row.center().y).abs() < 4.0);
    rig.drag(&[row.left_center() + vec2(140.0, 0.0)]);
    rig.click("6");
    let complaint = rig.find("pin 6 is used twice");
    assert!((row.bottom()..rig.find("Forward").top()).contains(&complaint.top()));
    assert_eq!(rig.asked, []);

    rig.click("Undo");
    assert!(!rig.shows("used twice") && rig.asked == [Asked::Changed]);
}

#[test]
fn a_figure_that_is_typed_in_is_no_longer_a_guess() {
    let mut rig = car([1280.0, 720.0]);
    rig.click("Body");
    assert!(rig.shows("3 guessed"));
    rig.drag(&[rig.find("Mass").left_center() + vec2(140.0, 0.0)]);
    rig.send([Event::Text("0,52".to_owned())]);
    rig.press(Modifiers::NONE, Key::Enter);
    let text = rig.editor.text();
    assert!(
        text.contains("\nmass_kg = 0.52\n") && !text.contains("body.mass_kg"),
        "{text}"
    );
    assert!(!rig.shows("3 guessed"));
}

#[test]
fn a_file_that_is_not_toml_opens_as_text_with_its_line() {
    let mut rig = car([900.0, 480.0]);
    rig.editor.open("[body]\ntrack_mm = 12 cm\n");
    rig.send([]);
    assert!(rig.shows("line 2: ") && rig.shows("[body]\ntrack_mm = 12 cm"));
}
