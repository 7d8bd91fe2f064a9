//! Marks by each kind of hand, the walk through the proof, and a first visit.

use bevy::prelude::KeyCode::*;
use bevy_egui::egui::PointerButton;

use super::rig::Rig;
use crate::app::cave::Mode;
use crate::app::cave::intents::Intent;
use crate::cave::{Game, Grade, Mark, Room, Turn};

fn marks(rig: &Rig) -> Vec<(u16, &'static str)> {
    let marks = rig.play().session.marks().iter();
    marks.map(|(room, mark)| (room.0, mark.name())).collect()
}

#[test]
fn a_mark_takes_one_right_click_one_key_or_a_pencil_and_a_tap() {
    // Room 1 has a draught.
    let mut rig = Rig::new(Some("1,16,2,18,19,20"));
    rig.type_keys(&[Tab]);
    rig.click_with(PointerButton::Secondary, "2", 1);
    assert_eq!(marks(&rig), [(2, "pit")]);
    rig.type_keys(&[Digit6]);
    assert_eq!(marks(&rig), [(2, "bats")]);
    rig.type_keys(&[Digit6]);
    rig.click("pit", 1);
    for room in ["9", "10", "11", "10", "1"] {
        rig.click(room, 1);
    }
    assert_eq!(marks(&rig), [(9, "pit"), (11, "pit")]);
    assert!(rig.shows("2/2") && rig.play().aim.is_empty());
    rig.click("bow", 1);
    rig.click("8", 1);
    assert_eq!(rig.play().aim, [2, 8].map(Room));
}

#[test]
fn the_proof_is_walked_through_and_shows_the_first_guess() {
    let mut rig = Rig::new(Some("1,13,3,7,10,15"));
    rig.want(Intent::Mark(Room(12), Mark::ALL[1]));
    rig.type_keys(&[Tab]);
    [5, 14, 13]
        .into_iter()
        .for_each(|room| rig.want(Intent::Aim(Room(room))));
    rig.type_keys(&[Enter]);
    rig.until(|rig| rig.mode() == Mode::Ended);
    assert!(rig.shows("on room 12 was wrong"));
    let review = rig.play().session.review().unwrap().clone();
    rig.type_keys(&[KeyE]);
    for step in &review.proof.0 {
        assert!(rig.shows(&step.words));
        let finds_wumpus = step.found.iter().any(|found| found.1 == Room(13));
        assert_eq!(rig.shows("Your first guess. Turn 1"), finds_wumpus);
        rig.type_keys(&[Enter]);
    }
    assert!(rig.shows("You got it!"));
    rig.type_keys(&[KeyE, Escape]);
    assert!(rig.shows("You got it!"));
}

#[test]
fn a_walk_back_is_skipped_up_to_the_tunnel_to_a_new_room() {
    let mut rig = Rig::new(Some("1,16,17,18,19,20"));
    for room in [2, 3].map(Room) {
        rig.want(Intent::Travel(room));
        rig.until(|rig| rig.play().room == room);
    }
    rig.want(Intent::Travel(Room(5)));
    assert!(rig.shows("Skip the walk"));
    rig.type_keys(&[Space, Space]);
    assert_eq!(rig.play().hunt().turns().len(), 4);
    assert!(rig.play().room == Room(1) && !rig.shows("Skip the walk"));
    rig.until(|rig| rig.play().room == Room(5));
}

#[test]
fn a_first_visit_leads_to_the_first_lesson_whose_tunnel_is_in_view() {
    let mut rig = Rig::new(None);
    rig.type_keys(&[Enter]);
    assert!(rig.mode() == Mode::Camp && rig.shows("hunt 1 of 12"));
    rig.type_keys(&[Enter]);
    let Some(Turn::Walk(room)) = rig.play().lore.advice.turn else {
        panic!("a lesson starts with a walk");
    };
    let facing = *rig.eye().forward();
    assert!(rig.play().lane_to(room).onward().dot(facing) > 0.4);
}

#[test]
fn the_title_says_so_of_a_cave_with_no_expert_hunt() {
    let mut rig = Rig::new(None);
    rig.type_keys(&[ArrowUp, ArrowLeft]);
    assert_eq!(rig.play().grade, Grade::Expert);
    rig.type_keys(&[ArrowUp, ArrowUp, ArrowUp, ArrowLeft, ArrowLeft]);
    rig.want(Intent::Begin(Game::Fair(Grade::Expert)));
    assert!(rig.mode() == Mode::Title && rig.shows("beads: has no expert hunt"));
}
