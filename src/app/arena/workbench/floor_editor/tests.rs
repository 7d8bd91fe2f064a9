use std::io::Cursor;

use bevy_egui::egui::{Color32, Pos2, vec2};

use super::*;
use crate::app::arena::workbench::editing::Rig;
use crate::arena::{Board, Direction, Rules, Size};
use crate::robot::{Grid, RobotSpec};
use crate::task::{CourseFile, Floor};

fn oval() -> Rig<FloorEditor> {
    Rig::new(FloorEditor::default(), vec2(900.0, 480.0), |editor, ui| {
        let site = Site {
            board: Board::empty(Size::STANDARD),
            rules: Rules::default(),
            grid: Grid::default(),
            hull: RobotSpec::default().hull(),
        };
        editor.show(ui, site, 1)
    })
}

/// By shares of the floor's width and height, from its south-west.
fn on(rig: &Rig<FloorEditor>, floor: Color32, [x, y]: [f32; 2]) -> Pos2 {
    rig.patch(floor).lerp_inside([x, 1.0 - y])
}

fn text(rig: &Rig<FloorEditor>) -> &str {
    match rig.editor.source() {
        FloorSource::File { text, .. } => text,
        FloorSource::Named(name) => name,
    }
}

#[test]
fn a_track_is_clicked_out_and_runs_once_it_is_whole() {
    let mut rig = oval();
    rig.click("New");
    rig.click("Track");
    rig.click("Straight");
    for corner in [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8], [0.2, 0.2]] {
        assert!(rig.asked.is_empty() && rig.shows("It needs a goal") && !rig.shows("lacks"));
        rig.drag(&[on(&rig, plan::PAPER, corner)]);
    }
    let course = CourseFile::parse(text(&rig)).unwrap();
    let corners = [
        [400.0, 300.0],
        [1600.0, 300.0],
        [1600.0, 1200.0],
        [400.0, 1200.0],
        [400.0, 300.0],
    ];
    assert_eq!(course.lines, [corners]);
    assert_eq!(rig.asked, [Asked::Changed]);

    rig.click("Wall");
    rig.drag(&[[0.5, 0.4], [0.5, 0.5], [0.5, 0.6]].map(|place| on(&rig, plan::PAPER, place)));
    assert_eq!(
        CourseFile::parse(text(&rig)).unwrap().walls,
        [[[1000.0, 600.0], [1000.0, 900.0]]]
    );
    rig.click("Undo");
    assert_eq!(CourseFile::parse(text(&rig)).unwrap(), course);
}

#[test]
fn a_click_on_a_drawn_maze_keeps_a_copy_with_that_wall_changed() {
    let mut rig = oval();
    rig.click("Floor: oval");
    rig.click("maze");
    rig.drag(&[on(&rig, plan::MAZE_FLOOR, [3.0 / 16.0, 5.5 / 16.0])]);
    let mut expected = MazeFile::drawn(1);
    expected.set_wall(
        [2, 5],
        Direction::East,
        !expected.has_wall([2, 5], Direction::East),
    );
    assert_eq!(text(&rig), expected.to_text());
    assert_eq!(rig.editor.source().extension(), "txt");
    rig.click("Undo");
    assert_eq!(text(&rig), "maze");
}

#[test]
fn a_picture_becomes_a_course_with_one_waypoint_and_anything_else_is_refused() {
    let mut rig = oval();
    rig.editor.take_picture("notes.png", b"no picture".to_vec());
    rig.send([]);
    assert!(rig.shows("notes.png: cannot be read") && text(&rig) == "oval");

    let mut png = Cursor::new(Vec::new());
    (GrayImage::new(40, 20).write_to(&mut png, image::ImageFormat::Png)).unwrap();
    let middle = on(&rig, plan::PAPER, [0.5, 0.5]);
    rig.editor.take_picture("lab.png", png.into_inner());
    rig.send([]);
    rig.drag(&[middle]);
    let task = rig.editor.source().task(Grid::default()).unwrap();
    assert!(
        matches!(task.floor(), Floor::Mat(mat) if mat.goals == [[1000.0, 500.0]] && mat.background == 0.0)
    );
    assert_eq!(rig.asked, [Asked::Changed]);
}

#[test]
fn a_photo_loses_its_shadow_until_that_is_undone() {
    let shade = |x: u32, y| image::Luma([(200 - x) as u8 / if y / 4 == 8 { 4 } else { 1 }]);
    let mut jpeg = Cursor::new(Vec::new());
    (GrayImage::from_fn(100, 64, shade).write_to(&mut jpeg, image::ImageFormat::Jpeg)).unwrap();
    let mut rig = oval();
    rig.editor.take_picture("IMG_1.JPG", jpeg.into_inner());
    rig.send([]);
    let in_shadow = |rig: &Rig<FloorEditor>| rig.editor.backdrop.as_ref().unwrap().2[(95, 5)].0[0];
    assert!(text(&rig).contains("IMG_1-even.png") && in_shadow(&rig) == 255);
    rig.click("Undo");
    assert!(text(&rig).contains("IMG_1.JPG") && in_shadow(&rig) < 128);
}
