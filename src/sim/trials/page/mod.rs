//! Results as one HTML page, with no script and nothing to fetch.

mod charts;
mod floor;

use std::io::{self, Write};

use super::Results;
use super::tally::{BINS, Example};
use super::text::percent;
use crate::input::printable;
use crate::sim::Fault;

impl Results {
    pub fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>Crabbot trials</title>\n<style>\n{}</style></head><body><main>",
            include_str!("style.css")
        )?;
        self.write_headline(out)?;
        writeln!(out, r#"<div class="pair">"#)?;
        self.write_paths(out)?;
        self.write_causes(out)?;
        writeln!(out, "</div>")?;
        self.write_faults(out)?;
        self.write_gallery(out)?;
        writeln!(
            out,
            "<footer>Crabbot {}. A run succeeds if it ends at home, and keeps to its plan where it has one. \
             Ranges are 95% Wilson intervals.</footer>\n</main></body></html>",
            env!("CARGO_PKG_VERSION")
        )
    }

    fn write_headline(&self, out: &mut dyn Write) -> io::Result<()> {
        let (batch, tally) = (&self.batch, &self.tally);
        let sweep = batch.sweep.clone().map_or(String::new(), |sweep| {
            format!(" --sweep {}", String::from(sweep))
        });
        let command = format!(
            "crabbot trials --runs {} --seed {}{}{sweep}",
            batch.seeds, batch.first_seed, batch.options
        );
        writeln!(out, "<h1>Crabbot trials</h1>\n{}", code(&command))?;
        if let Some(shortfall) = self.shortfall() {
            writeln!(out, r#"<p class="notice">{shortfall}</p>"#)?;
        }
        if let Some(sweep) = &batch.sweep {
            let chart = charts::sweep(sweep, tally);
            return writeln!(
                out,
                "<section><h2>{}</h2>\n{chart}</section>",
                sweep.conclusion(tally)
            );
        }
        let success = tally.success;
        let range = success
            .interval()
            .map_or("no run left home".to_owned(), |[low, high]| {
                format!("likely {} to {}", percent(low), percent(high))
            });
        let tiles = [
            (
                success.share().map_or("–".to_owned(), percent),
                "success",
                range,
            ),
            (
                success.of.to_string(),
                "runs set out",
                format!("{} came through", success.passed),
            ),
            (
                tally.failures.len().to_string(),
                "failed",
                "each can be replayed".to_owned(),
            ),
            (
                (tally.runs - success.of).to_string(),
                "stayed home",
                "and are not in the rate".to_owned(),
            ),
        ];
        writeln!(out, r#"<div class="tiles">"#)?;
        for (figure, label, remark) in tiles {
            writeln!(
                out,
                "<section><b>{figure}</b> {label}<p>{remark}</p></section>"
            )?;
        }
        writeln!(out, "</div>")
    }

    fn write_paths(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "<section><h2>Where it drove</h2>\n{}\n<p><span class=\"good\">━</span> the first successes &ensp; \
             <span class=\"bad\">━</span> the first failures &ensp; <span class=\"bad\">✕</span> where a failure ended</p></section>",
            floor::overview(&self.batch, &self.tally)
        )
    }

    fn write_causes(&self, out: &mut dyn Write) -> io::Result<()> {
        let tally = &self.tally;
        let bar = |name: &str, count: u64, of: u64, tone: &str| {
            let width = 100.0 * count as f64 / of as f64;
            format!(
                r#"<div class="bar"><span>{name}</span><div><i class="{tone}" style="width:{width:.1}%"></i></div><b>{count}</b></div>"#
            )
        };
        writeln!(out, "<section><h2>How the runs ended</h2>")?;
        for (outcome, &count) in &tally.outcomes {
            let tone = if outcome.is_success() { "good" } else { "bad" };
            writeln!(out, "{}", bar(outcome.name(), count, tally.runs, tone))?;
        }
        writeln!(out, "<h2>Why they failed</h2>")?;
        if tally.failures.is_empty() {
            writeln!(out, "<p>None did.</p>")?;
        }
        for (cause, count, first) in tally.causes() {
            let bar = bar(
                cause.name(),
                count as u64,
                tally.failures.len() as u64,
                "bad",
            );
            let replay = code(&self.batch.replay(first.task));
            writeln!(
                out,
                "{bar}<p class=\"why\">{}</p>{replay}",
                cause.describe()
            )?;
            if let Some(message) = &first.message {
                let lines: Vec<String> = message.lines().map(escape).collect();
                writeln!(out, "<pre>{}</pre>", lines.join("\n"))?;
            }
        }
        writeln!(out, "</section>")
    }

    /// The failure rate across each fault that varied. A slope shows the fault that matters.
    fn write_faults(&self, out: &mut dyn Write) -> io::Result<()> {
        let varied: Vec<_> = (Fault::ALL.into_iter().zip(&self.tally.by_fault))
            .filter(|(_, bins)| bins.iter().filter(|bin| bin.of > 0).count() > BINS / 2)
            .collect();
        if varied.is_empty() || self.tally.failures.is_empty() || self.batch.sweep.is_some() {
            return Ok(());
        }
        let bins = varied.iter().flat_map(|(_, bins)| bins.iter());
        let worst = bins
            .filter_map(|bin| Some(1.0 - bin.share()?))
            .fold(0.0, f64::max);
        writeln!(
            out,
            "<section><h2>Which fault matters</h2><p>The share of runs that failed, across each fault's demo-day range. \
             Look for a slope or a valley; a ragged level is only chance.</p><div class=\"faults\">"
        )?;
        for (fault, bins) in varied {
            writeln!(out, "{}", charts::fault(fault, bins, worst))?;
        }
        writeln!(out, "</div></section>")
    }

    fn write_gallery(&self, out: &mut dyn Write) -> io::Result<()> {
        let causes = self.tally.causes();
        let examples_of = |cause| {
            let examples = self.tally.examples.iter();
            examples.filter(move |example| example.cause == Some(cause))
        };
        let failed: Vec<&Example> = causes
            .iter()
            .flat_map(|&(cause, ..)| examples_of(cause))
            .collect();
        if failed.is_empty() {
            return Ok(());
        }
        writeln!(
            out,
            r#"<section><h2>The first failures of each cause</h2><div class="gallery">"#
        )?;
        for example in failed {
            writeln!(
                out,
                "<figure>{}<figcaption><b>{}</b>, {}<br>The robot {}.<p>{}</p>{}</figcaption></figure>",
                floor::single(self.batch.grid, example),
                example.cause.map_or("", |cause| cause.name()),
                self.batch.title(example.task),
                example.outcome.describe(),
                escape(&example.conditions),
                code(&self.batch.replay(example.task))
            )?;
        }
        writeln!(out, "</div></section>")
    }
}

/// A command, which wraps between words and not at the dashes of a flag.
fn code(command: &str) -> String {
    let words = escape(command).replace(' ', "</span> <span>");
    format!("<code><span>{words}</span></code>")
}

/// Text made safe for HTML or XML, in an element or a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
