//! Whole expeditions and daily hunts, on a shelf in memory.

mod charting;
mod keeping;

use std::any::Any;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::cave::{Ending, Grade, Happening, Hints, Mark, Par, Proofs, Room};
use crate::text::fuzz;

const TODAY: &str = "2026-10-31";

/// As a page has it.
#[derive(Default)]
pub(crate) struct Memory {
    pub is_full: AtomicBool,
    is_tomorrow: AtomicBool,
    save: Mutex<Option<String>>,
    aside: Mutex<Vec<String>>,
}

impl Shelf for Memory {
    fn lock(&self) -> Box<dyn Any> {
        Box::new(())
    }

    fn read(&self) -> Result<Option<String>, InputError> {
        Ok(self.save.lock().unwrap().clone())
    }

    fn write(&self, text: &str) -> Result<(), InputError> {
        if self.is_full.load(Relaxed) {
            return Err(InputError::new("it is full"));
        }
        *self.save.lock().unwrap() = Some(text.to_owned());
        Ok(())
    }

    fn keep_aside(&self) -> Result<String, InputError> {
        self.aside
            .lock()
            .unwrap()
            .extend(self.save.lock().unwrap().take());
        Ok("aside".to_owned())
    }

    fn keeps_every_hunt(&self) -> bool {
        true
    }

    fn today(&self) -> Day {
        let days = [TODAY, "2026-11-01"];
        days[usize::from(self.is_tomorrow.load(Relaxed))]
            .parse()
            .unwrap()
    }
}

const FIRST_SAVE: &str = include_str!("../../../../tests/fixtures/cave-save-1.json");
const SECOND_SAVE: &str = include_str!("../../../../tests/fixtures/cave-save-2.json");
const THIRD_SAVE: &str = include_str!("../../../../tests/fixtures/cave-save-3.json");

fn open(shelf: &Arc<Memory>, game: Game) -> Session {
    Session::new(shelf.clone(), Choice::new(game, &Map::default())).unwrap()
}

fn holding(text: &str) -> Arc<Memory> {
    let shelf = Arc::new(Memory::default());
    shelf.write(text).unwrap();
    shelf
}

fn take_advice(session: &mut Session) {
    let advice = session.advice(&Hints::new(session.hunt()));
    match advice.mark {
        Some((hazard, room)) => session.mark(&[room], Some(Mark::Suspect(hazard))),
        None => session.take(&advice.turn.expect(&advice.words)),
    }
    .unwrap();
}

fn win(session: &mut Session) {
    while session.hunt().outcome().is_none() {
        take_advice(session);
    }
}

/// Visits every room that can be proved safe until the gold turns up, and then does as Crabbot says.
fn prospect(session: &mut Session) {
    let hunt = session.hunt();
    let proofs = Proofs::exact(&Hints::new(hunt));
    let is_new = |room| !hunt.route().contains(&(room, false));
    let goal = proofs
        .within_reach(hunt.room())
        .into_iter()
        .find(|&(_, room)| is_new(room));
    match goal.filter(|_| !hunt.has_gold() && hunt.outfit().gold.is_some()) {
        Some((_, goal)) => {
            let way = hunt
                .map()
                .route_by(hunt.room(), goal, |room| proofs.is_safe(room));
            session.take(&Turn::Walk(way.unwrap()[1])).unwrap();
        }
        None => take_advice(session),
    }
}

#[test]
fn the_whole_expedition_is_won_with_all_its_gold_though_the_game_is_closed_after_every_turn() {
    let shelf = Arc::new(Memory::default());
    let mut maps = Vec::new();
    let last = loop {
        let mut session = open(&shelf, Game::Expedition);
        assert_eq!(session.news, None);
        prospect(&mut session);
        if let Some(outcome) = session.hunt().outcome() {
            assert_eq!(outcome, Ending::Won);
            assert_eq!(session.review().unwrap().gambles, []);
            maps.push(session.leg().unwrap().map);
        }
        if session.farewell().is_some() {
            break session;
        }
    };
    assert_eq!(maps, LEGS.map(|leg| leg.map));
    assert_eq!(last.expedition().unwrap().gold, 11);
    assert_eq!(last.save().best_expedition, Some(36));
    assert!(
        open(&shelf, Game::Expedition)
            .title()
            .starts_with("Hunt 1 of 12")
    );
}

#[test]
fn the_lessons_end_in_a_straight_shot_twice_and_then_a_curl_round_a_pentagon() {
    let mut session = open(&Arc::default(), Game::Expedition);
    let mut shots = Vec::new();
    for _ in 0..3 {
        win(&mut session);
        assert_eq!(session.stars(), 3, "doing as one is told");
        shots.push((
            Proofs::exact(&Hints::new(session.hunt())).lairs.len(),
            session.hunt().turns().last().cloned(),
        ));
        session.next().unwrap();
    }
    assert_eq!((shots[0].0, shots[1].0), (1, 1));
    assert_eq!(
        shots[2],
        (2, Some(Turn::Shoot([7, 16, 20, 15].map(Room).into())))
    );
}

#[test]
fn a_rope_catches_one_fall_and_an_old_spare_arrow_forgives_one_miss() {
    let unbegun = FIRST_SAVE.replace("\"turns\":[2]", "\"turns\":[]");
    let shelf = holding(&unbegun.replace("\"spare_arrows\":0", "\"spare_arrows\":1"));
    let mut session = open(&shelf, Game::Expedition);
    session.buy(Ware::Rope).unwrap();
    assert!(
        session
            .buy(Ware::Biscuit)
            .unwrap_err()
            .contains("costs 2 gold")
    );
    for turn in [
        Turn::Walk(Room(2)),
        Turn::Walk(Room(8)),
        Turn::Shoot(vec![Room(3)]),
    ] {
        session.take(&turn).unwrap();
    }
    let roped = Happening::Roped {
        pit: Room(8),
        back: Room(2),
    };
    assert!(session.hunt().journal().contains(&roped) && session.hunt().has_gold());
    assert!(session.buy(Ware::Rope).unwrap_err().contains("camp"));
    session.take(&Turn::Walk(Room(8))).unwrap();
    assert_eq!(session.hunt().outcome(), Some(Ending::Pit));

    let gambles = &session.review().unwrap().gambles;
    let risks: Vec<_> = gambles
        .iter()
        .map(|gamble| (gamble.turn, gamble.risk > 0.999))
        .collect();
    // Only a pit could have been in room 8, so the first step there was a test, and no gamble.
    assert_eq!(risks, [(3, true), (4, true)]);
    let after = open(&shelf, Game::Expedition);
    let (expedition, outfit) = (after.expedition().unwrap(), after.hunt().outfit());
    assert_eq!(
        (
            expedition.gold,
            expedition.stage(),
            outfit.ropes,
            outfit.arrows
        ),
        (1, 2, 0, 2)
    );
}

#[test]
fn the_daily_hunt_is_taken_up_again_counts_once_and_its_result_names_no_room() {
    let shelf = holding(FIRST_SAVE);
    let today = Game::Daily(shelf.today());
    let mut session = open(&shelf, today);
    let par = Par::of(session.hunt(), crate::cave::Manner::Brisk).unwrap();
    while session.hunt().outcome().is_none() {
        session = open(&shelf, today);
        take_advice(&mut session);
    }
    let trail = "🟩".repeat(par.moves());
    let moves = par.moves();
    let expected = format!(
        "Crabbot's daily hunt 2026-10-31 (hard) ★★★\n{trail}🏹🎯\n{moves} moves, par {moves}, 0 gambles, streak 3"
    );
    assert_eq!(session.result(), Some(expected));

    let mut again = open(&shelf, today);
    again.take(&Turn::Shoot(vec![par.route[1]])).unwrap();
    assert!(again.result().unwrap().ends_with("practice"));
    assert_eq!(open(&shelf, today).save().daily.streak(shelf.today()), 3);
}

#[test]
fn fair_hunts_are_tallied_once_and_practice_is_not() {
    let (shelf, fair) = (holding(FIRST_SAVE), Game::Fair(Grade::Easy));
    let mut session = open(&shelf, fair);
    for _ in 0..2 {
        win(&mut session);
        session.replay();
    }
    let mut lost = open(&shelf, fair);
    let next_door = lost.hunt().map().tunnels(lost.hunt().room())[0];
    lost.take(&Turn::Shoot(vec![next_door])).unwrap();
    let tally = open(&shelf, Game::Expedition).save().fair_hunts.unwrap();
    assert_eq!((tally.won, tally.played), (1, 2));
}

#[test]
fn a_save_of_the_first_version_opens_whole() {
    let shelf = holding(FIRST_SAVE);
    let session = open(&shelf, Game::Expedition);
    assert_eq!(
        (session.title().as_str(), session.hunt().room()),
        ("Hunt 3 of 12: The crooked shot", Room(2))
    );
    assert_eq!(shelf.read().unwrap().unwrap(), FIRST_SAVE);

    open(&shelf, Game::Expedition)
        .mark(&[Room(5)], Some(Mark::Safe))
        .unwrap();
    let [old, new] = [FIRST_SAVE.to_owned(), shelf.read().unwrap().unwrap()]
        .map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    for kept in [
        "/daily",
        "/best_expedition",
        "/expedition/stars",
        "/expedition/attempt/turns",
    ] {
        assert_eq!(new.pointer(kept), old.pointer(kept));
    }
    assert_eq!(
        new["daily_attempts"]["2026-10-28"]["turns"],
        old["daily_attempt"][1]["turns"]
    );
}

#[test]
fn a_save_of_the_second_version_opens_whole() {
    let shelf = holding(SECOND_SAVE);
    let mut session = open(&shelf, Game::Expedition);
    assert_eq!((session.hunt().room(), session.marks().len()), (Room(2), 2));
    session.mark(&[Room(1)], Some(Mark::Safe)).unwrap();
    session.mark(&[Room(1)], None).unwrap();
    let [mut old, new] = [SECOND_SAVE.to_owned(), shelf.read().unwrap().unwrap()]
        .map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    old["version"] = 3.into();
    old["old_days"] = serde_json::json!([]);
    old["expedition"]["biscuits"] = 0.into();
    old["expedition"]["is_on_old_leg"] = true.into();
    assert_eq!(new, old);
}

#[test]
fn a_save_of_the_third_version_opens_whole() {
    let shelf = holding(THIRD_SAVE);
    let mut session = open(&shelf, Game::Expedition);
    assert_eq!((session.hunt().room(), session.biscuits()), (Room(2), 1));
    session.mark(&[Room(1)], Some(Mark::Safe)).unwrap();
    session.mark(&[Room(1)], None).unwrap();
    assert_eq!(shelf.read().unwrap().unwrap(), THIRD_SAVE);
}

#[test]
fn the_end_tells_where_the_wumpus_was_when_the_arrow_missed_and_where_it_went() {
    let mut session = open(&Arc::default(), Game::Daily("2027-01-02".parse().unwrap()));
    let way =
        (session.hunt().map()).route_by(session.hunt().room(), Room(10), |room| room != Room(11));
    session
        .take(&Turn::Shoot(way.unwrap()[1..].to_vec()))
        .unwrap();
    let hunt = session.hunt();
    assert_eq!(hunt.lairs_before(1), [Room(11)]);
    assert_eq!(hunt.lairs(), [11, 10].map(Room));
    let words = "The wumpus woke in room 11, and went to 10.";
    assert_eq!(hunt.wanderings().as_deref(), Some(words));
}

#[test]
fn fuzz_saves() {
    fuzz::run(
        &[FIRST_SAVE, SECOND_SAVE, THIRD_SAVE].map(str::as_bytes),
        |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let shelf = holding(&text);
            let mut session = open(&shelf, Game::Expedition);
            let aside = shelf.aside.lock().unwrap().clone();
            assert!(aside.is_empty() || aside == [text] && session.news.is_some());
            let exit = session.hunt().map().tunnels(session.hunt().room())[0];
            session.take(&Turn::Shoot(vec![exit])).unwrap();
        },
    );
}
