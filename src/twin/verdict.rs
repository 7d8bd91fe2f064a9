//! A summary in words, which claim no more than was checked.

use std::fmt;

use serde::Serialize;

use super::checks::Coverage;
use super::summary::{Estimate, Summary};
use crate::task::Cause;
use crate::telemetry::{Naming, Profile};
use crate::text::{listed, printable};

const SQUARES_SHOWN: usize = 60;
const ALERTS_SHOWN: usize = 20;
const NAMES_SHOWN: usize = 16;

#[derive(Serialize)]
struct Json<'a> {
    headline: String,
    #[serde(flatten)]
    summary: &'a Summary,
    checks: Vec<Coverage>,
    notes: Vec<&'a str>,
    names: Vec<&'a str>,
    profile: Option<String>,
}

impl Summary {
    pub fn to_json(&self) -> impl Serialize {
        Json {
            headline: self.headline(),
            summary: self,
            checks: self.evidence.coverage(),
            notes: self.notes.iter().map(|note| note.text.as_str()).collect(),
            names: self.names(),
            profile: self.offered_profile(),
        }
    }

    /// The first thing that went wrong and what kind of fault it was, or else how sure it is that none did.
    pub fn headline(&self) -> String {
        let reboots = self.reboots_in_words();
        let cut = self.was_cut.then(|| self.cut_in_words());
        let doubt = self.notes.iter().find(|note| note.casts_doubt);
        let doubt = doubt.map(|note| note.text.clone()).or_else(|| {
            let (rejected, lines) = (self.rejected, self.lines);
            (rejected > 2 && rejected * 10 > lines)
                .then(|| format!("{rejected} lines or values were rejected, in {lines} lines."))
        });
        let finding = if let Some(fault) = &self.first_fault {
            let (cause, seconds) = (fault.cause.describe(), fault.seconds);
            let is_first = self
                .first_reboot_seconds
                .is_none_or(|reboot| reboot >= seconds);
            let lead = if is_first {
                "The first thing to go wrong"
            } else {
                "The next thing to go wrong"
            };
            let fault = format!("{lead} was {cause}, at {seconds:.1} s. {}", fault.message);
            let sentences = if is_first {
                [Some(fault), reboots, cut]
            } else {
                [reboots, Some(fault), cut]
            };
            return Vec::from_iter(sentences.into_iter().flatten()).join(" ");
        } else if let Some(outcome) = self.outcome.filter(|outcome| !outcome.is_success()) {
            let is_at_a_wall =
                (self.last_touch_seconds).is_some_and(|touch| self.robot_seconds - touch < 1.0);
            let deed = match is_at_a_wall {
                true => Cause::HitWall.deed(outcome),
                false => outcome.describe(),
            };
            format!("The robot {deed}, though its own lines show no fault.")
        } else if let Some(outcome) = self.outcome.filter(|_| !self.evidence.has_square) {
            let deed = outcome.describe();
            format!("The robot {deed}. Its lines give no squares to check.")
        } else if self.samples == 0 && self.was_cut {
            return self.cut_in_words();
        } else if self.samples == 0 {
            "No samples were read. Print each on one line, such as `t:1200 x:10 y:25 h:90`, or \
             describe the robot's own prints with --profile."
                .to_owned()
        } else if self.pose.is_none() {
            let mut names: Vec<String> = self
                .names()
                .into_iter()
                .map(|n| printable(n).into())
                .collect();
            if names.len() > NAMES_SHOWN {
                let more = names.split_off(NAMES_SHOWN).len();
                names.push(format!("{more} more"));
            }
            format!(
                "No pose was found, so the run could not be checked. The robot printed {}.",
                listed(&names, "and")
            )
        } else if !self.evidence.has_square {
            "The pose is only a guess from the motor commands, so the run could not be checked."
                .to_owned()
        } else if reboots.is_some() {
            "Unless it was reset, check its battery and wiring.".to_owned()
        } else if doubt.is_some() {
            "No fault was found, but the stream could not all be trusted.".to_owned()
        } else if self.was_cut {
            "No fault was found up to there.".to_owned()
        } else if self.evidence.coverage().iter().all(|check| check.ran) {
            "Nothing went wrong.".to_owned()
        } else {
            "Nothing went wrong in what could be checked.".to_owned()
        };
        Vec::from_iter([cut, reboots, Some(finding), doubt].into_iter().flatten()).join(" ")
    }

    pub fn reboots_in_words(&self) -> Option<String> {
        self.first_reboot_seconds.map(|seconds| match self.reboots {
            1 => format!("The robot rebooted at {seconds:.1} s."),
            count => format!("The robot rebooted {count} times, first at {seconds:.1} s."),
        })
    }

    pub fn cut_in_words(&self) -> String {
        match self.samples {
            0 => "This recording was cut off before its first sample.".to_owned(),
            _ => format!("This recording was cut off at {:.1} s.", self.robot_seconds),
        }
    }

    /// Those that the headline does not give.
    pub fn other_notes(&self) -> impl Iterator<Item = &str> {
        let (headline, notes) = (self.headline(), self.notes.iter());
        (notes.map(|note| note.text.as_str())).filter(move |note| !headline.contains(note))
    }

    /// Every name that gave a number: our fields, and then the robot's own.
    pub fn names(&self) -> Vec<&str> {
        let fields = self
            .evidence
            .printed()
            .into_iter()
            .map(|field| field.name());
        fields
            .chain(self.namings.iter().map(|naming| naming.name.as_str()))
            .collect()
    }

    /// For a robot that gave no pose: a profile to start from, with a guess at each name.
    fn offered_profile(&self) -> Option<String> {
        let unnamed = self.namings.first().filter(|_| self.pose.is_none())?;
        let guessed = Naming::apply(&self.namings, &Profile::default()).ok()?;
        let mut text = guessed.text().to_owned();
        if !text.contains("[fields]") {
            text += "[fields]\n";
        }
        let is_numbered = unnamed.name == "col1";
        for naming in self
            .namings
            .iter()
            .filter(|n| n.field.is_none())
            .take(NAMES_SHOWN)
        {
            text += &format!("# FIELD = {{ from = {:?} }}\n", naming.name);
        }
        if self.namings.iter().any(|naming| naming.field.is_none()) {
            text += "# FIELD is one of t, x, y, h, l, r, ml, mr, cx, cy and percept.\n";
        }
        text += match is_numbered {
            true => "# Or name the columns in order, as in --columns t,l,r\n",
            false => {
                "# Add unit = \"cm\", \"s\" or \"rad\" to any that is not in mm, ms or degrees.\n"
            }
        };
        Some(text)
    }

    /// A line for the checks that ran, and one for each reason why others did not.
    pub fn checks(&self) -> Vec<String> {
        let mut coverage = self.evidence.coverage();
        let mut needs = vec![None];
        needs.extend(coverage.iter().map(|check| check.needs));
        let line = |need: Option<&str>| {
            let checks = coverage.extract_if(.., |check| check.needs == need);
            let checks = Vec::from_iter(checks.map(|check| check.check.describe())).join(", ");
            (!checks.is_empty()).then(|| match need {
                Some(need) => format!("skipped  {checks}, for want of {need}"),
                None => format!("checked  {checks}"),
            })
        };
        needs.into_iter().filter_map(line).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.headline())?;
        write!(
            out,
            "  read     {} samples in {} lines, over {:.1} s of robot time\n  \
             link     {} rejected, {} reboots, {} reconnects",
            self.samples,
            self.lines,
            self.robot_seconds,
            self.rejected,
            self.reboots,
            self.reconnects
        )?;
        if let Some(Estimate { pose, source }) = self.pose {
            // Adding zero turns -0 into 0.
            let [x, y, h] = [pose.x, pose.y, pose.h].map(|value| value.round() + 0.0);
            let source = source.name();
            write!(out, "\n  pose     x {x} mm, y {y} mm, h {h}° ({source})")?;
        }
        if !self.squares.is_empty() {
            write!(out, "\n  squares ")?;
            for square in self.squares.iter().take(SQUARES_SHOWN) {
                write!(out, " {square}")?;
            }
            if self.squares.len() > SQUARES_SHOWN {
                write!(out, " and {} more", self.squares.len() - SQUARES_SHOWN)?;
            }
        }
        for line in self.checks() {
            write!(out, "\n  {line}")?;
        }
        for note in self.other_notes() {
            write!(out, "\n  note     {note}")?;
        }
        for alert in self.alerts.iter().take(ALERTS_SHOWN) {
            let (seconds, kind) = (alert.seconds, alert.kind.name());
            write!(
                out,
                "\n  alert    {seconds:.1} s, {kind}: {}",
                alert.message
            )?;
        }
        if self.alerts.len() > ALERTS_SHOWN {
            let more = self.alerts.len() - ALERTS_SHOWN;
            write!(out, "\n  and {more} more alerts, which --json lists")?;
        }
        if let Some(profile) = self.offered_profile() {
            write!(
                out,
                "\n\nA profile to start from. Save it as profile.toml, check it, and add --profile profile.toml:\n"
            )?;
            for line in profile.lines() {
                write!(out, "\n{}", printable(line))?;
            }
        }
        Ok(())
    }
}
