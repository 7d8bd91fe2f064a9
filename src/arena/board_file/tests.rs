//! Board files as courses and spreadsheets write them, and as they go wrong.

use super::BoardNote;
use crate::arena::{Board, Direction, Rules, Size, Square};
use crate::text::{decode_text, fuzz};

const ROWS: &str = "...P\nWGP.\n....\n..P.\n";
const UCI: &str = "4\t4\n0\t2\n1\t2\n3\n2\t0\n2\t2\n3\t3\n";
const HOLDER: &str = "size 4\nwumpus 1 3\ngold 2 3\npit 3 1\npit 3 3\npit 4 4\n";
const RULED: &str = "+---+---+---+---+\n|   |   |   | P |\n-----------------\n| W | G | P |   |\n\
                     |   |   |   |   |\n=================\n|   |   | P |   |\n+---+---+---+---+";

#[test]
fn every_spelling_gives_the_same_board() {
    let expected = Board {
        size: Size::STANDARD,
        pits: [[2, 0], [2, 2], [3, 3]]
            .map(Square::from)
            .into_iter()
            .collect(),
        wumpus: Some(Square::new(0, 2)),
        gold: Some(Square::new(1, 2)),
    };
    for text in [
        ROWS,
        UCI,
        HOLDER,
        "# a comment\n\neeeh  # top\nwghe\n\n  eeee\neehe",
        ". . . P\nW  G P .\n.\t.\t\t.\t.\n. . p .",
        ",,,P\nW,G,P,\n,,,\n,,P,",
        "sep=;\n;;;\ne;e;e;h\nw;g;h;e\ne;e;e;e\ne;e;h;e\n;;;\n;;;",
        "```\n.,.,.,P\nW,G,P,.\n,,,\n.,.,P,.\n```",
        "e, e, e, h,\nw, g, h, e,\ne, e, e, e,\ne, e, h, e,",
        "\"\";\"\";\"\";\"P\"\nW;G;P;\n;;;\n;;P;",
        "\t\t\tP\nW\tG\tP\t\n\t\t\t\n\t\tP\t\n",
        "4,4\n0,2\n1,2\n3,\n,\n2,0\n2,2\n3,3",
        "PIT 4 4\nGold 2,3\nSize 4 4\nwumpus 1 3\npit 3 1\npit 3 3 # the middle",
        "4\n-.-.-.P\nW.G.P.-\n-.-.-.-\nA.-.P.-",
        "4x4\n---P\nWGP-\n----\nA-P-",
        "4 4\n0 0 0 P\nW G P 0\n0 0 0 0\nR 0 P 0",
        "_ _ _ P\nW G P _\n_ _ _ _\n_ _ P _",
        "-------\n. . . P\nW G P .\n. . . .\n. . P .\n-------",
        RULED,
        "| | | |P|\n|-|-|-|-:|\n|W|G|P| |\n|-|-|-|-|\n|A| |P| |",
        "┌─┬─┬─┬─┐\n│ │ │ │P│\n│W│G│P│ │\n├─┼─┼─┼─┤\n│ │ │ │ │\n│ │ │P│ │\n└─┴─┴─┴─┘",
        "4 . . . P\n3 W G P .\n2 . . . .\n1 . . P .\n  1 2 3 4",
        "   0 1 2 3\n0 |A| |P| |\n1 | | | | |\n2 |W|G|P| |\n3 | | | |P|",
        ",1,2,3,4\n4,,,,P\n3,W,G,P,\n2,,,,\n1,,,P,",
    ] {
        assert_eq!(Board::parse(text, Rules::CRABBOT), Ok(expected), "{text}");
    }
    for name in ["textbook", "...P/WGP./..../..P."] {
        assert_eq!(Board::named(name, Rules::CRABBOT), Ok(expected));
    }
}

#[test]
fn boards_of_every_size_survive_saving() {
    for seed in 0..490 {
        let size = Size {
            columns: 2 + seed % 7,
            rows: 2 + seed / 7 % 7,
        };
        for rules in [Rules::CRABBOT, Rules::AIMA] {
            let board = Board::random(size, rules, seed as u64);
            assert_eq!(Board::parse(&board.to_file_text(), rules), Ok(board));
            assert_eq!(Board::named(&board.rows().join("/"), rules), Ok(board));
        }
    }
}

#[test]
fn a_board_may_have_no_wumpus() {
    for text in [".G\n..", "2 2\n-1 -1\n1 1\n0", "size 2\ngold 2 2"] {
        let board = Board::parse(text, Rules::CRABBOT).unwrap();
        assert_eq!((board.wumpus, board.gold), (None, Some(Square::new(1, 1))));
    }
}

#[test]
fn mistakes_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("", 1, "no board"),
        ("...P\nWGX.\n....", 2, "`X` is not a square"),
        ("...\nWGP.\n....", 1, "3 squares wide and the others are 4"),
        ("W.\nGW\n..", 2, "second wumpus"),
        ("G.\nP.", 2, "home"),
        ("W.\n..\n# end", 2, "without any gold"),
        (".G", 1, "from 2x2 to 8x8"),
        ("........G\n.........", 2, "9x2"),
        ("..G .\n. .", 1, "not one square"),
        ("WG .\n. .", 1, "--rules aima"),
        ("4 4\n0 2\n1 2\n1\n1 2", 5, "--rules aima"),
        ("4 4\n0 2\n1 4\n0", 3, "counts squares from 0"),
        ("4 4\n0 2\n1 2\n2\n3 3", 4, "2 pits, but 1 follow"),
        ("4 4\n0 2", 2, "ends before the gold"),
        ("A.\n.G", 1, "starts at the bottom left"),
        ("3\n..\n.G", 1, "says 3x3, but the rows are 2x2"),
        ("size 4\ngold 0 3", 2, "counts squares from 1"),
        ("size 4\ngold two 3", 2, "found `two 3`"),
        ("size 4\nbats 2 3", 2, "`bats` is not known"),
        ("size 2000000000\ngold 2 3", 1, "from 2x2 to 8x8"),
    ] {
        let error = Board::parse(text, Rules::CRABBOT).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_pit_off_an_irvine_board_is_dropped_with_a_note() {
    let read =
        |pits| Board::parse_with_notes(&format!("3\t5\r\n0\t2\r\n1\t2\r\n{pits}"), Rules::AIMA);
    let (board, notes) = read("3\r\n4\t1\r\n2\t4\r\n3\t0").unwrap();
    assert_eq!(read("1\r\n2\t4"), Ok((board, Vec::new())));
    assert_eq!(
        notes,
        [BoardNote::DroppedPits {
            count: 2,
            size: board.size
        }]
    );
}

#[test]
fn a_blank_edge_is_noted_unless_it_is_clearly_meant() {
    for (text, edge) in [
        (",G\nW,\n,\n", Some(Direction::South)),
        ("W,G,\n,P,", Some(Direction::East)),
        (",,,P\nW,G,P,\n,,,\n,,P,", None),
        ("WG\n..", None),
        ("|W|G|\n| | |", None),
    ] {
        let (Board { size, .. }, notes) = Board::parse_with_notes(text, Rules::CRABBOT).unwrap();
        assert_eq!(
            notes,
            Vec::from_iter(edge.map(|edge| BoardNote::BlankEdge { edge, size }))
        );
    }
}

#[test]
fn fuzz_board_files() {
    let samples = [
        ROWS,
        UCI,
        HOLDER,
        RULED,
        "2\n2 -.G\n1 A.-\n1 2",
        ",,,P\nWG,,P,\n,,,\n,,P,",
    ]
    .map(str::as_bytes);
    fuzz::run(&samples, |bytes| {
        for rules in [Rules::CRABBOT, Rules::AIMA] {
            match Board::parse(&decode_text(bytes), rules) {
                Ok(board) => assert_eq!(Board::parse(&board.to_file_text(), rules), Ok(board)),
                Err(error) => assert!(error.line.is_some() && error.message.len() < 300),
            }
        }
    });
}

#[test]
fn other_simulators_prints_and_marks_for_home_are_read() {
    let holders = "World size = 3x2\n+---+---+---+\n|W  |   | G |\n|   |   |   |\n+---+---+---+\n\
                   |   |   |  P|\n| A>|   |   |\n+---+---+---+\n\
                   Current percept = [Stench=1,Breeze=0,Glitter=0,Bump=0,Scream=0]\n\
                   Agent has gold = 0, agent has arrow = 1\nCurrent score = 0\n";
    let plain = Board::parse("W.G\n..P", Rules::CRABBOT).unwrap();
    for text in [holders, "W . G\nS . P", "3,2\nW.G\nI.P"] {
        assert_eq!(Board::parse(text, Rules::CRABBOT).unwrap(), plain, "{text}");
    }
    assert!(Board::parse("W.G\n.SP", Rules::CRABBOT).is_err());
}
