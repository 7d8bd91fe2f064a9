//! What the camera does, and what it may show.

use super::*;
use crate::app::cave::layout::RADIUS;

/// The cue of every frame, at 60 a second.
fn film(act: Act, calm: bool) -> Vec<Cue> {
    let mut scene = Scene::new(act, Lane::new(1, 6).viewpoint());
    let mut cues = Vec::new();
    while !scene.is_over() {
        cues.push(scene.cue(calm));
        scene.elapsed += 1.0 / 60.0;
    }
    cues
}

#[test]
fn the_bats_carry_the_player_through_the_tunnels_without_a_jump() {
    for route in [vec![1], vec![1, 6], vec![1, 2, 3, 10, 11, 18]] {
        let goal = layout::centre(route[route.len() - 1]);
        let eyes: Vec<Vec3> = film(Act::Carry(route), false)
            .iter()
            .map(|cue| cue.eye.unwrap().translation)
            .collect();
        assert!(eyes.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.6));
        for &eye in &eyes {
            assert!(Lane::nearest(eye).place_of(eye).1.abs() < 1.5);
            assert!((1.0..2.5).contains(&(eye.length() - RADIUS)));
        }
        assert!(layout::ground_distance(eyes[eyes.len() - 1], goal) < VIEWPOINT + 0.1);
    }
}

#[test]
fn riding_an_arrow_that_misses_shows_no_hazard() {
    for cue in film(
        Act::Flight {
            route: vec![1, 2, 1, 5, 4],
            kills: false,
        },
        false,
    ) {
        assert!(cue.eye.unwrap().is_finite() && cue.arrow.is_some());
        assert!(cue.wumpus.is_none() && cue.bats.is_none() && cue.pit.is_none());
    }
}

#[test]
fn the_wumpus_leaves_only_in_full_darkness() {
    let cues = film(
        Act::Meeting {
            room: 1,
            eats: false,
        },
        false,
    );
    let gone = cues.iter().position(|cue| cue.wumpus.is_none()).unwrap();
    assert_eq!((cues[gone - 1].darkness, cues[gone].darkness), (1.0, 1.0));
}

#[test]
fn with_reduced_motion_the_camera_only_cuts() {
    let route = || vec![1, 2, 3];
    let flight = Act::Flight {
        route: route(),
        kills: true,
    };
    for act in [
        Act::Meeting {
            room: 1,
            eats: true,
        },
        Act::Carry(route()),
        flight,
        Act::Fall(1),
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
