//! Results as JSON: the summary for scripts, and within a shard's, all that a merge needs.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::Results;
use super::tally::Rate;
use crate::arena::Outcome;
use crate::input::{InputError, decode_text};
use crate::sim::Cause;

const MAX_SHARD_BYTES: u64 = 256 << 20;

#[derive(Serialize)]
pub(crate) struct Json<'a> {
    runs: u64,
    complete: bool,
    outcomes: BTreeMap<Outcome, u64>,
    on_plan: Option<u64>,
    sim_seconds: f64,
    left_home: u64,
    stayed_home: u64,
    success: Value,
    on_plan_left_home: Option<Value>,
    causes: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<Value>,
    #[serde(serialize_with = "list_failures")]
    failures: &'a Results,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Sealed<&'a Results>>,
}

/// Results with a checksum, so that a merge can trust every count in them.
#[derive(Serialize, Deserialize)]
struct Sealed<Content> {
    checksum: String,
    results: Content,
}

impl Results {
    pub fn to_json(&self, is_shard: bool) -> Json<'_> {
        let (batch, tally) = (&self.batch, &self.tally);
        let has_plan = tally.on_plan.of == tally.runs;
        let count = |outcome| (outcome, tally.outcomes.get(&outcome).copied().unwrap_or(0));
        let causes = tally.causes().into_iter().map(|(cause, count, first)| {
            json!({
                "cause": cause,
                "count": count,
                "seed": batch.seed(first.task),
                "replay": batch.replay(first.task),
                "message": first.message,
            })
        });
        let sweep = batch.sweep.as_ref().map(|sweep| {
            let level = |(value, success)| json!({ "value": value, "success": rate(success) });
            let levels: Vec<Value> = sweep.levels(tally).into_iter().map(level).collect();
            json!({ "fault": sweep.fault.name(), "stands": sweep.stands(tally), "levels": levels })
        });
        Json {
            runs: tally.runs,
            complete: self.shortfall().is_none(),
            outcomes: Outcome::ALL.map(count).into(),
            on_plan: has_plan.then_some(tally.on_plan.passed),
            sim_seconds: tally.sim_seconds(),
            left_home: tally.left_home,
            stayed_home: tally.runs - tally.left_home,
            success: rate(tally.success),
            on_plan_left_home: has_plan.then(|| rate(tally.on_plan_away)),
            causes: causes.collect(),
            sweep,
            failures: self,
            shard: is_shard.then(|| Sealed {
                checksum: self.checksum(),
                results: self,
            }),
        }
    }

    /// Reads what `--shard I/N --json` printed.
    pub fn read_shard(path: &Path) -> Result<Self, InputError> {
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(MAX_SHARD_BYTES + 1).read_to_end(&mut bytes));
        let parsed = match read {
            Ok(length) if length as u64 <= MAX_SHARD_BYTES => {
                Self::parse_shard(&decode_text(&bytes))
            }
            Ok(_) => Err(InputError::new(format!(
                "is larger than the limit of {} MiB; use more shards",
                MAX_SHARD_BYTES >> 20
            ))),
            Err(error) => Err(InputError::new(format!("cannot be read: {error}"))),
        };
        parsed.map_err(|error| error.in_file(path))
    }

    fn parse_shard(text: &str) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct Printed {
            shard: Sealed<Results>,
        }
        const CURE: &str = "make it with `crabbot trials --shard I/N --json > FILE`";
        let Printed { shard } = serde_json::from_str(text).map_err(|error| {
            InputError::on_line(
                error.line(),
                format!("this is not a whole shard ({error}); {CURE}"),
            )
        })?;
        if shard.checksum != shard.results.checksum() {
            return Err(InputError::new(format!(
                "was changed, or comes from another version; {CURE}"
            )));
        }
        Ok(shard.results)
    }

    fn checksum(&self) -> String {
        let bytes = serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), self)).unwrap_or_default();
        let hash = bytes.iter().fold(0_u64, |hash, &byte| {
            hash.wrapping_mul(1_000_003).wrapping_add(byte.into())
        });
        format!("{hash:016x}")
    }
}

fn rate(rate: Rate) -> Value {
    json!({ "passed": rate.passed, "of": rate.of, "rate": rate.share(), "interval": rate.interval() })
}

fn list_failures<Out: Serializer>(results: &&Results, out: Out) -> Result<Out::Ok, Out::Error> {
    #[derive(Serialize)]
    struct Entry {
        seed: u64,
        outcome: Outcome,
        cause: Cause,
        #[serde(skip_serializing_if = "Option::is_none")]
        fault: Option<String>,
    }
    out.collect_seq(results.tally.failures.iter().map(|failure| Entry {
        seed: results.batch.seed(failure.task),
        outcome: failure.outcome,
        cause: failure.cause,
        fault: results.batch.setting(failure.task),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Board, Rules, Size};
    use crate::input::fuzz;
    use crate::sim::Mission;
    use crate::sim::trials::{Batch, Trials};

    #[test]
    fn fuzz_shard_files() {
        let mission = |seed| Mission {
            time_limit: Some(1.0),
            ..Mission::new(
                Board::random(Size::STANDARD, Rules::Crabbot, seed),
                Rules::Crabbot,
            )
        };
        let batch = Batch {
            options: String::new(),
            first_seed: 0,
            seeds: 4,
            sweep: Some("battery=0.5:1:2".parse().unwrap()),
            size: Size::STANDARD,
            grid: mission(0).grid,
        };
        let trials = Trials {
            batch,
            shard: "2/3".parse().unwrap(),
            mission: &mission,
            jobs: 1,
            keeps_paths: true,
            progress: &|_| {},
        };
        let (results, _) = trials.run();
        let printed = serde_json::to_string(&results.to_json(true)).unwrap();
        assert_eq!(Results::parse_shard(&printed).unwrap().tally, results.tally);
        fuzz::run(&[printed.as_bytes()], |bytes| {
            if let Ok(read) = Results::parse_shard(&decode_text(bytes)) {
                assert_eq!((&read.batch, &read.tally), (&results.batch, &results.tally));
            }
        });
    }
}
