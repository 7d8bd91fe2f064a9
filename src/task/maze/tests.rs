use super::*;
use crate::arena::Direction::{East, North, West};
use crate::text::{decode_text, fuzz};

const SMALL: &str = "\
o---o---o---o
| G         |
o---o---o   o
|           |
o   o---o---o
| S |       |
o---o---o---o
";

#[test]
fn north_is_up_and_a_route_goes_round_the_walls() {
    let maze = MazeFile::parse(SMALL).unwrap();
    assert_eq!((maze.size(), maze.start), ([3, 3], [0, 0]));
    assert!(maze.has_wall([0, 0], East) && !maze.has_wall([0, 0], North));
    let route = [[0, 0], [0, 1], [1, 1], [2, 1], [2, 2], [1, 2], [0, 2]];
    assert_eq!(maze.route().unwrap(), route);
    assert_eq!(maze.to_text(), SMALL);
}

#[test]
fn with_no_letters_it_runs_from_the_south_west_to_the_centre() {
    let maze = MazeFile::parse(&SMALL.replace(['S', 'G'], " ")).unwrap();
    assert_eq!((maze.start, maze.goals), ([0, 0], vec![[1, 1]]));
    let centre = [[7, 7], [8, 7], [7, 8], [8, 8]];
    assert_eq!(MazeFile::blank(16, 16).goals, centre);
}

#[test]
fn a_maze_reads_alike_however_it_was_typed() {
    for text in [
        SMALL.replace('o', "+"),
        SMALL.to_lowercase(),
        SMALL.replace('\n', "  \n\n"),
        format!(
            "Our maze\n\n  {}\nBuilt in May",
            SMALL.replace('\n', "\n  ")
        ),
    ] {
        assert_eq!(MazeFile::parse(&text), MazeFile::parse(SMALL), "{text}");
    }
}

#[test]
fn mistakes_name_the_line_and_the_cure() {
    for (right, wrong, line, cure) in [
        ("|           |", "|          |", 4, "12 characters long"),
        ("|           |", "|            |", 4, "make them the same"),
        ("|           |\n", "", 4, "add the row"),
        ("o   o---o---o", "o   o- -o---o", 5, "column 6 has `- -`"),
        ("o   o---o---o", "o   o-------o", 5, "`o` for every post"),
        ("| G  ", "| G S", 2, "write `|`"),
        ("| G    ", "| G   S", 6, "second start"),
        ("| G ", "| X ", 2, "`S`, `G` or only spaces"),
        ("| S ", "|GS ", 6, "apart from the start"),
        ("|\no---o---o---o\n", "|\n", 6, "close it"),
        ("o---o---o---o\n| G", "o--o--o--o\n| G", 1, "put 3 between"),
    ] {
        let error = MazeFile::parse(&SMALL.replacen(right, wrong, 1)).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.message.contains(cure), "{error}");
    }
    let wide = MazeFile::blank(MazeFile::MAX_SIDE + 1, 2).to_text();
    assert!((MazeFile::parse(&wide).unwrap_err().message).contains("limit is 64"));
}

#[test]
fn walls_stand_where_the_contest_has_them() {
    let seen = |square_mm: f64, h: f64| {
        let maze = Maze::new(MazeFile::parse(SMALL).unwrap(), square_mm);
        let [x, y] = centre([0, 0], square_mm);
        let hit = maze.mat.walls.ray(Pose { x, y, h }, 4000.0);
        hit.unwrap().mm.round()
    };
    assert_eq!(
        [0.0, 90.0, 180.0].map(|h| seen(180.0, h)),
        [84.0, 264.0, 84.0]
    );
    assert_eq!([seen(90.0, 0.0), seen(300.0, 0.0)], [42.0, 144.0]);
    // Its rim, and every post but the one amid the goal.
    let open = Maze::new(MazeFile::blank(4, 4), 180.0);
    assert_eq!(open.mat.walls.iter().count(), 4 + 8);
}

#[test]
fn each_seed_draws_a_maze_that_a_contest_would_allow() {
    let mut texts = std::collections::BTreeSet::new();
    for seed in 0..40 {
        let maze = MazeFile::drawn(seed);
        assert!(maze.moves_to_goal().iter().all(Option::is_some));
        assert!(maze.has_wall([0, 0], East) && maze.has_wall([0, 0], West));
        let bare = maze.cells().filter(|&post| maze.is_bare(post));
        assert_eq!(Vec::from_iter(bare), [[8, 8]]);
        assert_eq!(MazeFile::parse(&maze.to_text()).unwrap(), maze);
        texts.insert(maze.to_text());
    }
    assert_eq!(texts.len(), 40);
}

#[test]
fn fuzz_mazes() {
    fuzz::run(&[SMALL.as_bytes()], |bytes| {
        match MazeFile::parse(&decode_text(bytes)) {
            Ok(file) => {
                assert!(file.route().is_none_or(|route| route.len() > 1));
                assert!(!Maze::new(file, SQUARE_MM).mat.walls.is_empty());
            }
            Err(error) => assert!(error.line.is_some()),
        }
    });
}
