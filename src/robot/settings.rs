//! A robot file as it is written, whose keys can be given other values by name.

use std::collections::BTreeSet;
use std::fmt;

use toml_edit::{Item, TableLike, Value};

use super::RobotSpec;
use super::parts::RobotFile;
use crate::text::document::{Document, as_number, as_spelled, entry};
use crate::text::keys::nearest;
use crate::text::{InputError, printable};

const SECTIONS: [&str; 5] = ["body", "motors", "encoders", "light", "wiring"];

/// A key is named after its section, as `motors.free_rpm`, or a sensor's name or kind, as `left.ahead_mm`.
#[derive(Clone)]
pub(crate) struct RobotText(Document);

pub(crate) fn owner_and_key(name: &str) -> (&str, &str) {
    let of_sensor = (name.strip_prefix("sensor.")).and_then(|rest| rest.split_once('.'));
    of_sensor.or(name.split_once('.')).unwrap_or(("", name))
}

impl RobotText {
    /// Otherwise it names a constant, perhaps as `FILE:NAME`.
    pub fn is_key(name: &str) -> bool {
        name.contains('.') && !name.contains(':')
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        RobotFile::parse(text)?;
        Document::parse(text).map(Self)
    }

    pub fn read(&self) -> Result<RobotFile, InputError> {
        RobotFile::parse(&self.to_string())
    }

    /// Those that name keys are checked together, since two pins may be swapped.
    pub fn with_settings(mut self, settings: &[(String, String)]) -> Result<Self, InputError> {
        let settings = Vec::from_iter(settings.iter().filter(|(name, _)| Self::is_key(name)));
        let typed = Vec::from_iter(settings.iter().map(|(key, value)| format!("{key}={value}")));
        let refuse = |error: InputError| {
            let typed = printable(&typed.join(" ")).into_owned();
            InputError::new(format!("cannot set {typed}: {}", error.message))
        };
        for (key, value) in settings {
            self.set(key, value).map_err(refuse)?;
        }
        self.read().map_err(refuse).map(|_| self)
    }

    /// A remark on the old figure goes with it.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        let items = self.items(name);
        if items.is_empty() {
            let known = Vec::from_iter(RobotSpec::keys());
            let nearest = nearest(name, known.iter().map(String::as_str)).join(", ");
            return Err(InputError::new(format!(
                "the robot has no such section or sensor; the nearest keys are {nearest}, and a sensor's follow its name, as in left.ahead_mm"
            )));
        }
        let value = value.parse().unwrap_or_else(|_| Value::from(value));
        (items.into_iter()).for_each(|item| *item = Item::Value(value.clone()));
        Ok(())
    }

    /// Multiplies a figure, and tells whether there was one to change.
    pub fn scale(&mut self, name: &str, factor: f64) -> bool {
        let number = |item: &Item| as_number(item.as_value()?);
        let usual = Document::parse(&RobotSpec::default().to_toml())
            .map(Self)
            .ok();
        let usual = usual.and_then(|mut usual| number(usual.items(name).first()?));
        let mut has_changed = false;
        for item in self.items(name) {
            if let Some(old) = number(item).or(usual) {
                *item = toml_edit::value(old * factor);
                has_changed |= old != 0.0;
            }
        }
        has_changed
    }

    /// The keys whose figures nobody has measured, in lower case and in order.
    pub fn guessed(&self) -> BTreeSet<String> {
        self.0.words("guessed").into_iter().collect()
    }

    pub fn strike_guess(&mut self, name: &str) {
        self.0.strike("guessed", name);
    }

    /// Where the key is kept, or would be: once for each sensor of a kind.
    fn items(&mut self, name: &str) -> Vec<&mut Item> {
        let name = name.to_lowercase();
        let (owner, key) = owner_and_key(&name);
        let file = self.0.root();
        let tables = if SECTIONS.contains(&owner) && !name.starts_with("sensor.") {
            let section = entry(file, owner).or_insert(toml_edit::table());
            Vec::from_iter(section.as_table_like_mut())
        } else {
            sensors_called(entry(file, "sensor"), owner)
        };
        tables
            .into_iter()
            .filter_map(|table| within(table, key))
            .collect()
    }
}

impl fmt::Display for RobotText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

fn within<'a>(table: &'a mut dyn TableLike, path: &str) -> Option<&'a mut Item> {
    match path.split_once('.') {
        Some((key, rest)) => within(entry(table, key).as_table_like_mut()?, rest),
        None => Some(entry(table, path)),
    }
}

/// The one of that name, or else all of that kind.
fn sensors_called<'a>(sensors: &'a mut Item, called: &str) -> Vec<&'a mut dyn TableLike> {
    let mut tables: Vec<&mut dyn TableLike> = match sensors {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(list)) => {
            let tables = list.iter_mut().filter_map(Value::as_inline_table_mut);
            tables.map(|table| table as _).collect()
        }
        one => Vec::from_iter(one.as_table_like_mut()),
    };
    let is_called = |table: &dyn TableLike, key| {
        let word = table.get(&as_spelled(table, key)).and_then(Item::as_str);
        word.is_some_and(|word| word.trim().to_lowercase().replace([' ', '-'], "_") == called)
    };
    let is_named = tables.iter().any(|table| is_called(*table, "name"));
    tables.retain(|table| is_called(*table, if is_named { "name" } else { "kind" }));
    tables
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    fn car() -> RobotText {
        RobotText::parse(RobotSpec::built_in_text("uno-car").unwrap()).unwrap()
    }

    fn set(robot: RobotText, typed: &str) -> Result<RobotFile, InputError> {
        let settings = typed.split(' ').filter_map(|word| word.split_once('='));
        let settings = Vec::from_iter(settings.map(|(key, value)| (key.into(), value.into())));
        robot.with_settings(&settings)?.read()
    }

    fn ahead(file: &RobotFile) -> Vec<f64> {
        (file.parts.sensors.iter().map(|sensor| sensor.ahead_mm)).collect()
    }

    #[test]
    fn a_setting_is_the_same_as_an_edit_of_the_file() {
        let typed = "Motors.free_rpm=99.5 motors.driver=brake left.pin=A2 sensor.right.pin=A0 \
                     wiring.left_motor.pwm=3 light.ahead_mm=10";
        let edited = (car().to_string().replace("= 150", "= 99.5"))
            .replace("\"coast\"", "\"brake\"")
            .replace("pwm = 5", "pwm = 3");
        let edited = edited
            .replace("A0", "@")
            .replace("A2", "A0")
            .replace('@', "A2");
        let edited = RobotFile::parse(&(edited + "[light]\nahead_mm = 10")).unwrap();
        assert_eq!(
            format!("{:?}", set(car(), typed).unwrap()),
            format!("{edited:?}")
        );
        assert_eq!(
            ahead(&set(car(), "floor.ahead_mm=50 middle.ahead_mm=9").unwrap()),
            [50.0, 9.0, 50.0]
        );
    }

    #[test]
    fn a_bad_setting_or_guess_names_the_cure() {
        for (typed, cure) in [
            ("motor.free_rpm=1", "nearest keys are motors.free_rpm"),
            ("motors.rpm=1", "use free_rpm"),
            ("body.mass_kg=99", "from 0.02 to 20"),
            ("left.ahead=1", "ahead_mm"),
        ] {
            let message = set(car(), typed).unwrap_err().to_string();
            assert!(
                message.contains(typed) && message.contains(cure),
                "{message}"
            );
        }
        for (text, cure) in [
            ("guessed = [\n'motors.rpm']", "such as motors.free_rpm"),
            (
                "\nguessed = ['floor.colour']\n[[sensor]]\nkind = 'floor'",
                "no key of this robot",
            ),
            ("\nguessed = 'body.mass_kg'", "a list"),
            ("[body]\nguessed = []", "at the top"),
        ] {
            let error = RobotFile::parse(text).unwrap_err();
            assert!(
                error.line == Some(2) && error.message.contains(cure),
                "{error}"
            );
        }
    }

    #[test]
    fn a_figure_is_scaled_where_it_is_written_or_from_its_default() {
        let mut robot = car();
        let keys = [
            "floor.ahead_mm",
            "light.apart_mm",
            "middle.left_mm",
            "motors.driver",
        ];
        assert_eq!(
            keys.map(|key| robot.scale(key, 0.5)),
            [true, true, false, false]
        );
        let file = robot.read().unwrap();
        assert_eq!(
            (ahead(&file), file.spec.light_apart_mm),
            (vec![35.0; 3], 45.0)
        );
    }

    #[test]
    fn fuzz_robot_settings() {
        let (robot, samples) = (
            car(),
            [&b"left.ahead_mm=5"[..], b"wiring.left_motor.pwm={a=1}"],
        );
        fuzz::run(&samples, |bytes| {
            if let Err(error) = set(robot.clone(), &String::from_utf8_lossy(bytes)) {
                assert!(error.message.starts_with("cannot set"));
            }
        });
    }
}
