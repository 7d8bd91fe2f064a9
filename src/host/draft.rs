//! Drafts a robot file: runs the program on a bare chip, and then tries the likeliest robots on their floor.

use super::plan::Program;
use super::{MissionOptions, PilotSpec, Run, firmware};
use crate::arena::Outcome;
use crate::chip::Chip;
use crate::draft::{Candidate, Draft, Reading, Study};
use crate::sim::Verdict;
use crate::task::Cause;
use crate::text::InputError;

const ROBOT: &str = "draft.toml";
const TRIAL_SECONDS: f64 = 60.0;
/// No further robot is tried after this much simulated time in all.
const PATIENCE_SECONDS: f64 = 600.0;
const MOST_TRIALS: usize = 40;
const ROOMS: u8 = 4;
/// Luck alone may let one robot get round this many more of them than another.
const LUCK: i32 = 2;

/// Of `options`, only the program, its files and its timeout count.
pub(crate) fn draft(options: &MissionOptions) -> Result<Draft, InputError> {
    let Program::Firmware(path, _) = &options.program else {
        return Err(InputError::new(
            "a robot is drafted from firmware; open a sketch, a .hex or a main.py",
        ));
    };
    let mut options = MissionOptions {
        program: options.program.clone(),
        held: options.held.clone(),
        timeout: options.timeout,
        robot: ROBOT.to_owned(),
        time_limit: Some(TRIAL_SECONDS),
        ..MissionOptions::default()
    };
    let (upload, origin) = firmware::open(&options.held, path)?;
    let study = study(Reading::of(&upload), &mut options)?;
    let candidates = study.candidates().map_err(|error| origin.locate(error))?;
    let likeliest = &candidates[0];
    likeliest.floor().clone_into(&mut options.floor);
    Ok(match likeliest.floor() {
        _ if likeliest.is_steered() => likeliest.adopt(Some(
            "It only obeys commands, so watch it there: it does not roam by itself.",
        )),
        _ if candidates.len() == 1 => likeliest.adopt(None),
        // No robot of guessed sizes finishes these, so a trial would tell nothing.
        "grid" | "maze" => likeliest.adopt(None),
        "room" => best_at_roaming(&candidates, &mut options),
        _ => first_to_finish(&candidates, &mut options),
    })
}

/// On the first chip that it builds for.
fn study(reading: Reading, options: &mut MissionOptions) -> Result<Study, InputError> {
    let mut on = |chip: Chip| {
        let motors = "left_motor = { servo = 2 }\nright_motor = { servo = 3 }";
        options.held.put(
            ROBOT,
            format!("[wiring]\nchip = {:?}\n{motors}", chip.name()),
        );
        let PilotSpec::Firmware(firmware) = options.plan(drop)?.pilot else {
            unreachable!("the program is firmware");
        };
        Ok((firmware, chip))
    };
    let (likeliest, other) = reading.chips();
    let (firmware, chip) = on(likeliest)
        .or_else(|error: InputError| other.and_then(|chip| on(chip).ok()).ok_or(error))?;
    reading.study(|| firmware.power_on(0), chip)
}

/// Or else the one that gets furthest.
fn first_to_finish(candidates: &[Candidate], options: &mut MissionOptions) -> Draft {
    let (mut best, mut spent) = ((&candidates[0], 0), 0.0);
    let mut idlers: Vec<&Candidate> = Vec::new();
    for candidate in candidates.iter().take(MOST_TRIALS) {
        if idlers.iter().any(|idler| idler.begins_like(candidate)) {
            continue;
        }
        let Some(verdict) = try_out(candidate, options, 0) else {
            continue;
        };
        if verdict.outcome == Outcome::Finished {
            return candidate.adopt(Some(
                "Where the program left a choice, this is one with which it finishes there.",
            ));
        }
        let waypoints = verdict.account.figures.get("waypoints");
        let reached = waypoints.and_then(|waypoints| waypoints["reached"].as_u64());
        if let Some(reached) = reached.filter(|&reached| reached > best.1) {
            best = (candidate, reached);
        }
        match verdict.account.cause {
            Some(Cause::NeverStarted) => idlers.push(candidate),
            _ => spent += verdict.sim_seconds,
        }
        if spent > PATIENCE_SECONDS {
            break;
        }
    }
    best.0.adopt(Some(
        "It finished there with none of the robots that were tried, so check the guesses first.",
    ))
}

/// A right robot often meets a wall at a slant, and a wrong one may miss them all. So the likeliest is kept, unless another does far better.
fn best_at_roaming(candidates: &[Candidate], options: &mut MissionOptions) -> Draft {
    let (mut best, mut spent) = ((&candidates[0], i32::MIN), 0.0);
    let mut idlers: Vec<&Candidate> = Vec::new();
    for candidate in candidates.iter().take(MOST_TRIALS) {
        if idlers.iter().any(|idler| idler.begins_like(candidate)) {
            continue;
        }
        let mut score = 0;
        for verdict in (0..ROOMS).filter_map(|seed| try_out(candidate, options, seed.into())) {
            spent += verdict.sim_seconds;
            if verdict.account.cause == Some(Cause::NeverStarted) {
                score = -i32::from(ROOMS);
                idlers.push(candidate);
                break;
            }
            score += i32::from(verdict.outcome == Outcome::Finished);
        }
        if score > best.1 + LUCK {
            best = (candidate, score);
        }
        if spent > PATIENCE_SECONDS || best.1 + LUCK >= ROOMS.into() {
            break;
        }
    }
    best.0.adopt(None)
}

fn try_out(candidate: &Candidate, options: &mut MissionOptions, seed: u64) -> Option<Verdict> {
    options.held.put(ROBOT, candidate.adopt(None).robot);
    let plan = options.plan(drop).ok()?;
    let mut run = Run::start(&plan.missions.of_seed(Some(seed)), &plan.pilot, false).ok()?;
    run.by_ref().for_each(drop);
    run.verdict()
}
