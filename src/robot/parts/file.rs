//! A robot file, read once into its figures and its parts.

use super::wiring::Loom;
use super::{Parts, operator, sensor};
use crate::robot::RobotSpec;
use crate::robot::settings::owner_and_key;
use crate::text::keys::{Read, Value, nearest, read_toml};
use crate::text::quoted;

const MAX_RULES: usize = 256;
const MAX_GUESSES: usize = 256;
const CURE: &str = "write `key = 1.5`, with a decimal point and no unit, and text in \"quotes\", under a `[section]`";

#[derive(Clone, Debug)]
pub(crate) struct RobotFile {
    pub spec: RobotSpec,
    pub parts: Parts,
}

impl RobotFile {
    /// Figures that it leaves out are those of `default`.
    pub fn parse(text: &str) -> Read<Self> {
        read_toml(text, "a robot file", CURE, |file| {
            let (mut parts, mut loom) = (Parts::default(), None);
            for table in file.tables("[wiring]", 1)? {
                parts.wiring = Some(loom.insert(Loom::new(table)?).wiring(table)?);
            }
            let sensors = file.tables("[[sensor]]", sensor::MOST)?;
            for &table in &sensors {
                sensor::read(table, loom.as_mut(), &mut parts.sensors)?;
            }
            for table in file.tables("[[operator]]", MAX_RULES)? {
                parts.operator.push(operator::read(table, &parts)?);
            }
            file.read("guessed", |list| check_guesses(list, &sensors))?;
            let spec = RobotSpec::read(file.rest())?;
            Ok(Self { spec, parts })
        })
    }
}

fn check_guesses(list: Value, sensors: &[Value]) -> Read<()> {
    let wanted = format!("a list of up to {MAX_GUESSES} keys, such as [\"motors.free_rpm\"]");
    let entries = (list.as_list(Some)).filter(|entries| entries.len() <= MAX_GUESSES);
    let figures = Vec::from_iter(RobotSpec::keys());
    for entry in entries.ok_or_else(|| list.wrong(&wanted))? {
        let name = entry.text()?.trim().to_lowercase();
        let (owner, key) = owner_and_key(&name);
        let is_of = |table: &Value| {
            let names = ["name", "kind"].map(|key| table.get(key).map(sensor::as_name));
            names.contains(&Some(owner.to_owned())) && table.takes(key)
        };
        if !(figures.contains(&name) || owner == "wiring" || sensors.iter().any(is_of)) {
            let nearest = nearest(&name, figures.iter().map(String::as_str));
            return Err(entry.mistake(format!(
                "guessed has {}, which is no key of this robot; strike it out, or write one such as {} \
                 or, after a sensor's name or kind, floor.ahead_mm",
                quoted(&name, 40),
                nearest[0]
            )));
        }
    }
    Ok(())
}
