//! How the run went, in words, with each message leading to what it is about.

use bevy_egui::egui::{Color32, Label, Link, RichText, Ui};

use super::{DRAFTED, Tab, Workbench};
use crate::app::arena::panels;
use crate::app::arena::stage::Stage;
use crate::app::kit::{theme, widgets};
use crate::arena::Outcome;
use crate::chip::Place;
use crate::host::jobs::Ending;
use crate::text::{InputError, printable};
use crate::workbench::leads::{culprit, place_in};

const MOST_LINES: usize = 40;

impl Workbench {
    fn outcome(&self) -> Option<Result<&Ending, &InputError>> {
        let of_the_run = || Some(self.watching.as_ref()?.result()?.as_ref());
        self.obstacle.as_ref().map(Err).or_else(of_the_run)
    }

    pub(super) fn has_no_run(&self) -> bool {
        matches!(self.outcome(), Some(Err(_)))
    }

    pub(super) fn has_crashed(&self) -> bool {
        matches!(self.outcome(), Some(Ok(ending)) if ending.fault.is_some())
    }

    /// In a few words.
    pub(super) fn status(&self) -> (String, Color32) {
        let waiting = |words: &str| (words.to_owned(), theme::MUTED);
        match self.outcome() {
            _ if self.project.program().is_none() => waiting("See it drive"),
            _ if self.drafting.is_some() => waiting("Reading your program…"),
            None => waiting("Running…"),
            Some(Err(_)) => ("It cannot run".to_owned(), theme::DANGER),
            Some(Ok(ending)) => {
                let (headline, _) = panels::headline(ending.outcome, ending.cause);
                let colour = ending.cause.map_or(theme::GOOD, |_| theme::DANGER);
                (headline.to_owned(), colour)
            }
        }
    }

    pub(super) fn faulty_place(&self) -> Option<Place> {
        match self.outcome()? {
            Err(error) => culprit(&error.to_string(), self.source.as_ref()?.files()),
            Ok(ending) => (ending.place.clone()).filter(|_| ending.outcome == Outcome::Fault),
        }
    }

    pub(super) fn verdict_card(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let (headline, colour) = self.status();
        let outcome = self.outcome().map(|it| it.cloned().map_err(Clone::clone));
        panels::card(ui, colour, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            widgets::bold(ui, &headline, 21.0, colour);
            match outcome {
                None => {}
                Some(Ok(ending)) => self.tell_ending(ui, &ending, stage),
                Some(Err(error)) => self.tell_error(ui, &error),
            }
        });
    }

    fn tell_ending(&mut self, ui: &mut Ui, ending: &Ending, stage: &mut Stage) {
        let run = self.watching.as_ref();
        let day = run.map_or(0, |run| run.seed);
        let difference = run.and_then(|run| run.difference.as_ref());
        let difference = difference.map_or(String::new(), |words| format!(", with {words}"));
        let (progress, seconds) = (&ending.progress, ending.sim_seconds);
        widgets::muted(
            ui,
            format!("Day {day}{difference}: {progress} in {seconds:.1} s"),
        );
        if let Some(cause) = ending.cause.filter(|_| ending.fault.is_none()) {
            ui.label(RichText::new(format!("Why: {}.", cause.describe())).size(15.0));
            if let Some(seconds) = ending.went_wrong_at {
                let link = RichText::new(format!("See it go wrong, at {seconds:.1} s"));
                if ui.link(link.size(15.0)).clicked() {
                    stage.playback.pause_at(seconds);
                    self.tab = Tab::Watch;
                }
            }
        }
        let remarks = ending.remarks.as_deref().unwrap_or_default();
        // A fault is worded to follow a colon.
        let sentence = remarks
            .strip_prefix("the ")
            .map(|rest| format!("The {rest}"));
        self.tell(ui, sentence.as_deref().unwrap_or(remarks));
        if ending.fault.is_some() || ending.cause.is_none() {
            return;
        }
        if self.project.robot.title == DRAFTED {
            self.lead_to(ui, Tab::Robot, "The robot is only a draft: check it");
        } else if !ending.hints.is_empty() || self.undrafted.is_some() {
            self.lead_to(ui, Tab::Robot, "Check the robot's pins");
        }
    }

    fn tell_error(&mut self, ui: &mut Ui, error: &InputError) {
        self.tell(ui, &error.to_string());
        let (file, options) = (error.file.as_ref(), &self.project.options);
        if file == Some(&options.floor) {
            self.lead_to(ui, Tab::Floor, "Go to the floor");
        } else if file == Some(&options.robot)
            || error.message.contains("robot") && self.faulty_place().is_none()
        {
            self.lead_to(ui, Tab::Robot, "Go to the robot");
        }
    }

    fn lead_to(&mut self, ui: &mut Ui, tab: Tab, words: &str) {
        if ui.link(RichText::new(words).size(15.0)).clicked() {
            self.tab = tab;
        }
    }

    /// A line that names a place in the program is a link to it.
    pub(super) fn tell(&mut self, ui: &mut Ui, message: &str) {
        let root = self.source.as_ref().map(|source| source.root.join(""));
        let root = root.unwrap_or_default().to_string_lossy().into_owned();
        for line in message.lines().take(MOST_LINES) {
            let place = (self.source.as_ref()).and_then(|source| place_in(line, source.files()));
            let short = printable(&line.replace(&root, "")).into_owned();
            let text = match short.strip_prefix("  | ") {
                Some(quoted) => RichText::new(quoted).monospace().size(12.0),
                None => RichText::new(&short).size(14.0),
            };
            let Some(place) = place else {
                let is_warning = line.starts_with("Warning");
                let ink = if is_warning { theme::GOLD } else { theme::TEXT };
                ui.add(Label::new(text.color(ink)).wrap());
                continue;
            };
            if ui.add(Link::new(text)).clicked() {
                self.code.go_to(place);
                if self.tab != Tab::Watch || !super::watch_tab::has_room_for_code(ui) {
                    self.tab = Tab::Program;
                }
            }
        }
    }
}
