//! The fifth step: how often it succeeds, how long it takes, and why it fails.

use bevy_egui::egui::{Button, DragValue, Key, Panel, ProgressBar, RichText, Ui};

use super::counting::{Counting, colour_of};
use super::saving::Thing;
use super::{Tab, USUAL_RUNS, Workbench, charts, parts};
use crate::app::arena::panels::{self, keys};
use crate::app::kit::{theme, widgets};
use crate::sim::Preset;
use crate::text::{counted, percent_to, printable};

const MORE_RUNS: u64 = 1000;
const WARNINGS_SHOWN: usize = 5;
const USUAL_LIMIT_SECONDS: f64 = 60.0;

impl Workbench {
    pub(super) fn odds_tab(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        panels::side_panel(ui, |ui| {
            panels::scrolling(ui, |ui| self.odds_panel(ui, keys))
        });
        let is_fresh = self.fresh_odds().is_some();
        let Some(counting) = &mut self.counting else {
            let mission = self.job.mission(Some(self.project.seed));
            return parts::centre(ui, 14, |ui| {
                mission.iter().for_each(|it| charts::bare_floor(ui, it))
            });
        };
        if !widgets::is_upright(ui.ctx()) || counting.sweep().is_some() {
            let height = counting.sweep().map_or(112.0, |_| 160.0);
            let panel = Panel::bottom("chart").exact_size(height).resizable(false);
            panel
                .frame(theme::panel())
                .show(ui, |ui| match counting.sweep() {
                    Some(_) => charts::sweep(ui, counting),
                    None => charts::times(ui, counting),
                });
        }
        let mut clicked = None;
        parts::centre(ui, 12, |ui| {
            if !is_fresh {
                ui.colored_label(theme::GOLD, "These runs are from before your last change.");
            }
            clicked = charts::paths(ui, counting);
        });
        clicked.into_iter().for_each(|seed| self.replay(seed));
    }

    fn odds_panel(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        self.run_button(ui, keys);
        if let Some(error) = self.counting.as_ref().and_then(|it| it.odds.error.clone()) {
            panels::card(ui, theme::DANGER, |ui| self.tell(ui, &error.to_string()));
        }
        match &self.counting {
            Some(counting) if counting.odds.results.is_some() => self.findings(ui, keys),
            _ => drop(widgets::muted(ui, self.about_the_days())),
        }
        self.sweep_fields(ui);
        parts::heading(ui, "Rules");
        self.time_limit(ui);
        if self.counting.is_some() && ui.button("Run it 1,000 times").clicked() {
            self.count(MORE_RUNS, None);
        }
    }

    fn about_the_days(&self) -> &'static str {
        match self.project.options.conditions {
            Preset::Clean => {
                "Clean conditions have no faults, so the runs hardly differ. Choose demo-day, at the top, for honest odds."
            }
            _ => {
                "One good run proves little. Each of these is another day: unequal motors, a tired battery, \
                 other light, a crooked start."
            }
        }
    }

    fn run_button(&self, ui: &mut Ui, keys: &mut Vec<Key>) {
        let odds = self.counting.as_ref().map(|counting| &counting.odds);
        let Some(odds) = odds.filter(|odds| odds.is_running()) else {
            if parts::call_to_action(ui, &format!("Run it {USUAL_RUNS} times")).clicked() {
                keys.push(Key::G);
            }
            return;
        };
        ui.horizontal(|ui| {
            let (done, planned) = (odds.runs.len(), odds.planned);
            let bar = ProgressBar::new(done as f32 / planned as f32).corner_radius(8);
            let bar = bar
                .text(format!("{done} of {planned} runs"))
                .desired_height(42.0);
            ui.add(bar.desired_width(ui.available_width() - 78.0));
            if ui.add_sized([70.0, 42.0], Button::new("Stop")).clicked() {
                keys.push(Key::G);
            }
        });
    }

    /// Beside the scene: the odds, with a way to each of their days.
    pub(super) fn odds_card(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        if self.fresh_odds().is_none_or(|it| it.odds.results.is_none()) {
            return self.run_button(ui, keys);
        }
        let mut clicked = None;
        panels::card(ui, theme::OUTLINE, |ui| {
            if let Some(counting) = &mut self.counting {
                headline(ui, counting, 34.0);
                clicked = charts::dots(ui, counting, 25, Some(self.project.seed));
            }
        });
        clicked.into_iter().for_each(|seed| self.replay(seed));
    }

    fn findings(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        let is_fresh = self.fresh_odds().is_some();
        let Some(counting) = &mut self.counting else {
            return;
        };
        let mut clicked = None;
        panels::card(ui, theme::OUTLINE, |ui| {
            ui.multiply_opacity(if is_fresh { 1.0 } else { 0.45 });
            headline(ui, counting, 54.0);
            clicked = charts::dots(ui, counting, 20, None);
            widgets::muted(ui, "Each dot is a day. Click one to watch it.");
        });
        clicked = causes(ui, counting).or(clicked);
        let results = counting.odds.results.as_ref();
        let warnings = results.map_or_else(Vec::new, |results| results.tally.warnings());
        let warnings = warnings.iter().take(WARNINGS_SHOWN);
        let warnings = Vec::from_iter(warnings.map(|(text, _)| format!("Warning: {text}")));
        self.tell(ui, &warnings.join("\n"));
        self.sweep_conclusion(ui);
        panels::button_row(ui, |ui| {
            if ui.button("Save the report").clicked() {
                self.ask_to_save_as(Thing::Report);
            }
            keys::button(ui, keys, Key::Y, "Copy the command", false);
        });
        let robot = RichText::new("The odds are only as good as the robot's figures.");
        if ui.link(robot.size(13.0)).clicked() {
            self.tab = Tab::Robot;
        }
        clicked.into_iter().for_each(|seed| self.replay(seed));
    }

    fn time_limit(&mut self, ui: &mut Ui) {
        let mut limit = self.project.options.time_limit;
        let (mut has_one, mut is_settled) = (limit.is_some(), false);
        ui.horizontal(|ui| {
            if ui
                .checkbox(&mut has_one, "It must finish in time")
                .changed()
            {
                (limit, is_settled) = (has_one.then_some(USUAL_LIMIT_SECONDS), true);
            }
            if let Some(seconds) = &mut limit {
                let field = DragValue::new(seconds).range(1.0..=3600.0).max_decimals(1);
                let field = ui.add(field.suffix(" s").update_while_editing(false));
                is_settled |= field.drag_stopped() || field.changed() && !field.dragged();
            }
        });
        self.project.options.time_limit = limit;
        if is_settled {
            self.refresh();
        }
    }
}

/// The share that succeeded, in large figures.
fn headline(ui: &mut Ui, counting: &Counting, size: f32) {
    let tally = counting.odds.results.as_ref().map(|results| &results.tally);
    let rate = tally.and_then(|tally| tally.levels.get(&counting.level()).copied());
    let rate = rate.unwrap_or_default();
    let idle = counting.laps().len() - rate.of as usize;
    let Some((share, [low, high])) = rate.share().zip(rate.interval()) else {
        widgets::muted(ui, "No run has set out.");
        return;
    };
    let [share_in_words, low, high] = [share, low, high].map(|share| percent_to(share, 0));
    ui.horizontal(|ui| {
        widgets::bold(ui, &share_in_words, size, colour_of(share));
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add_space((size - 34.0) * 0.6 + 1.0);
            ui.label(format!("{} of {} succeed", rate.passed, rate.of));
            let range = widgets::muted(ui, format!("likely {low} to {high}"));
            range.on_hover_text("The 95% interval. More runs narrow it.");
        });
    });
    if let Some(setting) = counting.setting() {
        widgets::muted(ui, format!("With {}", printable(&setting)));
    }
    if idle > 0 {
        widgets::muted(
            ui,
            format!("{} rightly stayed at home.", counted(idle, "other")),
        );
    }
}

/// Commonest first. Gives the day that was asked for.
fn causes(ui: &mut Ui, counting: &Counting) -> Option<u64> {
    let mut failed = counting.laps();
    failed.retain(|lap| lap.cause.is_some());
    failed.sort_by_key(|lap| lap.cause);
    let mut kinds = Vec::from_iter(failed.chunk_by(|one, other| one.cause == other.cause));
    kinds.sort_by_key(|laps| std::cmp::Reverse(laps.len()));
    let mut clicked = None;
    for laps in kinds {
        let why = laps[0].cause.map_or("", |cause| cause.describe());
        let words = RichText::new(format!("On {}, {why}.", counted(laps.len(), "day")));
        ui.label(words.size(14.0).color(theme::DANGER));
        let link = RichText::new(format!("Watch day {}", laps[0].seed));
        if ui.link(link.size(14.0)).clicked() {
            clicked = Some(laps[0].seed);
        }
    }
    clicked
}
