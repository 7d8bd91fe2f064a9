//! The third star, the lessons, the shop, and hunts that were begun before there was charting.

use std::collections::BTreeSet;

use super::*;
use crate::cave::hints::Clues;
use crate::cave::{Flaw, Hazard};

/// An expedition at this hunt, from 1, as a save of this version has it.
fn at_hunt(number: usize, version: u8, turns: &str) -> Arc<Memory> {
    let stars = vec![2; number - 1];
    holding(&format!(
        r#"{{"version":{version},"expedition":{{"seed":7,"stars":{stars:?},"losses":0,"gold":4,"spare_arrows":0,"ropes":0,"chalk":false,"attempt":{{"turns":[{turns}],"hinted":false}}}},"best_expedition":null,"daily":{{}}}}"#
    ))
}

/// The counting lesson, with the wumpus in 13, pits in 3 and 7, and bats in 10 and 15.
fn judged(walks: &[u16], marks: &[(u16, usize)], shot: &[u16]) -> Review {
    let mut session = open(&at_hunt(5, 3, ""), Game::Expedition);
    // A guess that a visit has settled does no harm.
    session.mark(&[Room(4)], Some(Mark::ALL[1])).unwrap();
    for &room in walks {
        session.take(&Turn::Walk(Room(room))).unwrap();
    }
    for &(room, mark) in marks {
        session.mark(&[Room(room)], Some(Mark::ALL[mark])).unwrap();
    }
    let shot = Turn::Shoot(shot.iter().copied().map(Room).collect());
    session.take(&shot).unwrap();
    session.review().unwrap().clone()
}

#[test]
fn the_third_star_needs_every_hazard_proved_and_marked_and_no_wrong_mark() {
    let all = [(13, 0), (3, 1), (7, 1), (10, 2), (15, 2)];
    let start = [6, 1, 2, 1, 5, 14, 5, 4, 12];
    let whole = [&start[..], &[11, 12, 4, 5, 1, 2, 8, 9, 8, 2, 1, 5, 14]].concat();
    let faults = |review: Review| {
        let faults = review.chart.unwrap().faults.into_iter();
        let faults: Vec<_> = faults.map(|fault| (fault.room.0, fault.flaw)).collect();
        (
            review.stars,
            faults,
            review.first_guess.map(|guess| guess.room.0),
        )
    };
    assert_eq!(faults(judged(&whole, &all, &[13])), (3, vec![], None));
    assert_eq!(
        faults(judged(&whole, &all[..4], &[13])),
        (2, vec![(15, Flaw::Missing)], None)
    );
    let with = |mark| faults(judged(&whole, &[&all[..], &[mark]].concat(), &[13]));
    assert_eq!(with((20, 3)), (3, vec![], None));
    assert_eq!(with((20, 1)), (2, vec![(20, Flaw::Wrong)], Some(20)));
    let (stars, early, guess) = faults(judged(&start, &all, &[13]));
    assert!(stars == 2 && early.contains(&(10, Flaw::Unproved)) && guess.is_some());
}

#[test]
fn the_proof_shows_the_first_guess_at_the_step_that_settles_it() {
    let review = judged(&[5, 4, 12], &[], &[13]);
    let guess = review.first_guess.unwrap();
    assert!(
        guess.words.starts_with("Turn 3: walking from 4 to 12"),
        "{guess:?}"
    );
    assert!(review.proof.0[guess.step].settles(Room(12)) && guess.step > 0);
}

#[test]
fn no_shot_is_sure_in_the_second_lesson_until_a_draught_and_a_rustling_have_been_met() {
    let session = open(&at_hunt(2, 3, ""), Game::Expedition);
    let (map, start) = (session.hunt().map(), session.hunt().start());
    for shunned in [Hazard::Pit, Hazard::Bats] {
        let is_open = |room| {
            !start.warnings(map, room).contains(&shunned)
                && start.hazards().iter().all(|hazard| hazard.1 != room)
        };
        let steps = map.steps_from(start.player, is_open);
        let reached =
            (map.rooms().zip(steps)).filter(|&(room, steps)| steps.is_some() && is_open(room));
        let rooms: BTreeSet<Room> = reached.map(|(room, _)| room).collect();
        let mut clues = Clues::none(map);
        for &room in &rooms {
            clues.note(&Happening::Sensed(room, start.warnings(map, room)));
        }
        let proofs = Proofs::exact(&Hints::weigh(clues));
        assert!(rooms.iter().all(|&room| proofs.sure_shot(room).is_none()));
    }
}

#[test]
fn the_fifth_hunt_teaches_counting() {
    let mut session = open(&at_hunt(5, 3, ""), Game::Expedition);
    let mut said = String::new();
    while session.hunt().outcome().is_none() {
        said += &session.advice(&Hints::new(session.hunt())).words;
        take_advice(&mut session);
    }
    assert!(
        said.contains("Count the pits") && said.contains("Count the colonies"),
        "{said}"
    );
    assert_eq!(session.review().unwrap().chart.as_ref().unwrap().charted, 5);
}

#[test]
fn a_biscuit_buys_the_hint_of_one_turn() {
    for (hinted_turns, stars) in [(0, 3), (1, 3), (2, 1)] {
        let shelf = at_hunt(10, 3, "");
        open(&shelf, Game::Expedition).buy(Ware::Biscuit).unwrap();
        for _ in 0..hinted_turns {
            let mut session = open(&shelf, Game::Expedition);
            assert!(!session.is_hint_paid_for());
            (0..2).for_each(|_| session.note_hint());
            take_advice(&mut session);
        }
        let mut session = open(&shelf, Game::Expedition);
        win(&mut session);
        let left = session.expedition().unwrap().owned(Ware::Biscuit);
        assert_eq!(
            (session.stars(), left),
            (stars, u8::from(hinted_turns == 0))
        );
    }
}

#[test]
fn a_hunt_begun_in_an_older_save_is_finished_as_it_was_dealt_and_the_next_is_new() {
    let shelf = at_hunt(8, 1, "2");
    let mut session = open(&shelf, Game::Expedition);
    assert_eq!(
        (session.title().as_str(), &session.news),
        ("Hunt 8 of 12: The torus", &None)
    );
    // As the Crabbot of that version dealt it.
    assert_eq!(session.hunt().start().to_string(), "17,11,15,3,10,1");
    take_advice(&mut session);
    let mut session = open(&shelf, Game::Expedition);
    win(&mut session);
    assert_eq!(session.review().unwrap().chart, None);
    session.next().unwrap();
    assert_eq!(session.title(), "Hunt 9 of 12: The torus");
    assert_eq!(session.expedition().unwrap().stars[..7], [2; 7]);
}

#[test]
fn a_later_day_that_an_older_crabbot_had_begun_stays_of_the_old_kind() {
    let saturday = Game::Daily("2027-01-09".parse().unwrap());
    let begun = FIRST_SAVE.replace(
        r#""2026-10-28",{"turns":[5]"#,
        r#""2027-01-09",{"turns":[12]"#,
    );
    let mut session = open(&holding(&begun), saturday);
    assert_eq!(
        (session.hunt().turns().len(), session.hunt().outfit().gold),
        (1, None)
    );
    win(&mut session);
    assert!(session.result().unwrap().contains("(hard)"));
    assert_eq!(open(&Arc::default(), saturday).provable(), Some(5));
}
