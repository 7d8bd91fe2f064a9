//! A batch of trials on this computer's cores, and the shards that other computers ran.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::board_folder::load_boards;
use super::digest::{digest, digest_by_content};
use super::{DriverSpec, catch_interrupts, interrupted, workers};
use crate::host::plan::Lineup;
use crate::host::{MissionOptions, PilotSpec, files};
use crate::sim::{Rink, Verdict};
use crate::text::{InputError, decode_text};
use crate::trials::{Keep, Request, Results, Shard, Trials};

const MAX_SHARD_KIB: u64 = 256 << 10;

/// A batch, or one shard of it, that is ready to run.
pub(crate) struct Campaign {
    lineup: Lineup,
    shard: Shard,
}

impl Campaign {
    /// `tell` is given what the user should know about their files.
    pub fn prepare(
        options: &MissionOptions,
        request: Request,
        shard: Option<Shard>,
        tell: impl Fn(String),
    ) -> Result<Self, InputError> {
        let only = request.only;
        let load = |path: &Path, rules| Ok(load_boards(path, rules, only, &tell)?.boards);
        let mut lineup = Lineup::prepare(options.clone(), request, load, &tell)?;
        lineup.batch.fingerprint = shard.map(|_| fingerprint(options, &lineup));
        let shard = shard.unwrap_or(Shard::WHOLE);
        Ok(Self { lineup, shard })
    }

    pub fn runs(&self) -> u64 {
        self.shard.share_of(self.lineup.batch.tasks())
    }

    /// Runs until done, Ctrl-C, or a program that will not start. What has finished is always returned.
    pub fn run(
        self,
        jobs: usize,
        keep: Keep,
        progress: &(dyn Fn(&Verdict) + Sync),
    ) -> (Results, Option<InputError>) {
        let (runs, Lineup { batch, versions }) = (self.runs(), self.lineup);
        // A user's program is a process, and `jobs` says how many of those there are.
        let (jobs, most_abreast) = match &versions[0].pilot {
            PilotSpec::Agent(_) => (jobs, Rink::MOST_ROBOTS),
            PilotSpec::Driver(DriverSpec::Serial(_)) => (1, 1),
            _ => (jobs, 1),
        };
        catch_interrupts();
        let trials = Trials {
            // With few runs, one worker must not take them all.
            abreast: (runs / (2 * jobs as u64)).clamp(1, most_abreast as u64) as usize,
            batch,
            shard: self.shard,
            versions: &versions,
            is_interrupted: &interrupted,
            workers: &workers(jobs),
            keep,
            progress,
        };
        trials.run()
    }
}

/// A digest of what each option came to in the first mission, whatever their files' names.
fn fingerprint(
    options: &MissionOptions,
    Lineup { batch, versions }: &Lineup,
) -> BTreeMap<String, String> {
    let (mut digests, program) = (BTreeMap::<String, String>::new(), options.program.options());
    for option @ (name, value) in &options.chosen() {
        let more = match *name {
            // These change how a program is reached, and no result.
            "timeout" | "baud" => continue,
            _ if *name != "agent" && program.contains(option) => digest_by_content(value),
            _ => digest(value),
        };
        *digests.entry((*name).to_owned()).or_default() += &more;
    }
    let (first, boards) = (
        versions[0].missions.of_seed(Some(batch.first_seed)),
        &batch.picks.boards,
    );
    let read = [
        ("robot", format!("{:?}", (&first.robot, &first.parts))),
        ("board", format!("{:?}", first.board)),
        ("rules", format!("{:?}", first.rules)),
        ("floor", format!("{:?}", &*first.task)),
        ("facing", format!("{:?}", first.facing)),
        ("fault", format!("{:?}", first.conditions)),
    ];
    let boards = (!boards.is_empty()).then(|| ("boards", format!("{boards:?}")));
    let settings = BTreeSet::from_iter(&options.settings);
    let settings = (!settings.is_empty()).then(|| ("set", format!("{settings:?}")));
    let read = read.into_iter().chain(boards).chain(settings);
    digests.extend(read.map(|(name, text)| (name.to_owned(), digest(&text))));
    let second = batch.against.as_ref().map(|against| &against.names[1]);
    digests.extend(second.map(|named| ("against".to_owned(), digest_by_content(named))));
    digests
}

pub(crate) fn merge_shards(paths: &[PathBuf]) -> Result<Results, InputError> {
    let read = |path: &Path| {
        let text = decode_text(&files::read_bytes(path, MAX_SHARD_KIB)?);
        Results::parse_shard(&text).map_err(|error| error.in_file(path))
    };
    Results::merge(paths.iter().map(|path| (path.as_path(), read(path))))
}
