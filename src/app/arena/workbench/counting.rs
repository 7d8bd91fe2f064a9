//! Many runs of the project: starting them, what they come to, and watching one of them again.

use bevy_egui::egui::Color32;

use super::saving::{Dialog, Then};
use super::watching::Watching;
use super::{Tab, Workbench};
use crate::app::kit::theme;
use crate::host;
use crate::host::jobs::{Job, Odds};
use crate::sim::Mission;
use crate::text::percent_to;
use crate::trials::{Lap, Results, Sweep};

pub(super) struct Counting {
    pub odds: Odds,
    job: Job,
    revision: u32,
    /// At each value of the sweep.
    pub runs: u64,
    sweep: Option<Sweep>,
    /// The value of the sweep whose runs are on show, if the user has chosen one.
    pub chosen_level: Option<usize>,
    /// The day under the pointer.
    pub pointed_at: Option<u64>,
    /// Whether each day has walls of its own, so that paths cannot share a picture.
    pub floors_differ: bool,
    mission: Option<Mission>,
}

impl Counting {
    /// As it was run, which may be with fewer values than were asked for.
    pub fn sweep(&self) -> Option<&Sweep> {
        (self.odds.results.as_ref()).map_or(self.sweep.as_ref(), Results::sweep)
    }

    pub fn level(&self) -> usize {
        let fastest = || self.odds.results.as_ref()?.curve()?.fastest();
        let fastest = fastest().filter(|_| !self.odds.is_running());
        self.chosen_level.or(fastest).unwrap_or(0)
    }

    /// Those of the level on show, by their days.
    pub fn laps(&self) -> Vec<&Lap> {
        let level = self.level();
        let mut laps = Vec::from_iter(self.odds.runs.iter().filter(|lap| lap.level == level));
        laps.sort_by_key(|lap| lap.seed);
        laps
    }

    /// Such as "CRUISE = 120".
    pub fn setting(&self) -> Option<String> {
        let sweep = self.sweep()?;
        Some(format!(
            "{} = {}",
            sweep.name,
            sweep.values.get(self.level())?
        ))
    }

    pub fn mission(&mut self, seed: u64) -> Option<Mission> {
        if self.mission.as_ref().is_none_or(|kept| kept.seed != seed) {
            self.mission = self.job.mission(Some(seed)).ok();
        }
        self.mission.clone()
    }
}

pub(super) fn colour_of(share: f64) -> Color32 {
    match share {
        0.95.. => theme::GOOD,
        0.7.. => theme::GOLD,
        _ => theme::DANGER,
    }
}

impl Workbench {
    pub(super) fn count(&mut self, runs: u64, sweep: Option<Sweep>) {
        self.run_any_change();
        if self.drafting.is_some() {
            self.wanted_odds = Some((runs, sweep));
        } else if self.project.program().is_some() && self.obstacle.is_none() {
            let [first, second] = [0, 1].map(|seed| self.job.mission(Some(seed)).ok());
            let tasks = first.as_ref().zip(second.as_ref());
            self.counting = Some(Counting {
                odds: self.job.odds(0, runs, sweep.clone()),
                job: self.job.clone(),
                revision: self.revision,
                runs,
                sweep,
                chosen_level: None,
                pointed_at: None,
                floors_differ: tasks.is_some_and(|(one, other)| one.task != other.task),
                mission: first,
            });
        }
    }

    pub(super) fn is_counting(&self) -> bool {
        (self.counting.as_ref()).is_some_and(|counting| counting.odds.is_running())
    }

    /// Unless the project has changed since.
    pub(super) fn fresh_odds(&self) -> Option<&Counting> {
        (self.counting.as_ref()).filter(|counting| counting.revision == self.revision)
    }

    pub(super) fn odds_in_brief(&self) -> (String, Color32) {
        let plain = |words: &str| (words.to_owned(), theme::MUTED);
        let Some(counting @ Counting { odds, .. }) = self.fresh_odds() else {
            return plain(match self.counting {
                Some(_) => "Out of date",
                None => "Run it 100 times",
            });
        };
        let rate = odds.results.as_ref().map(|results| results.tally.success);
        match (
            rate.and_then(|rate| Some((rate, rate.share()?))),
            counting.sweep(),
        ) {
            _ if odds.is_running() => {
                let (done, good) = (odds.runs.len(), rate.map_or(0, |rate| rate.passed));
                plain(&format!("{done} of {} runs, {good} good…", odds.planned))
            }
            (None, _) => plain("No odds"),
            (_, Some(sweep)) => plain(&format!("Swept {}", sweep.name)),
            (Some((rate, share)), _) => {
                let words = format!(
                    "{}: {} of {} succeed",
                    percent_to(share, 0),
                    rate.passed,
                    rate.of
                );
                (words, colour_of(share))
            }
        }
    }

    /// A day of the level on show. If the project has changed since, it is that day with the change.
    pub(super) fn replay(&mut self, seed: u64) {
        let counting = self.counting.as_ref();
        let lap = counting.and_then(|it| it.laps().into_iter().find(|lap| lap.seed == seed));
        let (job, difference) = match self.fresh_odds().zip(lap) {
            Some((counting, lap)) => (counting.odds.replay(lap).0, counting.setting()),
            None => (self.job.clone(), None),
        };
        let mut run = Watching::start(job, seed, false);
        run.difference = difference;
        (self.project.seed, self.tab) = (seed, Tab::Watch);
        self.watch(run);
    }

    pub(super) fn watch_next_failure(&mut self) {
        let laps = self.counting.iter().flat_map(Counting::laps);
        let failed = Vec::from_iter(laps.filter(|lap| lap.cause.is_some()).map(|lap| lap.seed));
        let is_later = |&&seed: &&u64| self.tab != Tab::Watch || seed > self.project.seed;
        if let Some(&seed) = failed.iter().find(is_later).or(failed.first()) {
            self.replay(seed);
        }
    }

    pub(super) fn ask_for_command(&mut self) {
        let is_held = self.job.options.held.files().next().is_some();
        if self.fresh_odds().is_none() {
            self.notices.push("Run it 100 times first.".to_owned());
        } else if is_held && host::page().is_none() {
            self.dialog = Some(Dialog::SaveFirst(Then::CopyCommand));
        } else {
            self.copy_command();
        }
    }

    pub(super) fn copy_command(&mut self) {
        if let Some(Counting {
            odds, runs, sweep, ..
        }) = &self.counting
        {
            let command = self.job.trials_command(0, *runs, sweep.clone());
            let what = match host::page() {
                _ if (odds.runs.len() as u64) < odds.planned => {
                    "the command, which does all the runs"
                }
                Some(_) => "the command, for the files of Download",
                None => "the command",
            };
            self.to_copy = Some((command, what));
        }
    }
}
