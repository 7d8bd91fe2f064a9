//! Two games on one save, reloads, the turn of the day, and a shelf that fails.

use proptest::prelude::*;

use super::*;
use crate::cave::Hazard;

fn day(text: &str) -> Game {
    Game::Daily(text.parse().unwrap())
}

fn seeded(shelf: &Arc<Memory>, game: Game, seed: u64) -> Session {
    let choice = Choice {
        seed: Some(seed),
        ..Choice::new(game, &Map::default())
    };
    Session::new(shelf.clone(), choice).unwrap()
}

fn exit(session: &Session, which: usize) -> Room {
    session.hunt().map().tunnels(session.hunt().room())[which]
}

/// The wumpus of a fair hunt is not next door at the start.
fn lose(session: &mut Session) {
    session.take(&Turn::Shoot(vec![exit(session, 0)])).unwrap();
}

fn is_practice(session: &Session) -> bool {
    session.title().ends_with("(practice)")
}

#[test]
fn a_second_game_takes_up_the_turns_of_the_first_and_never_writes_over_them() {
    for game in [Game::Expedition, day(TODAY), Game::Fair(Grade::Easy)] {
        let shelf = Arc::new(Memory::default());
        let [mut first, mut second] = [(); 2].map(|()| seeded(&shelf, game, 7));
        take_advice(&mut first);
        take_advice(&mut first);
        let stale = Turn::Walk(exit(&second, 2));
        assert_eq!(second.take(&stale), Err(Refusal::Overtaken));
        assert!(second.overtaken && second.hunt().journal() == first.hunt().journal());
        take_advice(&mut second);
        first.refresh();
        assert_eq!(first.hunt().turns(), second.hunt().turns());
        assert_eq!(
            seeded(&shelf, game, 7).hunt().turns(),
            second.hunt().turns()
        );
    }
}

#[test]
fn a_hunt_that_another_game_has_won_or_bought_for_is_not_played_again() {
    let shelf = holding(&FIRST_SAVE.replace("\"turns\":[2]", "\"turns\":[]"));
    let [mut first, mut second] = [(); 2].map(|()| open(&shelf, Game::Expedition));
    first.buy(Ware::Rope).unwrap();
    second.refresh();
    assert_eq!(second.hunt().ropes(), 1);
    win(&mut first);
    let shot = Turn::Shoot(vec![exit(&second, 0)]);
    assert_eq!(second.take(&shot), Err(Refusal::Overtaken));
    assert!(second.title().starts_with("Hunt 4 of 12"));
    assert_eq!(second.expedition().unwrap().losses, 1);
}

#[test]
fn of_two_tries_at_one_daily_hunt_the_second_is_practice() {
    let shelf = Arc::new(Memory::default());
    let [mut first, mut second] = [(); 2].map(|()| open(&shelf, day(TODAY)));
    win(&mut first);
    lose(&mut second);
    assert!(is_practice(&second) && second.result().unwrap().ends_with("practice"));
    let save = open(&shelf, day(TODAY)).save().clone();
    assert_eq!(save.daily.0[&shelf.today()].stars, 3);
    assert_eq!(save.daily_result.map(|kept| kept.1), first.result());
}

#[test]
fn other_days_are_practice_and_spend_nothing() {
    let shelf = Arc::new(Memory::default());
    let mut today = open(&shelf, day(TODAY));
    win(&mut today);
    for other in ["2026-11-01", "2026-10-30"] {
        let mut session = open(&shelf, day(other));
        lose(&mut session);
        assert!(is_practice(&session));
        assert_eq!(session.save().daily, today.save().daily);
        assert_eq!(session.save().daily_result, today.save().daily_result);
    }
    take_advice(&mut open(&shelf, day("2026-11-01")));
    shelf.is_tomorrow.store(true, Relaxed);
    let next = open(&shelf, day("2026-11-01"));
    assert!(!is_practice(&next) && next.hunt().turns().is_empty());
}

#[test]
fn a_daily_hunt_is_kept_and_counts_past_midnight_beside_the_next() {
    let shelf = Arc::new(Memory::default());
    let mut late = open(&shelf, day(TODAY));
    shelf.is_tomorrow.store(true, Relaxed);
    take_advice(&mut late);
    let mut next = open(&shelf, day("2026-11-01"));
    win(&mut next);
    let mut late = open(&shelf, day(TODAY));
    assert_eq!(late.hunt().turns().len(), 1);
    win(&mut late);
    assert_eq!(late.save().daily.streak(shelf.today()), 2);
    assert_eq!(
        late.save().daily_result.clone().map(|kept| kept.1),
        next.result()
    );
}

#[test]
fn a_linked_hunt_is_counted_once_however_often_it_is_opened() {
    let (shelf, fair) = (Arc::default(), Game::Fair(Grade::Easy));
    win(&mut seeded(&shelf, fair, 7));
    let mut again = seeded(&shelf, fair, 7);
    lose(&mut again);
    assert!(is_practice(&again));
    again.next().unwrap();
    take_advice(&mut again);
    let seed = again.hunt().seed();
    assert_eq!(
        again.bookmark().to_fragment(),
        format!("cave?fair=easy&seed={seed}")
    );
    let reloaded = seeded(&shelf, fair, seed);
    assert_eq!(reloaded.hunt().turns(), again.hunt().turns());
    let tally = reloaded.save().fair_hunts.unwrap();
    assert_eq!((tally.won, tally.played), (1, 1));
}

#[test]
fn pencil_marks_and_a_hint_are_kept_from_both_games() {
    let shelf = Arc::new(Memory::default());
    let [mut first, mut second] = [(); 2].map(|()| open(&shelf, day(TODAY)));
    first.mark(&[Room(4), Room(11)], Some(Mark::Safe)).unwrap();
    first.note_hint();
    second
        .mark(&[Room(9)], Some(Mark::Suspect(Hazard::Pit)))
        .unwrap();
    first.mark(&[Room(11)], None).unwrap();
    let mut reloaded = open(&shelf, day(TODAY));
    let marks = [(Room(4), Mark::Safe), (Room(9), Mark::Suspect(Hazard::Pit))];
    assert_eq!(*reloaded.marks(), marks.into());
    win(&mut reloaded);
    assert_eq!(reloaded.stars(), 1);
}

#[test]
fn a_full_shelf_is_told_of_and_nothing_is_lost_once_there_is_room() {
    let shelf = Arc::new(Memory::default());
    let mut session = open(&shelf, Game::Expedition);
    shelf.is_full.store(true, Relaxed);
    take_advice(&mut session);
    assert!(session.news.take().unwrap().contains("not being saved"));
    take_advice(&mut session);
    assert!(session.news.is_none() && session.trouble().is_some());

    shelf.is_full.store(false, Relaxed);
    win(&mut open(&shelf, day(TODAY)));
    session.refresh();
    let reloaded = open(&shelf, Game::Expedition);
    assert_eq!(
        (session.trouble(), reloaded.hunt().turns().len()),
        (None, 2)
    );
    assert_eq!(reloaded.save().daily.streak(shelf.today()), 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(24)
    })]

    /// Bats and a waking wumpus roll dice, and starting over rolls on.
    #[test]
    fn a_reload_gives_the_hunt_in_hand(seed in 0..1000u64, steps in prop::collection::vec(0..8usize, 1..25)) {
        let shelf = Arc::new(Memory::default());
        let mut session = seeded(&shelf, Game::Classic(None), seed);
        for step in steps {
            match step {
                0..6 => session.take(&Turn::Walk(exit(&session, step % 3))).unwrap(),
                6 => session.take(&Turn::Shoot(vec![exit(&session, 0)])).unwrap(),
                _ => session.replay(),
            }
            if session.hunt().outcome().is_some() {
                session.replay();
            }
            let reloaded = seeded(&shelf, Game::Classic(None), seed);
            prop_assert_eq!(reloaded.hunt().journal(), session.hunt().journal());
            prop_assert_eq!(reloaded.hunt().lairs(), session.hunt().lairs());
        }
    }
}
