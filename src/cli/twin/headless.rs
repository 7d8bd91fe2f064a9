//! Following a source in the terminal.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Args;
use crate::cli::folding::Folder;
use crate::cli::{Failure, notify};
use crate::host::native::Outlet;
use crate::host::port::Source;
use crate::host::twin::{Config, Follower, Status};
use crate::host::{catch_interrupts, interrupted};
use crate::robot::Pose;
use crate::task::Cause;
use crate::telemetry::Event;
use crate::text::printable;
use crate::twin::{Detail, KeyPrompt, LinkState};

#[derive(Serialize)]
struct StreamLine {
    t: f64,
    #[serde(flatten)]
    pose: Pose,
}

pub(super) fn run(config: &Config, args: &Args) -> Result<(), Failure> {
    catch_interrupts();
    let detail = if args.stream {
        Detail::Poses
    } else {
        Detail::Events
    };
    let mut follower = Follower::open(config, detail)?;
    let (outlet, mut bulletin) = (Outlet::open(), Bulletin::default());
    let mut folder = Folder::default();
    // A file or a pipe waits for us, but a robot does not.
    let (can_wait, mut all_printed) = (!config.source.is_two_way(), true);
    while !follower.has_ended() {
        bulletin.update(&follower);
        let is_unwanted = outlet.error().is_some() && args.record.is_none();
        if interrupted() || is_unwanted {
            follower.stop();
        } else if can_wait && outlet.is_full() {
            follower.idle();
        } else {
            follower.advance();
        }
        let lines = take_lines(&mut follower, &mut folder, args)?;
        if can_wait || !outlet.is_full() {
            outlet.print(lines);
        } else {
            all_printed = false;
        }
    }
    bulletin.update(&follower);
    let (summary, was_read) = (follower.summary(), follower.check());
    if follower.was_cut() {
        notify("This recording was cut off. It has been read up to the cut.");
    }
    if was_read.is_ok() && args.json {
        let line = serde_json::to_string(&summary.to_json()).map_err(io::Error::other)?;
        outlet.print((line + "\n").into());
    } else if was_read.is_ok() && !args.stream {
        outlet.print(format!("\n{summary}\n").into());
    }
    if !(outlet.drain(|| interrupted() || follower.is_past_its_time()) && all_printed) {
        notify("Some lines were not printed, because nothing was reading them.");
    }
    was_read?;
    outlet.error().map_or(Ok(()), Err)?;
    if args.stream {
        notify(summary);
    }
    // Ctrl-C is how a live run ends, but it leaves a file half read.
    if interrupted() && matches!(config.source, Source::File(_)) {
        return Err(Failure::Interrupted);
    }
    Ok(())
}

fn take_lines(follower: &mut Follower, folder: &mut Folder, args: &Args) -> io::Result<Vec<u8>> {
    // Someone who watches a live robot wants its latest line.
    let is_live = follower.status().live;
    let (mut out, mut lines) = (Vec::new(), Vec::new());
    for record in Vec::from_iter(follower.take_records()) {
        match record.event {
            Event::Pose { pose, .. } if args.stream => {
                let t = follower.robot_ms_at(record.t);
                serde_json::to_writer(&mut out, &StreamLine { t, pose })?;
                writeln!(out)?;
            }
            _ if args.stream || args.json => {}
            Event::Log(text) if !is_live => {
                lines.extend(folder.take_printed(record.t, format!("| {text}")));
            }
            event => lines.extend(
                words_for(&event)
                    .into_iter()
                    .flat_map(|text| folder.show(record.t, text)),
            ),
        }
    }
    if follower.has_ended() {
        lines.extend(folder.finish());
    }
    for (seconds, line) in lines {
        writeln!(out, "{seconds:7.1} s  {line}")?;
    }
    Ok(out)
}

fn words_for(event: &Event) -> Option<String> {
    Some(match event {
        Event::Log(text) => format!("| {text}"),
        Event::Reason(text) => format!("  {text}"),
        Event::Entered(square) => format!("on {square}"),
        Event::Sensed { square, percept } => {
            format!("at {square} it senses {}", percept.describe())
        }
        Event::Shot { direction, .. } => format!("shoots {}", direction.name()),
        Event::GoldTaken => "has the gold".to_owned(),
        Event::Reboot => "starts afresh".to_owned(),
        Event::Alert(alert) => format!("ALERT {}: {}", alert.kind.name(), alert.message),
        Event::Ended { outcome, cause, .. } => Cause::tell(*cause, *outcome),
        _ => return None,
    })
}

/// Tells the person, on standard error, of each change in the link and of the key to press.
#[derive(Default)]
struct Bulletin {
    told: Option<(Instant, Status)>,
}

impl Bulletin {
    fn update(&mut self, follower: &Follower) {
        let is_recent = |(when, _): &(Instant, _)| when.elapsed() < Duration::from_millis(20);
        if self.told.as_ref().is_some_and(is_recent) && !follower.has_ended() {
            return;
        }
        let now = follower.status();
        let before = self.told.take().map(|(_, status)| status);
        let before = before.as_ref();
        if let (None, Some(path)) = (before, &now.recording) {
            notify(format_args!("Recording to {}", printable(path)));
        }
        if now.live && !now.ended && before.is_none_or(|before| before.state != now.state) {
            let rate = now.baud.filter(|_| now.state == LinkState::Connected);
            let rate = rate.map_or_else(String::new, |baud| format!(" at {baud} baud"));
            notify(format_args!(
                "{}: {}{rate}",
                printable(&now.source),
                now.state.describe()
            ));
        }
        if let Some(error) = &now.recording_error
            && before.is_none_or(|before| before.recording_error.is_none())
        {
            notify(format_args!("crabbot: {error}. Mirroring goes on."));
        }
        if let Some(KeyPrompt {
            square,
            percept,
            answered: false,
        }) = now.key
            && now.live
            && before.is_none_or(|before| before.key != now.key)
        {
            notify(format_args!(
                "At {square}, press {} ({}).",
                percept.0,
                percept.describe()
            ));
        }
        self.told = Some((Instant::now(), now));
    }
}
