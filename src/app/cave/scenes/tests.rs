//! What the camera does, and what it may show.

use super::*;
use crate::cave::Map;

fn solid() -> Layout {
    Layout::of(&Map::default())
}

/// The cue of every frame, at 60 a second.
fn film(act: Act, calm: bool) -> Vec<Cue> {
    let layout = solid();
    let mut scene = Scene::new(act, &layout, layout.lane(0, 5).viewpoint());
    let mut cues = Vec::new();
    while !scene.is_over() {
        cues.push(scene.cue(calm));
        scene.elapsed += 1.0 / 60.0;
    }
    cues
}

#[test]
fn the_bats_carry_the_player_through_the_tunnels_without_a_jump() {
    for route in [vec![0], vec![0, 5], vec![0, 1, 2, 9, 10, 17]] {
        let layout = solid();
        let goal = layout.centre(route[route.len() - 1]);
        let eyes: Vec<Vec3> = film(Act::Carry(route), false)
            .iter()
            .map(|cue| cue.eye.unwrap().translation)
            .collect();
        assert!(eyes.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.7));
        for &eye in &eyes {
            assert!(layout.locate(eye).aside.abs() < 1.5);
            assert!((1.0..2.5).contains(&layout.locate(eye).height));
        }
        assert!(layout.raised(eyes[eyes.len() - 1], 0.0).distance(goal) < VIEWPOINT + 0.1);
    }
}

#[test]
fn riding_an_arrow_that_misses_shows_no_hazard() {
    for cue in film(
        Act::Flight {
            route: vec![0, 1, 0, 4, 3],
            kills: false,
        },
        false,
    ) {
        assert!(cue.eye.unwrap().is_finite() && cue.arrow.is_some());
        assert!(cue.wumpus.is_none() && cue.bats_scattered.is_none() && cue.pit.is_none());
    }
}

#[test]
fn the_wumpus_leaves_only_in_full_darkness() {
    let cues = film(
        Act::Meeting {
            room: 0,
            eats: false,
        },
        false,
    );
    let gone = cues.iter().position(|cue| cue.wumpus.is_none()).unwrap();
    assert_eq!((cues[gone - 1].darkness, cues[gone].darkness), (1.0, 1.0));
}

#[test]
fn with_reduced_motion_the_camera_only_cuts() {
    let route = || vec![0, 1, 2];
    let flight = Act::Flight {
        route: route(),
        kills: true,
    };
    for act in [
        Act::Meeting {
            room: 0,
            eats: true,
        },
        Act::Carry(route()),
        flight,
        Act::Fall {
            room: 0,
            saved_to: None,
        },
        Act::Treasure(0),
        Act::Lead([0, 1], true),
        Act::Collapse,
    ] {
        let cues = film(act, true);
        assert!(
            cues.windows(2)
                .filter(|pair| pair[0].eye != pair[1].eye)
                .count()
                <= 2
        );
    }
}
