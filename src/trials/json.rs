//! Results as JSON: the summary for scripts, and within a shard's, all that a merge needs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::Results;
use super::comparison::{Comparison, FALSE_ALARMS};
use super::curve::{Curve, Point};
use super::guesses::{Doubts, Mover};
use super::tally::{Rate, Tally, Warned};
use super::times::Seconds;
use crate::arena::Outcome;
use crate::task::Cause;
use crate::text::InputError;

/// Part of every stored checksum, so it must not follow the program's version.
const SALT: &str = "0.1.0";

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
    seconds: Option<Seconds>,
    on_plan_left_home: Option<Value>,
    /// Of walls, in all of the runs.
    touches: u64,
    causes: Vec<Value>,
    warnings: Vec<&'a str>,
    warned: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guessed: Option<Value>,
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
        let warned = |(message, Warned { runs, first_task })| {
            let (seed, replay) = (batch.seed(first_task), batch.replay(first_task));
            json!({ "message": message, "runs": runs, "seed": seed, "replay": replay })
        };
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
            seconds: self.seconds(None),
            touches: tally.touches,
            causes: self.causes_json(tally, &batch.options),
            warnings: warnings(tally),
            warned: tally.warnings().into_iter().map(warned).collect(),
            sweep: self.curve().map(sweep),
            against: self
                .comparison()
                .map(|comparison| self.against_json(comparison)),
            guessed: self.doubts().map(guessed),
            failures: self,
            shard: is_shard.then(|| Sealed {
                checksum: self.checksum(),
                results: self,
            }),
        }
    }

    fn causes_json(&self, tally: &Tally, options: &str) -> Vec<Value> {
        let causes = tally.causes().into_iter().map(|(cause, count, first)| {
            json!({
                "cause": cause,
                "count": count,
                "seed": self.batch.seed(first.task),
                "replay": self.batch.replay_with(options, first.task),
                "message": first.message,
            })
        });
        causes.collect()
    }

    fn against_json(&self, comparison: Comparison) -> Value {
        let Comparison { against, second } = comparison;
        let side = |side: Option<usize>| side.map(|side| ["first", "second"][side]);
        let (wins, races) = (second.pairs.wins(), second.pairs.races());
        json!({
            "first": against.names[0],
            "second": against.names[1],
            "success": rate(second.tally.success),
            "seconds": second.times.seconds(),
            "causes": self.causes_json(&second.tally, &against.options),
            "warnings": warnings(&second.tally),
            "pairs": second.pairs.count,
            "better": side(wins.winner()),
            "only_succeeded": wins.wins,
            "p": wins.p(),
            "faster": side(races.winner()),
            "was_faster": races.wins,
            "p_faster": races.p(),
            "false_alarm_rate": FALSE_ALARMS,
        })
    }

    /// Reads what `--shard I/N --json` printed.
    pub fn parse_shard(text: &str) -> Result<Self, InputError> {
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
        let bytes = serde_json::to_vec(&(SALT, self)).unwrap_or_default();
        let hash = bytes.iter().fold(0_u64, |hash, &byte| {
            hash.wrapping_mul(1_000_003).wrapping_add(byte.into())
        });
        format!("{hash:016x}")
    }
}

fn rate(rate: Rate) -> Value {
    json!({ "passed": rate.passed, "of": rate.of, "rate": rate.share(), "interval": rate.interval() })
}

fn warnings(tally: &Tally) -> Vec<&str> {
    tally.warnings().into_iter().map(|(text, _)| text).collect()
}

fn sweep(curve: Curve) -> Value {
    let level = |point: &Point| json!({ "value": point.value, "success": rate(point.success), "seconds": point.seconds });
    json!({
        "name": curve.sweep.name,
        "fault": curve.sweep.fault.map(|fault| fault.name()),
        "stands": curve.stands(),
        "fastest": curve.fastest().map(|level| curve.points[level].value),
        "levels": Vec::from_iter(curve.points.iter().map(level)),
    })
}

fn guessed(doubts: Doubts) -> Value {
    let mover = |mover: &Mover| {
        json!({
            "key": mover.key,
            "off_by": mover.doubt.share,
            "success": mover.on_success,
            "seconds": mover.on_time,
            "how_to_measure": mover.doubt.how_to_measure,
        })
    };
    json!({
        "keys": doubts.keys,
        "extra_runs": doubts.extra_runs,
        "success_as_guessed": rate(doubts.as_guessed),
        "success_when_off": rate(doubts.when_off),
        "measure_first": Vec::from_iter(doubts.movers.iter().map(mover)),
    })
}

fn list_failures<Out: Serializer>(results: &&Results, out: Out) -> Result<Out::Ok, Out::Error> {
    out.collect_seq(results.tally.failures.iter().map(|failure| {
        let seed = results.batch.seed(failure.task);
        let mut entry = json!({ "seed": seed, "outcome": failure.outcome, "cause": failure.cause });
        if failure.cause == Cause::HitWall {
            entry["hit_at"] = json!(failure.end);
        }
        if let Some((option, setting)) = results.batch.setting(failure.task) {
            entry[option] = setting.into();
        }
        entry
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::MissionOptions;
    use crate::text::{decode_text, fuzz};
    use crate::trials::{Batch, Keep, Request, Trials};

    #[test]
    fn fuzz_shard_files() {
        let options = MissionOptions {
            time_limit: Some(1.0),
            ..MissionOptions::default()
        };
        let plan = options.plan(drop).unwrap();
        let request = Request {
            runs: Some(4),
            sweep: Some("battery=0.5:1:2".parse().unwrap()),
            ..Request::default()
        };
        let batch = Batch::new(request, &plan, &[], |_| unreachable!()).unwrap();
        let trials = Trials {
            batch,
            shard: "2/3".parse().unwrap(),
            versions: &[plan.clone(), plan],
            is_interrupted: &|| false,
            abreast: 2,
            workers: &|work| work(),
            keep: Keep {
                paths: true,
                idle_runs: true,
            },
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
