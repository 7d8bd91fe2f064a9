use std::io::Cursor;

use proptest::prelude::*;

use super::*;
use crate::arena::Direction;
use crate::robot::{Grid, Point};
use crate::task::{AnyTask, Floor, Mat, MazeFile};
use crate::workbench::form::Answer;

const REACH_MM: f64 = 30.0;

fn survey(source: &FloorSource, aspect: Option<f64>) -> Survey {
    let mut survey = Survey::default();
    survey.read(source, aspect, Grid::default(), 1);
    survey.check(source, Grid::default(), 1);
    survey
}

fn drawn(
    source: &FloorSource,
    tool: Tool,
    draw: impl FnOnce(&mut Pen, &mut Layout),
) -> FloorSource {
    let mut survey = survey(source, Some(0.5));
    let Drawing::Course(layout) = &mut survey.drawing else {
        panic!("{source:?} is no course");
    };
    let mut pen = Pen::new(tool);
    draw(&mut pen, layout);
    pen.lift(layout);
    survey.redrawn().unwrap()
}

fn tapped(source: &FloorSource, tool: Tool, places: &[Point]) -> FloorSource {
    drawn(source, tool, |pen, layout| {
        (places.iter()).for_each(|&place| pen.tap(layout, place, REACH_MM));
    })
}

fn dragged(source: &FloorSource, tool: Tool, places: &[Point]) -> FloorSource {
    drawn(source, tool, |pen, layout| {
        pen.grab(layout, places[0], REACH_MM);
        (places.iter()).for_each(|&place| pen.drag(layout, place, REACH_MM));
        pen.release(layout, REACH_MM);
    })
}

fn task(source: &FloorSource) -> AnyTask {
    (source.task(Grid::default())).unwrap_or_else(|error| panic!("{error}: {source:?}"))
}

fn mat(task: &AnyTask) -> &Mat {
    match task.floor() {
        Floor::Mat(mat) => mat,
        Floor::Squares(_) => panic!("a board"),
    }
}

fn text(source: &FloorSource) -> String {
    survey(source, None).text.unwrap()
}

#[test]
fn a_loop_of_taps_is_a_course_with_its_start_and_its_waypoints_on_the_tape() {
    let corners = [
        [400.0, 300.0],
        [1600.0, 300.0],
        [1600.0, 1200.0],
        [400.0, 1200.0],
        [410.0, 290.0],
    ];
    for material in [Material::Curve, Material::Straight] {
        let source = tapped(&FloorSource::blank_track(), Tool::Lay(material), &corners);
        let (task, Drawing::Course(layout)) = (task(&source), survey(&source, None).drawing) else {
            panic!("{source:?}");
        };
        let (mat, start) = (mat(&task), layout.start);
        let places = corners[..4].iter().chain(&mat.goals).copied();
        let mut places = places.chain([
            start.offset(0.0, 0.0).into(),
            start.offset(60.0, 0.0).into(),
        ]);
        assert!(places.all(|[x, y]| mat.whiteness(x, y) < 0.1), "{source:?}");
        assert_eq!(mat.goals.last(), Some(&[start.x, start.y]));
        assert_eq!(mat.whiteness(1000.0, 750.0), 1.0);
    }
}

#[test]
fn a_circle_drawn_freehand_is_a_closed_curve_of_few_points() {
    let round = |degrees: i32| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        [1000.0 + 500.0 * cos, 750.0 + 500.0 * sin]
    };
    let hand = Vec::from_iter((0..357).map(round));
    let source = dragged(
        &FloorSource::blank_track(),
        Tool::Lay(Material::Curve),
        &hand,
    );
    let Drawing::Course(layout) = survey(&source, None).drawing else {
        panic!("{source:?}");
    };
    assert!(layout.strokes[0].is_closed() && layout.strokes[0].points.len() < 30);
    let task = task(&source);
    assert!(hand.iter().all(|&[x, y]| mat(&task).whiteness(x, y) < 0.5));
}

#[test]
fn a_change_keeps_the_rest_of_an_opened_course() {
    let before = "# The lab.\nwidth_mm = 2000   # taped\nheight_mm = 1500\nstart = {x=300,y=300}\n\
                  waypoints = [[1500, 300]]   # the door\nlines = [ [[300, 300], [1500, 300]] ]\n";
    let moved = dragged(
        &FloorSource::written(before.to_owned()),
        Tool::Waypoint,
        &[[1495.0, 310.0], [1203.0, 298.0]],
    );
    assert_eq!(
        text(&moved),
        before.replace("[[1500, 300]] ", "[[1200, 300]] ")
    );

    let walled = dragged(
        &moved,
        Tool::Lay(Material::Wall),
        &[[890.0, 610.0], [910.0, 1190.0]],
    );
    assert_eq!(
        text(&walled),
        text(&moved) + "walls = [\n    [[900, 600], [900, 1200]],\n]\n"
    );
    assert_eq!(
        task(&walled).floor().walls().distance([900.0, 900.0], 50.0),
        Some(0.0)
    );
    assert_eq!(tapped(&walled, Tool::Erase, &[[905.0, 900.0]]), moved);
}

#[test]
fn the_oval_that_is_edited_is_the_oval_that_is_built_in() {
    let built_in = task(&FloorSource::default());
    let Drawing::Course(layout) = survey(&FloorSource::default(), None).drawing else {
        panic!("the oval is a course");
    };
    let mat = mat(&built_in);
    assert!(
        layout.strokes[0]
            .path()
            .iter()
            .all(|&[x, y]| mat.whiteness(x, y) < 0.5)
    );
    assert_eq!(
        (layout.size_mm, &layout.waypoints),
        (mat.size_mm(), &mat.goals)
    );
}

#[test]
fn what_is_on_a_picture_stays_in_its_place_when_its_size_is_given() {
    let mut png = Cursor::new(Vec::new());
    (image::GrayImage::new(40, 20).write_to(&mut png, image::ImageFormat::Png)).unwrap();
    let (name, bytes) = ("my \"track\".png".to_owned(), png.into_inner().into());
    let source = FloorSource::default().with_picture(Picture { name, bytes });
    let source = tapped(&source, Tool::Waypoint, &[[1800.0, 900.0]]);
    let source = survey(&source, Some(0.5)).answered("width_mm", &Answer::Number(1000.0));
    let stored = serde_json::to_string(&source).unwrap();
    let task = task(&serde_json::from_str(&stored).unwrap());
    assert_eq!(
        (mat(&task).size_mm(), &mat(&task).goals[..]),
        ([1000.0, 500.0], &[[900.0, 450.0]][..])
    );
}

#[test]
fn each_new_floor_but_an_empty_track_can_be_run_at_once() {
    let named = ["maze", "room"].map(|name| FloorSource::Named(name.to_owned()));
    for source in [FloorSource::blank_room(), FloorSource::blank_maze()]
        .iter()
        .chain(&named)
    {
        let mut survey = survey(source, None);
        let copy = survey.redrawn().unwrap();
        assert!(
            task(&copy).floor() == survey.task.unwrap().floor(),
            "{source:?}"
        );
    }
}

#[test]
fn a_tap_toggles_the_nearest_edge_and_a_drag_lays_a_row_of_them() {
    let (mut maze, mut pen) = (MazeFile::blank(3, 2), MazePen::default());
    for place in [[0.9, 0.5], [2.1, 1.4], [1.9, 1.6], [0.05, 0.5], [7.0, 0.5]] {
        pen.tap(&mut maze, place);
    }
    pen.drag(&mut maze, [[1.1, 1.1], [3.4, 0.95]]);
    pen.tool = MazeTool::Goal;
    let old_goals = maze.goals.clone();
    pen.tap(&mut maze, [2.5, 1.5]);
    for [column, row] in old_goals {
        pen.tap(&mut maze, [column as f64 + 0.5, row as f64 + 0.5]);
    }
    let expected = "o---o---o---o\n|         G |\no   o---o---o\n| S |       |\no---o---o---o\n";
    assert_eq!(maze.to_text(), expected);

    let grown = resized(&maze, [4, 4]);
    assert!(grown.has_wall([0, 0], Direction::East) && !grown.has_wall([2, 0], Direction::East));
    assert_eq!(resized(&grown, [3, 2]), maze);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    /// The places are few, so that gestures meet what others have drawn.
    #[test]
    fn whatever_is_scribbled_is_read_back_from_its_file(
        gestures in prop::collection::vec((0..6_usize, prop::collection::vec(([0..5_u8, 0..5_u8], any::<bool>()), 1..7)), 1..6)
    ) {
        use Material::{Curve, Straight, Wall};
        let tools = [Tool::Lay(Curve), Tool::Lay(Straight), Tool::Lay(Wall), Tool::Waypoint, Tool::Start, Tool::Erase];
        let mut layout = Layout { size_mm: [600.0; 2], ..Layout::default() };
        for (tool, moves) in gestures {
            let mut pen = Pen::new(tools[tool]);
            for (place, is_a_drag) in moves {
                let [x, y] = place.map(|step| 200.0 * f64::from(step) - 100.0);
                if is_a_drag {
                    pen.grab(&mut layout, [x, y], REACH_MM);
                    pen.drag(&mut layout, [y, x], REACH_MM);
                    pen.release(&mut layout, REACH_MM);
                } else {
                    pen.tap(&mut layout, [x, y], REACH_MM);
                }
            }
            pen.lift(&mut layout);
        }
        let mut course = Default::default();
        layout.write(&mut course);
        layout.strokes.sort_by_key(|stroke| stroke.material as u8);
        let saved = crate::text::document::Document::parse(&course.to_string()).unwrap();
        prop_assert_eq!(Layout::read(&saved, layout.size_mm), layout);
    }
}

#[test]
fn a_maze_keeps_its_title_remarks_indent_and_posts_whatever_is_drawn() {
    let text = "Club night, by Ana

  +---+---+
  | G |   |
# Loose wall:
  +   +---+
  | S     |
  +---+---+

Best time 4.2 s
# The end
";
    let changed = |change: fn(&mut MazeFile)| {
        let mut survey = survey(&FloorSource::written(text.to_owned()), None);
        let Drawing::Maze(maze) = &mut survey.drawing else {
            panic!("it is a maze");
        };
        change(maze);
        let drawing = maze.to_text();
        survey.redrawn();
        let written = survey.text.unwrap();
        assert_eq!(MazeFile::parse(&written).unwrap().to_text(), drawing);
        written
    };
    assert_eq!(changed(|_| {}), text);
    let walled = changed(|maze| maze.set_wall([0, 0], Direction::East, true));
    assert_eq!(walled, text.replace("S     |", "S |   |"));
    let remarks = |text: &str| String::from_iter(text.lines().filter(|it| !it.starts_with(' ')));
    let grown = changed(|maze| *maze = resized(maze, [3, 4]));
    let shrunk = changed(|maze| *maze = resized(maze, [2, 1]));
    assert_eq!([remarks(&grown), remarks(&shrunk)], [text; 2].map(remarks));
    assert!(grown.starts_with("Club night, by Ana\n\n  +---+---+---+\n"));
}
