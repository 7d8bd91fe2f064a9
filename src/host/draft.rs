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
const MOST_TRIALS: usize = 32;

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
    Ok(choose(&candidates, &mut options))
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
    Ok(reading.study(&mut *firmware.power_on(0)?, chip))
}

/// The first that finishes, or else the one that gets furthest.
fn choose(candidates: &[Candidate], options: &mut MissionOptions) -> Draft {
    let (mut best, mut spent) = ((&candidates[0], 0), 0.0);
    let can_be_judged = candidates.len() > 1 && candidates[0].floor() != "grid";
    for candidate in candidates
        .iter()
        .take(MOST_TRIALS)
        .filter(|_| can_be_judged)
    {
        options.held.put(ROBOT, candidate.adopt(None).robot);
        candidate.floor().clone_into(&mut options.floor);
        let Some(verdict) = try_out(options) else {
            continue;
        };
        if verdict.outcome == Outcome::Finished {
            return candidate.adopt(Some(
                "Where the program left a choice, this is one with which it finishes there.",
            ));
        }
        let reached = verdict
            .account
            .figures
            .get("waypoints")
            .and_then(|waypoints| waypoints["reached"].as_u64());
        if let Some(reached) = reached.filter(|&reached| reached > best.1) {
            best = (candidate, reached);
        }
        // A program that only waits costs next to nothing.
        if verdict.account.cause != Some(Cause::NeverStarted) {
            spent += verdict.sim_seconds;
        }
        if spent > PATIENCE_SECONDS {
            break;
        }
    }
    best.0.adopt(can_be_judged.then_some(
        "It finished there with none of the robots that were tried, so check the guesses first.",
    ))
}

fn try_out(options: &MissionOptions) -> Option<Verdict> {
    let plan = options.plan(drop).ok()?;
    let mut run = Run::start(&plan.missions.of_seed(None), &plan.pilot, false).ok()?;
    run.by_ref().for_each(drop);
    run.verdict()
}
