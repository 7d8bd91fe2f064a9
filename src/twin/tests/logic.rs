//! The audit of percepts and moves.

use super::*;

/// As `visits`, with each line printed twenty times.
fn lingering(spells: &[[i32; 3]]) -> String {
    (spells.iter().map(|&spell| visits(&[spell; 20]))).collect()
}

#[test]
fn an_unsafe_move_is_given_with_the_textbooks_odds() {
    let aima = under(Rules::AIMA, Overrides::default());
    let path = [[0, 0, 0], [0, 1, 1], [0, 0, 0], [1, 0, 1], [1, 1, 0]];
    let fault = run_with(&aima, visits(&path)).first_fault.unwrap();
    assert_eq!(
        (fault.kind, fault.cause),
        (AlertKind::UnsafeMove, Blame::Logic)
    );
    assert!(fault.message.contains("pit 86%"), "{}", fault.message);
}

#[test]
fn with_the_size_hidden_no_edge_is_assumed_and_a_bump_places_one() {
    let uci = under(Rules::UCI, Overrides::default());
    let east: Vec<[i32; 3]> = (0..6).map(|x| [x, 0, 0]).collect();
    assert_eq!(kinds(&run_with(&uci, visits(&east))), []);

    // Four rows keep the pits within four columns, so the breeze at (3,0) is not from (4,0).
    let north = visits(&[[0, 0, 0], [0, 1, 0], [0, 2, 0], [0, 3, 0]]);
    let on = visits(&[
        [0, 2, 0],
        [0, 1, 0],
        [0, 0, 0],
        [1, 0, 0],
        [2, 0, 0],
        [3, 0, 1],
        [4, 0, 0],
    ]);
    let after = |bump: &str| kinds(&run_with(&uci, format!("{north}{bump}{on}")));
    assert_eq!(after(""), [AlertKind::UnsafeMove]);
    assert_eq!(after("cx:0 cy:3 h:90 percept:16\n"), []);
}

#[test]
fn a_shot_makes_its_square_safe() {
    let start = "cx:0 cy:0 percept:2\n";
    assert_eq!(
        kinds(&run(&format!("{start}cx:0 cy:1\n"))),
        [AlertKind::UnsafeMove]
    );
    for shot in [
        "shoot:n\n",
        "shoot:n\npercept:0\n",
        "shoot:n percept:0\n",
        "percept:2 shoot:n\n",
    ] {
        assert_eq!(
            kinds(&run(&format!("{start}{shot}cx:0 cy:1\n"))),
            [],
            "{shot}"
        );
    }
}

#[test]
fn a_robot_that_falls_silent_on_the_brink_is_judged() {
    let drive = |count| {
        let lines = steps(count, |n| format!("x:0 y:{} h:90 cx:0 cy:0", n * 5));
        kinds(&run(&format!("t:0 percept:1\n{lines}")))
    };
    assert_eq!(
        (drive(18), drive(29)),
        (vec![], vec![AlertKind::UnsafeMove])
    );
}

#[test]
fn a_guessed_route_raises_no_alert() {
    let path = [[0, 0, 0], [0, 1, 1], [2, 1, 0], [2, 2, 0], [0, 0, 0]];
    let summary = run(&visits(&path));
    assert_eq!(squares(&summary), path.map(|[x, y, _]| [x, y]));
    assert_eq!(kinds(&summary), []);
}

#[test]
fn a_move_is_judged_without_the_percept_at_home() {
    let summary = run("cx:0 cy:0\ncx:0 cy:1 percept:1\ncx:0 cy:2\n");
    assert_eq!(kinds(&summary), [AlertKind::UnsafeMove]);
}

#[test]
fn a_lost_percept_is_not_held_against_the_robot() {
    let text = "cx:0 cy:0 percept:0\ncx:0 cy:1 LOST\ncx:0 cy:2 percept:0\n";
    assert_eq!(kinds(&run(&text.replace("LOST", "percept:?"))), []);
    assert_eq!(
        kinds(&run(&text.replace("LOST", ""))),
        [AlertKind::UnsafeMove]
    );
}

#[test]
fn impossible_percepts_are_a_contradiction() {
    let fault = run(&visits(&[[0, 0, 0], [0, 1, 1], [0, 0, 1]]))
        .first_fault
        .unwrap();
    assert_eq!(
        (fault.kind, fault.cause),
        (AlertKind::Contradiction, Blame::WrongKey)
    );
}

#[test]
fn a_wrong_key_is_blamed_for_what_follows() {
    let summary = run_with(&with_board(), visits(&[[0, 0, 0], [1, 0, 0], [2, 0, 0]]));
    assert_eq!(kinds(&summary), [AlertKind::WrongPercept]);
    assert!(summary.headline().contains("a wrong key"));
    assert!(summary.headline().contains("the right key is 1"));
}

#[test]
fn a_percept_printed_on_every_line_is_judged_once_the_key_has_come() {
    // On each square the old key shows for a while, then the new one.
    let script = |last_key: i32| {
        let spells = [
            [0, 0, 0],
            [1, 0, 0],
            [1, 0, 1],
            [0, 0, 1],
            [0, 1, 1],
            [0, 1, last_key],
            [0, 0, last_key],
        ];
        lingering(&spells)
    };
    assert_eq!(kinds(&run_with(&with_board(), script(2))), []);
    assert_eq!(
        kinds(&run_with(&with_board(), script(3))),
        [AlertKind::WrongPercept]
    );
}

#[test]
fn a_key_that_may_not_have_been_asked_for_is_blamed_only_if_harm_follows() {
    // The key at (1,0) should be 1, but the robot still shows the 0 from home.
    let then = |last: [i32; 3]| {
        let spells = [
            [0, 0, 0],
            [0, 1, 0],
            [0, 1, 2],
            [0, 0, 2],
            [0, 0, 0],
            [1, 0, 0],
            last,
        ];
        kinds(&run_with(&with_board(), lingering(&spells)))
    };
    assert_eq!(then([0, 0, 0]), []);
    assert_eq!(then([2, 0, 0]), [AlertKind::WrongPercept]);
}

#[test]
fn circling_is_one_loop() {
    let lap = visits(&[[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]]);
    assert_eq!(kinds(&run(&lap.repeat(3))), []);
    assert_eq!(kinds(&run(&lap.repeat(30))), [AlertKind::Loop]);
}

#[test]
fn leaving_the_board_is_unsafe() {
    let summary = run(&visits(&[[0, 0, 0], [-1, 0, 0]]));
    assert!(summary.headline().contains("off the 4×4 board"));
}

#[test]
fn a_shot_that_was_never_printed_is_no_fault() {
    // The wumpus is at (0,2). It is shot from (0,1), and the robot may or may not sense again there.
    let on_board = with_board();
    for config in [&Overrides::default(), &on_board] {
        for after_shot in [&[][..], &[[0, 1, 0]]] {
            let start = [
                [0, 0, 0],
                [0, 1, 2],
                [0, 0, 0],
                [1, 0, 1],
                [0, 0, 0],
                [0, 1, 2],
            ];
            let summary = run_with(
                config,
                visits(&[&start, after_shot, &[[0, 2, 4], [0, 1, 0]]].concat()),
            );
            assert_eq!(kinds(&summary), [], "{summary}");
            assert!(summary.to_string().contains("prints no `shoot`"));
        }
    }
}

#[test]
fn no_shot_excuses_a_pit_or_a_robot_that_prints_its_shots() {
    let gamble = visits(&[[0, 0, 2], [0, 1, 0], [0, 0, 2]]);
    assert_eq!(kinds(&run(&gamble)), []);
    for text in [
        gamble.replace("percept:2", "percept:3"),
        gamble.replace('\n', " shoot:-\n"),
        format!("{gamble}shoot:e\n"),
    ] {
        let alerts = run(&text).alerts;
        assert_eq!(
            (alerts[0].kind, alerts[0].seconds),
            (AlertKind::UnsafeMove, 1.0),
            "{text}"
        );
    }
}

#[test]
fn with_no_sign_of_a_board_there_is_no_edge_to_fall_off() {
    let roaming = steps(900, |n| format!("l:{} r:{}", 5 * n, 5 * n + n / 9));
    let free = run(&roaming);
    assert_eq!(
        free.headline(),
        "Nothing went wrong in what could be checked."
    );
    assert!(free.to_string().contains("for want of a sign of a board"));

    let straight = steps(900, |n| format!("l:{0} r:{0}", 5 * n));
    let sized = Overrides {
        size: Some(crate::telemetry::Setup::default().size),
        ..Overrides::default()
    };
    assert_eq!(kinds(&run(&straight)), []);
    assert_eq!(kinds(&run_with(&sized, &straight)), [AlertKind::UnsafeMove]);
}
