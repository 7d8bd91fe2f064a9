//! Which of a robot's names is which field: a first guess, the user's corrections, and their profile.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::profile::{Adjustment, Rule};
use super::{Field, Profile, unit};
use crate::text::InputError;

const LEFT: &[&str] = &["left", "l"];
const RIGHT: &[&str] = &["right", "r"];
const COUNTS: &[&str] = &[
    "enc", "encoder", "ticks", "tick", "count", "counts", "pulses", "steps",
];
const COMMANDS: &[&str] = &["pwm", "motor", "power", "cmd", "command", "duty", "m"];
const LIGHTS: &[&str] = &["light", "line", "sensor", "ir"];
const SQUARES: &[&str] = &["cell", "square", "grid", "tile"];
const TIMES: &[&str] = &[
    "t",
    "time",
    "timestamp",
    "stamp",
    "millis",
    "ms",
    "micros",
    "us",
    "seconds",
];
/// These add nothing to a name.
const FILLERS: [&str; 13] = [
    "pos", "position", "pose", "odom", "robot", "wheel", "current", "cur", "est", "speed", "value",
    "val", "elapsed",
];
/// A name suggests a field if it has a word from each list, and no others but fillers and a unit.
const HINTS: [(Field, &[&[&str]]); 15] = [
    (Field::T, &[TIMES]),
    (Field::X, &[&["x", "px", "posx", "xpos"]]),
    (Field::Y, &[&["y", "py", "posy", "ypos"]]),
    (
        Field::H,
        &[&["h", "heading", "hdg", "theta", "th", "yaw", "angle"]],
    ),
    (Field::L, &[LEFT, COUNTS]),
    (Field::R, &[RIGHT, COUNTS]),
    (Field::Lrpm, &[LEFT, &["rpm"]]),
    (Field::Rrpm, &[RIGHT, &["rpm"]]),
    (Field::Ml, &[LEFT, COMMANDS]),
    (Field::Mr, &[RIGHT, COMMANDS]),
    (Field::Ll, &[LEFT, LIGHTS]),
    (Field::Lr, &[RIGHT, LIGHTS]),
    (Field::Cx, &[&["x"], SQUARES]),
    (Field::Cy, &[&["y"], SQUARES]),
    (Field::Percept, &[&["key", "percepts"]]),
];

/// One name that the robot prints, and what it is taken for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Naming {
    pub name: String,
    /// With none, it is only plotted.
    pub field: Option<Field>,
    /// With none, it is in ours, or in whichever the robot prints beside it.
    pub unit: Option<&'static str>,
    /// It stays with the name, whichever field that is taken for.
    pub adjustment: Adjustment,
}

impl Naming {
    pub fn new(name: &str, field: Option<Field>) -> Self {
        Self {
            name: name.to_owned(),
            field,
            unit: None,
            adjustment: Adjustment::NONE,
        }
    }

    /// A guess for each name, which gives no field twice, nor one that is `taken`.
    pub fn guess(names: &[String], taken: &[Field]) -> Vec<Self> {
        let mut taken = taken.to_vec();
        let guess = |name: &String| {
            let words = words(name);
            let mut free = HINTS
                .into_iter()
                .filter(|(field, _)| !taken.contains(field));
            let field = free.find_map(|(field, lists)| fits(&words, field, lists).then_some(field));
            taken.extend(field);
            let unit = field.and_then(|field| {
                let unit = words
                    .iter()
                    .find_map(|word| unit::symbol(field.name(), word));
                unit.filter(|&unit| Some(unit) != Self::units(field).next())
            });
            Self {
                unit,
                ..Self::new(name, field)
            }
        };
        names.iter().map(guess).collect()
    }

    /// The units that `field` may be in, with ours first.
    pub fn units(field: Field) -> impl Iterator<Item = &'static str> {
        unit::symbols(field.name())
    }

    /// The unit that its values are taken in, where each of `printed` is a name and its unit.
    #[cfg(any(feature = "engine", test))]
    pub fn unit_in_force(&self, printed: &[(String, String)]) -> Option<&'static str> {
        let field = self.field?;
        let printed = (printed.iter())
            .find(|(name, _)| name.eq_ignore_ascii_case(&self.name))
            .filter(|_| self.adjustment.scale.abs() == 1.0)
            .and_then(|(_, unit)| unit::symbol(field.name(), unit));
        self.stated_unit().or(printed).or(Self::units(field).next())
    }

    /// What a profile says already.
    pub fn of(profile: &Profile) -> Vec<Self> {
        profile.rules.iter().filter_map(Self::of_rule).collect()
    }

    /// The profile with these names in place of its own. All else that it says is kept.
    pub fn apply(namings: &[Self], profile: &Profile) -> Result<Profile, InputError> {
        let mut document: DocumentMut = profile.text().parse().unwrap_or_default();
        let title = spelling("fields", document.as_table());
        let fields = document.entry(&title).or_insert(Item::Table(Table::new()));
        let fields = (fields.as_table_like_mut())
            .ok_or_else(|| InputError::new("`fields` must be a table"))?;
        for rule in &profile.rules {
            if Self::of_rule(rule).is_some_and(|old| !namings.contains(&old)) {
                let key = spelling(&rule.name, fields);
                fields.remove(&key);
            }
        }
        let before = Self::of(profile);
        let new = namings.iter().filter(|new| !before.contains(new));
        for (key, settings) in new.filter_map(Self::entry) {
            fields.insert(&key, Item::Value(Value::InlineTable(settings)));
        }
        Profile::parse(&document.to_string())
    }

    /// A rule that neither gives nor takes a field, such as one for `batt`, is left as it is.
    fn of_rule(rule: &Rule) -> Option<Self> {
        let field = Field::named(&rule.name);
        field.or(Field::named(&rule.from)).map(|_| Self {
            unit: rule.unit,
            adjustment: rule.adjustment,
            ..Self::new(&rule.from, field)
        })
    }

    /// Its key and settings in a profile, unless it is read rightly with none.
    fn entry(&self) -> Option<(String, InlineTable)> {
        let key = match self.field {
            Some(field) => field.name().to_owned(),
            // Under a field's own name it would still be that field.
            None => format!("raw_{}", Field::named(&self.name)?.name()),
        };
        let mut settings = InlineTable::from_iter([("from", self.name.as_str())]);
        settings.extend(self.stated_unit().map(|unit| ("unit", unit)));
        let Adjustment {
            scale,
            offset,
            per_sample,
        } = self.adjustment;
        settings.extend((scale != 1.0).then_some(("scale", scale)));
        settings.extend((offset != 0.0).then_some(("offset", offset)));
        settings.extend(per_sample.map(|flag| ("per_sample", flag)));
        (settings.len() > 1 || key != self.name).then_some((key, settings))
    }

    /// One that was chosen for another kind of field does not count.
    fn stated_unit(&self) -> Option<&'static str> {
        unit::symbol(self.field?.name(), self.unit?)
    }
}

/// The capitals in which `table` has this key.
fn spelling(key: &str, table: &dyn TableLike) -> String {
    let mut keys = table.iter().map(|(written, _)| written);
    let written = keys.find(|written| written.eq_ignore_ascii_case(key));
    written.unwrap_or(key).to_owned()
}

fn fits(words: &[String], field: Field, lists: &[&[&str]]) -> bool {
    let is_in = |list: &[&str], word: &String| list.contains(&word.as_str());
    let belongs = |word: &String| {
        lists.iter().any(|list| is_in(list, word))
            || is_in(&FILLERS, word)
            || unit::symbol(field.name(), word).is_some()
    };
    words.iter().all(belongs) && (lists.iter()).all(|list| words.iter().any(|w| is_in(list, w)))
}

/// `leftTicks`, `left_ticks` and `Left ticks` are the same two words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_small = false;
    for c in name.chars() {
        if c.is_uppercase() && after_small {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        after_small = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(names: &str) -> Vec<Naming> {
        Naming::guess(&Vec::from_iter(names.split(',').map(String::from)), &[])
    }

    #[test]
    fn usual_names_are_guessed_and_others_left_alone() {
        let names =
            "time_s,posX,pose.y,Heading rad,encL,Right ticks,leftPWM,accelX,target_x,sonar,x2,ms";
        let told = |naming: Naming| {
            let field = naming.field.map_or("-", Field::name);
            format!(
                "{field}{}",
                naming.unit.map_or(String::new(), |u| format!(":{u}"))
            )
        };
        let told: Vec<String> = guessed(names).into_iter().map(told).collect();
        assert_eq!(told.join(" "), "t:s x y h:rad l r ml - - - - -");
    }

    #[test]
    fn naming_keeps_the_rest_of_a_profile() {
        let text = "# ours\nframe = \"start\"\n[fields]\nl = { scale = -1 }\nx = \"old\"\n";
        let profile = Profile::parse(text).unwrap();
        let mut namings = Naming::of(&profile);
        namings.retain(|naming| naming.name != "old");
        namings.extend(guessed("y \"cm\""));
        let named = Naming::apply(&namings, &profile).unwrap();
        assert!(named.frame_start && named.text().starts_with("# ours"));
        assert_eq!(named.step_of(Field::L), -1.0);
        assert_eq!(named.step_of(Field::Y), 10.0);
        assert_eq!(Naming::of(&named), namings);
    }
}
