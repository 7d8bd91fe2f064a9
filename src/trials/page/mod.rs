//! Results as a page.

mod charts;
mod floor;
mod tuning;

use maud::{Markup, html};

use super::Results;
use super::batch::as_typed;
use super::tally::{BINS, Tally, Warned};
use super::text::percent;
use super::times::Seconds;
use crate::sim::Fault;
use crate::text::page::{command, page};
use crate::text::{counted, printable};

fn lines(message: &str) -> Markup {
    html! { pre { @for line in message.lines() { (printable(line)) "\n" } } }
}

impl Results {
    pub fn to_page(&self) -> String {
        let Self { batch, tally, .. } = self;
        let sweep = (batch.sweep.clone()).map(|sweep| as_typed("sweep", &String::from(sweep)));
        let against =
            (batch.against.as_ref()).map(|against| as_typed("against", &against.names[1]));
        let (runs, seed, varied) = (
            batch.seeds,
            batch.first_seed,
            sweep.or(against).unwrap_or_default(),
        );
        let body = html! {
            (command(&format!("crabbot trials --runs {runs} --seed {seed}{}{}{varied}", batch.options, batch.picks.options)))
            @if let Some(shortfall) = self.shortfall() { p.notice { (shortfall) } }
            @match (self.curve(), self.comparison()) {
                (Some(curve), _) => (self.sweep_section(&curve)),
                (_, Some(comparison)) => (self.comparison_section(comparison)),
                _ => (self.tiles()),
            }
            (self.warnings(tally, &batch.options))
            @if batch.against.is_none() { div.pair { (self.overview()) (self.causes()) } }
            @if let Some(doubts) = self.doubts() { (tuning::guesses(&doubts)) }
            (self.faults())
            (self.gallery())
        };
        let small_print = "A run succeeds if it ends at home or finishes its task, and keeps to its plan where it has \
                           one. Under --only winnable, your program needs the gold too. Ranges are 95% Wilson intervals.";
        page("Crabbot trials", &body, small_print)
    }

    fn overview(&self) -> Markup {
        html! {
            section {
                h2 { "Where it drove" }
                (floor::overview(&self.batch, &self.tally))
                p {
                    span.good { "━" } " the first successes \u{2002} "
                    span.bad { "━" } " the first failures \u{2002} "
                    span.bad { "✕" } " where a failure ended"
                    @if floor::varies(&self.batch) { br; "Each seed has its own walls. These are the first." }
                }
            }
        }
    }

    fn tiles(&self) -> Markup {
        let (tally, success) = (&self.tally, self.tally.success);
        let likely =
            |[low, high]: [f64; 2]| format!("likely {} to {}", percent(low), percent(high));
        let range = success
            .interval()
            .map_or("no run left home".to_owned(), likely);
        html! {
            div.tiles {
                section { b { (success.share().map_or("–".to_owned(), percent)) } " success" p { (range) } }
                section { b { (success.of) } " runs set out" p { (success.passed) " came through" } }
                section { b { (tally.failures.len()) } " failed" p { "each can be replayed" } }
                @if let idle @ 1.. = tally.runs - success.of {
                    section { b { (idle) } " stayed home" p { "and are not in the rate" } }
                }
                @if let Some(Seconds { median, best, worst }) = self.seconds(None) {
                    section { b { (format!("{median:.1} s")) } " median" p { (format!("best {best:.2}, worst {worst:.2}")) } }
                }
            }
        }
    }

    fn warnings(&self, tally: &Tally, options: &str) -> Markup {
        let warnings = tally.warnings();
        html! {
            @if !warnings.is_empty() {
                section.warnings {
                    h2 { "Warnings" }
                    @for (warning, Warned { runs, first_task }) in warnings {
                        div { b { "In " (counted(runs as usize, "run")) ": " } (printable(warning)) }
                        (command(&self.batch.replay_with(options, first_task)))
                    }
                }
            }
        }
    }

    fn causes(&self) -> Markup {
        let tally = &self.tally;
        let bar = |name: &str, count: u64, of: u64, tone: &str| {
            let width = format!("width:{:.1}%", 100.0 * count as f64 / of as f64);
            html! { div.bar { span { (name) } div { i.(tone) style=(width) {} } b { (count) } } }
        };
        html! {
            section {
                h2 { "How the runs ended" }
                @for (outcome, &count) in &tally.outcomes {
                    (bar(outcome.name(), count, tally.runs, if outcome.is_success() { "good" } else { "bad" }))
                }
                h2 { "Why they failed" }
                @if tally.failures.is_empty() { p { "None did." } }
                @for (cause, count, first) in tally.causes() {
                    (bar(cause.name(), count as u64, tally.failures.len() as u64, "bad"))
                    p.why { (cause.describe()) }
                    (command(&self.batch.replay(first.task)))
                    @if let Some(message) = &first.message { (lines(message)) }
                }
            }
        }
    }

    /// The failure rate across each fault that varied. A slope shows the fault that matters.
    fn faults(&self) -> Markup {
        let varied: Vec<_> = (Fault::ALL.into_iter().zip(&self.tally.by_fault))
            .filter(|(_, bins)| bins.iter().filter(|bin| bin.of > 0).count() > BINS / 2)
            .collect();
        let bins = varied.iter().flat_map(|(_, bins)| bins.iter());
        let worst = bins
            .filter_map(|bin| Some(1.0 - bin.share()?))
            .fold(0.0, f64::max);
        html! {
            @if !(varied.is_empty() || self.tally.failures.is_empty() || self.batch.sweep.is_some()) {
                section {
                    h2 { "Which fault matters" }
                    p {
                        "The share of runs that failed, across the range that each fault is drawn from. "
                        "Look for a slope or a valley; a ragged level is only chance."
                    }
                    div.faults { @for (fault, bins) in varied { (charts::fault(fault, bins, worst)) } }
                }
            }
        }
    }

    fn gallery(&self) -> Markup {
        let Self { batch, tally, .. } = self;
        html! {
            @if !tally.failures.is_empty() {
                section {
                    h2 { "The first failures of each cause" }
                    div.gallery {
                        @for (cause, ..) in tally.causes() {
                            @for example in tally.examples.iter().filter(|kept| kept.cause == Some(cause)) {
                                figure {
                                    (floor::single(batch, example))
                                    figcaption {
                                        b { (cause.name()) } ", " (batch.title(example.task)) br;
                                        "The robot " (cause.deed(example.outcome)) "."
                                        @if let (Some(_), Some(message)) = (&example.impact, &example.message) { (lines(message)) }
                                        p { (printable(&example.conditions)) }
                                        (command(&batch.replay(example.task)))
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
