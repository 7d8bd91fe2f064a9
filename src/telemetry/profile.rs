//! Profiles: how to read a robot's prints without changing them.

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::{ColumnNames, Field, unit};
use crate::text::keys::{Read, Value, read_toml};
use crate::text::{InputError, UNREADABLE};

const BUILT_IN: [(&str, &str); 2] = [
    ("ros", include_str!("../../assets/profiles/ros.toml")),
    ("prose", include_str!("../../assets/profiles/prose.toml")),
];
const CURE: &str = "write `x = { from = \"posX\", scale = 1.5 }` under [fields], \
                    and a pattern in 'single quotes' under [[match]]";
const MAX_RULES: usize = 128;
const MAX_PATTERNS: usize = 32;
const MAX_COMPILED_PATTERN_BYTES: usize = 1 << 20;

/// The default profile changes nothing. A recording keeps a profile as its text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Profile {
    text: String,
    pub(super) rules: Vec<Rule>,
    pub(super) patterns: Vec<Regex>,
    pub(super) columns: Option<ColumnNames>,
    pub frame_start: bool,
}

/// Field `name` is what the robot prints as `from`, times `factor`, and then adjusted.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub name: String,
    pub from: String,
    pub unit: Option<&'static str>,
    pub adjustment: Adjustment,
    /// The unit's worth, times the scale.
    pub factor: f64,
}

impl Rule {
    /// Whether the factor stands in for any unit that the robot prints.
    pub fn states_unit(&self) -> bool {
        self.unit.is_some() || self.factor.abs() != 1.0
    }
}

/// What is done to a value once it is in our unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Adjustment {
    pub scale: f64,
    pub offset: f64,
    /// Each value is the change since the last, so the field is their sum. The twin can tell, for counts.
    pub per_sample: Option<bool>,
}

impl Adjustment {
    pub const NONE: Self = Self {
        scale: 1.0,
        offset: 0.0,
        per_sample: None,
    };
}

impl Profile {
    pub fn named(name: &str) -> Result<Self, InputError> {
        let (_, text) = BUILT_IN
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| InputError::new("no such file; name a profile, or one of ros, prose"))?;
        Self::parse(text)
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        let mut profile = Self {
            text: text.to_owned(),
            ..Self::default()
        };
        read_toml(text, "a profile", CURE, |file| profile.read(file))?;
        Ok(profile)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same profile, with these columns in place of its own, if any are given.
    pub fn with_columns(&self, columns: Option<&ColumnNames>) -> Self {
        Self {
            columns: columns.or(self.columns.as_ref()).cloned(),
            ..self.clone()
        }
    }

    /// One step of the robot's own counter for `field`, in our units.
    pub fn step_of(&self, field: Field) -> f64 {
        let rule = self.rules.iter().find(|rule| rule.name == field.name());
        rule.map_or(1.0, |rule| rule.factor)
    }

    /// Whether it says that `field` is, or is not, `per_sample`.
    pub fn says_how_it_counts(&self, field: Field) -> bool {
        (self.rules.iter())
            .any(|rule| rule.name == field.name() && rule.adjustment.per_sample.is_some())
    }

    fn read(&mut self, file: Value) -> Read<()> {
        self.read_layout(file)?;
        // TOML files a key written at the end under whichever table came last.
        for value in file
            .tables("[fields]", 1)?
            .into_iter()
            .flat_map(Value::rest)
        {
            match &*value.key.to_lowercase() {
                "frame" if value.as_text().is_some() => self.read_frame(value)?,
                "columns" if value.as_list(Some).is_some() => self.read_columns(value)?,
                _ if self.rules.len() == MAX_RULES => {
                    return Err(value.mistake(format!("too many fields; the limit is {MAX_RULES}")));
                }
                name => self.rules.push(read_rule(name, value)?),
            }
        }
        for entry in file.tables("[[match]]", MAX_PATTERNS)? {
            self.patterns
                .push(compile(entry.need("pattern", "'...'")?)?);
            self.read_layout(entry)?;
        }
        Ok(())
    }

    fn read_layout(&mut self, table: Value) -> Read<()> {
        table.read("frame", |value| self.read_frame(value))?;
        table.read("columns", |value| self.read_columns(value))?;
        Ok(())
    }

    fn read_frame(&mut self, value: Value) -> Read<()> {
        self.frame_start = value.either(["start", "arena"])?;
        Ok(())
    }

    fn read_columns(&mut self, value: Value) -> Read<()> {
        let names = match value.as_list(|name| name.as_text().map(str::to_owned)) {
            Some(names) => ColumnNames::try_from(names),
            None => value.text()?.parse(),
        };
        self.columns = Some(names.map_err(|why| value.mistake(why))?);
        Ok(())
    }
}

/// `value` is a table, or only the robot's name for the field.
fn read_rule(name: &str, value: Value) -> Read<Rule> {
    let from = match value.as_text() {
        Some(from) => Some(from),
        None => {
            (value.table("a name in quotes, or { from = \"posX\" }")?).read("from", Value::text)?
        }
    };
    let unit = value.read("unit", |unit| {
        unit::symbol(name, unit.text()?).ok_or(unit.mistake(unknown_unit(name, unit.written())))
    })?;
    let number =
        |value: Value| (value.as_number()).ok_or(value.wrong("a number such as -1 or 0.5"));
    let scale = value.read("scale", number)?.unwrap_or(1.0);
    let worth = unit.and_then(|unit| unit::factor(name, unit));
    let factor = scale * worth.unwrap_or(1.0);
    if !factor.is_normal() {
        let message = format!("the scale of {name} leaves nothing of it; give one such as -1");
        return Err(value.mistake(message));
    }
    Ok(Rule {
        name: name.to_owned(),
        from: from.unwrap_or(name).to_owned(),
        unit,
        adjustment: Adjustment {
            scale,
            offset: value.read("offset", number)?.unwrap_or(0.0),
            per_sample: value.read("per_sample", |flag| flag.either(["true", "false"]))?,
        },
        factor,
    })
}

fn compile(pattern: Value) -> Read<Regex> {
    let regex = RegexBuilder::new(pattern.text()?)
        .size_limit(MAX_COMPILED_PATTERN_BYTES)
        .build()
        .map_err(|error| pattern.mistake(format!("mend this pattern: {error}")))?;
    if regex.capture_names().flatten().next().is_none() {
        return Err(pattern.mistake(r"this pattern gives no field; name a group, as in (?<cx>\d+)"));
    }
    Ok(regex)
}

fn unknown_unit(name: &str, written: &str) -> String {
    let units: Vec<&str> = unit::symbols(name).collect();
    if units.is_empty() {
        format!("{name} takes no unit; use scale instead")
    } else {
        format!("{name} cannot be in {written}; use {}", units.join(", "))
    }
}

impl TryFrom<String> for Profile {
    type Error = InputError;
    fn try_from(text: String) -> Result<Self, InputError> {
        // A recording must open even if its profile was not saved as UTF-8.
        Self::parse(&text.replace(UNREADABLE, "."))
    }
}

impl From<Profile> for String {
    fn from(profile: Profile) -> Self {
        profile.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::telemetry::Decoder;
    use crate::text::{decode_text, fuzz};

    #[test]
    fn mistakes_name_the_line_and_the_cure() {
        for (text, line, cure) in [
            ("[fields]\nx = { unit = \"rad\" }", 2, "use mm, cm"),
            ("[fields]\n\nx = { form = \"a\" }", 3, "use from, unit"),
            ("[fields]\nl = { scale = 0 }", 2, "such as -1"),
            ("[fields]\nl = { scale = nan }", 2, "give a number"),
            ("[fields]\nx = 3", 2, "in quotes"),
            ("x = \"posX\"", 1, "[fields]"),
            ("frame = \"home\"", 1, "\"start\""),
            ("[[match]]\npattern = '(?<x>'", 2, "mend this pattern"),
            ("[[match]]\npattern = 'at (\\d+)'", 2, "name a group"),
            ("[[match]]\npattern = \"(?<x>\\d)\"", 2, "single quotes"),
            ("[[match]]\npattern = '(?<x>\\w{900}){900}'", 2, "limit"),
        ] {
            let error = Profile::parse(text).unwrap_err();
            assert_eq!(error.line, Some(line), "{error}");
            assert!(error.message.contains(cure), "{error}");
        }
    }

    #[test]
    fn the_frame_may_stand_anywhere() {
        for above in ["", "[fields]\n", "[[match]]\npattern = '(?<x>.)'\n"] {
            let profile = Profile::parse(&format!("{above}frame = \"start\"")).unwrap();
            assert!(profile.frame_start);
        }
    }

    #[test]
    fn fuzz_profiles() {
        let samples = BUILT_IN.map(|(_, text)| text.as_bytes());
        fuzz::run(&samples, |bytes| {
            match Profile::parse(&decode_text(bytes)) {
                Ok(profile) => {
                    Decoder::new(profile).push(b"x:1 yaw:2\nAt (1, 2)\n", &mut |reading| {
                        if let crate::telemetry::Reading::Sample { sample, .. } = reading {
                            assert!(sample.numbers().all(|(_, value)| value.is_finite()));
                        }
                    })
                }
                Err(error) => assert!(error.line.is_some()),
            }
        });
    }
}
