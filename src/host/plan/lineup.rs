//! Each version that a batch of trials needs, built once: one for each level of a sweep, or the two that are compared.

use std::path::Path;

use super::{MissionOptions, MissionPlan, Program};
use crate::arena::{Board, Rules};
use crate::mind::Only;
use crate::robot::parts::RobotFile;
use crate::robot::{Pilot, RobotText};
use crate::sim::{Mission, Missions, Simulation, Verdict};
use crate::text::InputError;
use crate::trials::{Against, Batch, Request, Sweep, Version};

pub(crate) struct Lineup {
    pub batch: Batch,
    pub versions: Vec<MissionPlan>,
}

impl Lineup {
    /// `load` reads a folder of boards, and `tell` is given what the user should know about their files.
    pub fn prepare(
        mut options: MissionOptions,
        mut request: Request,
        load: impl FnOnce(&Path, Rules) -> Result<Vec<(String, Board)>, InputError>,
        tell: impl Fn(String),
    ) -> Result<Self, InputError> {
        options.need_gold |=
            request.only == Some(Only::Winnable) && !matches!(options.program, Program::Agent(_));
        let second = (request.against.as_deref()).map(|named| options.program.sibling(named));
        let second = second.transpose()?;
        let first = match &mut request.sweep {
            Some(sweep) => {
                let first = options.at(sweep, sweep.values[0]).plan(&tell)?;
                sweep.fit(first.holds);
                first
            }
            None => options.plan(&tell)?,
        };
        let rules = first.missions.template.rules;
        let mut batch = Batch::new(request, &first, &options.chosen(), |path| load(path, rules))?;
        let mut versions = Vec::new();
        if let Some(sweep) = &batch.sweep {
            // The far end is the likeliest to be refused, so it comes first.
            for &value in sweep.values[1..].iter().rev() {
                versions.push(options.at(sweep, value).plan_like(&first, sweep)?);
            }
        } else if let Some(program) = second {
            let names = [&options.program, &program].map(|program| program.options().remove(0).1);
            let options = MissionOptions { program, ..options };
            let second = options.plan(&tell)?;
            if second.missions.template.rules != rules {
                let problem =
                    "is for another course's rules; compare two agents for the same course";
                return Err(InputError::new(problem).in_file(&names[1]));
            }
            batch.against = Some(Against::new(names, &options.chosen()));
            versions.push(second);
        }
        versions.push(first);
        versions.reverse();
        Ok(Self { batch, versions })
    }
}

impl MissionOptions {
    /// With one of a sweep's values.
    pub fn at(&self, sweep: &Sweep, value: f64) -> Self {
        let mut options = self.clone();
        match sweep.fault {
            Some(fault) => options.faults.push((fault, value)),
            None => options.set(sweep.name.clone(), value.to_string()),
        }
        options
    }

    /// The plan of another level of a sweep. It shares the floor, and the program unless that has changed.
    fn plan_like(&self, first: &MissionPlan, sweep: &Sweep) -> Result<MissionPlan, InputError> {
        let mut plan = MissionPlan {
            robot: self.robot_text()?,
            ..first.clone()
        };
        let RobotFile { spec, parts } = plan.robot.read()?;
        let template = &mut plan.missions.template;
        let is_rewired = parts.wiring != template.parts.wiring;
        (template.robot, template.parts) = (spec, parts.into());
        template.robot_file = Some(plan.robot.to_string().into());
        template.settings.clone_from(&self.settings);
        if let Program::Firmware(path, libraries) = &self.program
            && (sweep.is_constant() || is_rewired)
        {
            (plan.pilot, _) = self.firmware(path, libraries, template)?;
        }
        plan.missions.faults.clone_from(&self.faults);
        Ok(plan)
    }
}

impl Version for MissionPlan {
    fn missions(&self) -> &Missions {
        &self.missions
    }

    fn robot(&self) -> &RobotText {
        &self.robot
    }

    fn start(&self, mission: &Mission) -> Result<Pilot, InputError> {
        self.pilot.start(mission)
    }

    fn judge(&self, run: &Simulation) -> Option<Verdict> {
        self.pilot.verdict_on(run)
    }
}
