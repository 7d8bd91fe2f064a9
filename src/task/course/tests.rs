use std::io::Cursor;

use super::built_in::OVAL;
use super::*;
use crate::robot::RobotSpec;
use crate::task::decode_picture;
use crate::text::{decode_text, fuzz};

const TAPED: &str = "width_mm = 300
height_mm = 201
lines = [[[20, 20], [280, 20], [100, 200]]]
curves = [[[20, 180], [40, 150], [20, 120]]]
walls = [
    [[60, 0], [60, 80]],
]
fence = true
roam_seconds = 20
";

fn without_picture(text: &str) -> Result<Course, InputError> {
    Course::parse(text, |_| unreachable!())
}

#[test]
fn the_oval_runs_through_its_waypoints() {
    let mat = Course::oval(19.0).mat;
    assert!(mat.goals.iter().all(|&[x, y]| mat.whiteness(x, y) == 0.0));
    assert!((mat.whiteness(1000.0, 209.5) - 0.5).abs() < 0.05);
    assert_eq!(
        [mat.whiteness(1000.0, 700.0), mat.whiteness(-50.0, 0.0)],
        [1.0; 2]
    );
}

#[test]
fn a_pictures_top_is_north_and_what_is_clear_is_white() {
    let top_black =
        image::GrayAlphaImage::from_fn(20, 14, |_, row| [0, if row < 4 { 255 } else { 0 }].into());
    let mut png = Cursor::new(Vec::new());
    top_black
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let course = Course::parse(OVAL, |_| decode_picture(png.get_ref())).unwrap();
    assert_eq!(
        [
            course.mat.whiteness(500.0, 1300.0),
            course.mat.whiteness(500.0, 100.0)
        ],
        [0.0, 1.0]
    );
}

#[test]
fn tape_is_19_mm_wide_at_any_slant_and_the_robot_starts_along_it() {
    let course = without_picture(TAPED).unwrap();
    assert_eq!(course.mat.size_mm(), [300.0, 201.0]);
    let slant = 9.5 / 2.0_f64.sqrt();
    for ([x, y], white) in [
        ([150.0, 20.0], 0.0),
        ([150.0, 29.5], 0.5),
        ([150.0, 36.0], 1.0),
        ([200.0, 100.0], 0.0),
        ([200.0 + slant, 100.0 + slant], 0.5),
        ([200.0 - slant, 100.0 - slant], 0.5),
        ([40.0, 150.0], 0.0),
    ] {
        assert!((course.mat.whiteness(x, y) - white).abs() < 0.07, "{x} {y}");
    }
    let Pose { x, y, h } = course.file.start;
    assert_eq!([x, y, h], [20.0, 20.0, 0.0]);
}

#[test]
fn a_fence_stands_at_the_floors_edge_and_a_wall_astride_its_line() {
    let (course, [x, y]) = (without_picture(TAPED).unwrap(), [100.0, 50.0]);
    let seen = |h| {
        course
            .mat
            .walls
            .ray(Pose { x, y, h }, 4000.0)
            .unwrap()
            .mm
            .round()
    };
    assert_eq!(
        [0.0, 90.0, 180.0, 270.0].map(seen),
        [200.0, 151.0, 38.0, 50.0]
    );
}

#[test]
fn what_is_written_reads_back() {
    let rooms = (0..20).map(CourseFile::room);
    for file in rooms.chain(CourseFile::parse(TAPED)) {
        assert_eq!(CourseFile::parse(&file.to_toml()).unwrap(), file);
    }
}

#[test]
fn each_room_has_boxes_and_a_clear_start() {
    let largest = RobotSpec::parse("[body]\nlength_mm = 1000\nwidth_mm = 1000").unwrap();
    for Course { file, mat, .. } in (0..50).map(Course::room) {
        assert!(!file.walls.is_empty());
        assert_eq!(mat.walls.closest(largest.hull(), file.start, 10.0), None);
    }
}

#[test]
fn mistakes_name_the_line_and_the_cure() {
    let long = format!("lines = [[{}", "[0, 0], [300, 200], ".repeat(1500));
    let many = format!("[{}[60, 0]", "[1, 1], ".repeat(2000));
    for (right, wrong, line, cure) in [
        ("[60, 80]", "[60, 800]", 6, "within 300 by 201 mm"),
        (
            "[[60, 0], [60, 80]]",
            "[60, 0], [60, 80]",
            6,
            "its own list",
        ),
        ("[[60, 0]", &many, 5, "the limit is 2000"),
        ("lines = [[", &long, 3, "m of tape"),
        ("fence = true", "fence = 1", 8, "\"true\" or"),
        ("fence", "fenced", 8, "no key `fenced`"),
        ("fence = true", "waypoints = [[1, 1]]", 9, "remove one"),
        ("fence", "stop_at_goal", 9, "remove stop_at_goal"),
        ("seconds = 20", "seconds = 0", 9, "from 1 to 3600"),
    ] {
        let error = without_picture(&TAPED.replacen(right, wrong, 1)).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.message.contains(cure), "{error}");
    }
    let aimless = without_picture("width_mm = 500").unwrap_err();
    assert!(aimless.message.contains("add `waypoints"), "{aimless}");
}

#[test]
fn fuzz_courses() {
    fuzz::run(
        &[OVAL.as_bytes(), TAPED.as_bytes()],
        |bytes| match Course::parse(&decode_text(bytes), |_| Ok(GrayImage::new(10, 7))) {
            Ok(Course { mat, file, .. }) => {
                assert!(mat.goals.iter().all(|&[x, y]| mat.contains(x, y)));
                assert!(mat.contains(file.start.x, file.start.y));
            }
            Err(error) => assert!(error.line.is_some()),
        },
    );
}
