//! Profiles: how to read a robot's prints without changing them.

use std::ops::Range;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{ColumnNames, Field, unit};
use crate::text::{InputError, UNREADABLE};

const BUILT_IN: [(&str, &str); 2] = [
    ("ros", include_str!("../../assets/profiles/ros.toml")),
    ("prose", include_str!("../../assets/profiles/prose.toml")),
];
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

/// Field `name` is what the robot prints as `from`, times `scale`, plus `offset`.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub name: String,
    pub from: String,
    pub scale: f64,
    pub offset: f64,
    /// Each value is the change since the last, so the field is their sum.
    pub per_sample: bool,
    /// The scale stands in for any unit that the robot prints.
    pub states_unit: bool,
}

/// What is wrong, and where in the text.
type Mistake = (Range<usize>, String);
type Value<'text> = Spanned<DeValue<'text>>;

impl Profile {
    pub fn named(name: &str) -> Result<Self, InputError> {
        let (_, text) = BUILT_IN
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| InputError::new("no such file; name a profile, or one of ros, prose"))?;
        Self::parse(text)
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        let document = DeTable::parse(text).map_err(|error| {
            let mut error = InputError::from_toml(text, &error);
            error.message += "; write `x = { from = \"posX\", scale = 1.5 }` under [fields], \
                              and a pattern in 'single quotes' under [[match]]";
            error
        })?;
        let mut profile = Self {
            text: text.to_owned(),
            ..Self::default()
        };
        profile
            .read_document(document.get_ref())
            .map_err(|(span, message)| InputError::at_offset(text, span.start, message))?;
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
        rule.map_or(1.0, |rule| rule.scale)
    }

    fn read_document(&mut self, document: &DeTable) -> Result<(), Mistake> {
        for (key, value) in document {
            match (key.get_ref().to_lowercase().as_str(), value.get_ref()) {
                ("frame", _) => self.read_frame(value)?,
                ("columns", _) => self.read_columns(value)?,
                ("fields", DeValue::Table(fields)) => {
                    for (name, value) in fields {
                        self.read_field(&name.get_ref().to_lowercase(), value)?;
                    }
                }
                ("match", DeValue::Array(entries)) => {
                    for entry in entries.iter() {
                        self.read_match(entry)?;
                    }
                }
                ("match", _) => self.read_match(value)?,
                (other, _) => {
                    let cure =
                        "a profile has `frame`, `columns`, a [fields] table and [[match]] entries";
                    return Err((key.span(), format!("{other} does not belong here; {cure}")));
                }
            }
        }
        Ok(())
    }

    fn read_frame(&mut self, value: &Value) -> Result<(), Mistake> {
        self.frame_start = match string(value)?.to_lowercase().as_str() {
            "start" => true,
            "arena" => false,
            _ => return Err((value.span(), "frame is \"start\" or \"arena\"".to_owned())),
        };
        Ok(())
    }

    fn read_columns(&mut self, value: &Value) -> Result<(), Mistake> {
        let names = match value.get_ref() {
            DeValue::Array(names) => {
                let names = names.iter().map(|name| string(name).map(str::to_owned));
                ColumnNames::try_from(names.collect::<Result<Vec<_>, _>>()?)
            }
            _ => string(value)?.parse(),
        };
        self.columns = Some(names.map_err(|why| (value.span(), why))?);
        Ok(())
    }

    fn read_field(&mut self, name: &str, value: &Value) -> Result<(), Mistake> {
        // TOML files a key written at the end under whichever table came last.
        if name == "frame" && value.get_ref().is_str() {
            return self.read_frame(value);
        }
        if name == "columns" && value.get_ref().is_array() {
            return self.read_columns(value);
        }
        if self.rules.len() == MAX_RULES {
            let message = format!("too many fields; the limit is {MAX_RULES}");
            return Err((value.span(), message));
        }
        let mut rule = Rule {
            name: name.to_owned(),
            from: name.to_owned(),
            scale: 1.0,
            offset: 0.0,
            per_sample: false,
            states_unit: false,
        };
        match value.get_ref() {
            DeValue::Table(settings) => {
                for (key, value) in settings {
                    self.read_setting(&mut rule, key.get_ref(), value)?;
                }
            }
            _ => rule.from = string(value)?.to_owned(),
        }
        if !rule.scale.is_normal() {
            let message = format!("the scale of {name} leaves nothing of it; give one such as -1");
            return Err((value.span(), message));
        }
        rule.states_unit |= rule.scale.abs() != 1.0;
        self.rules.push(rule);
        Ok(())
    }

    fn read_setting(&self, rule: &mut Rule, key: &str, value: &Value) -> Result<(), Mistake> {
        let number = || {
            let written = self.text[value.span()].trim_matches(['"', '\'']);
            let number = written.replace('_', "").parse::<f64>().ok();
            let message = format!("{key} is {written}; give a number such as -1 or 0.5");
            (number.filter(|number| number.is_finite())).ok_or((value.span(), message))
        };
        match key.to_lowercase().as_str() {
            "from" => rule.from = string(value)?.to_owned(),
            "scale" => rule.scale *= number()?,
            "offset" => rule.offset = number()?,
            "per_sample" => {
                let cure = || (value.span(), "per_sample is true or false".to_owned());
                rule.per_sample = value.get_ref().as_bool().ok_or_else(cure)?;
            }
            "unit" => {
                let written = string(value)?;
                rule.states_unit = true;
                rule.scale *= unit::factor(&rule.name, written)
                    .ok_or_else(|| (value.span(), unknown_unit(&rule.name, written)))?;
            }
            _ => {
                let message =
                    format!("a field has no {key}; use from, unit, scale, offset or per_sample");
                return Err((value.span(), message));
            }
        }
        Ok(())
    }

    fn read_match(&mut self, entry: &Value) -> Result<(), Mistake> {
        let cure = "give each [[match]] a `pattern = '...'`, and nothing else";
        let settings = entry.get_ref().as_table().filter(|table| !table.is_empty());
        for (key, value) in settings.ok_or((entry.span(), cure.to_owned()))? {
            match key.get_ref().to_lowercase().as_str() {
                "frame" => self.read_frame(value)?,
                "columns" => self.read_columns(value)?,
                "pattern" if self.patterns.len() == MAX_PATTERNS => {
                    let message = format!("too many patterns; the limit is {MAX_PATTERNS}");
                    return Err((value.span(), message));
                }
                "pattern" => {
                    let pattern = compile(string(value)?).map_err(|why| (value.span(), why))?;
                    self.patterns.push(pattern);
                }
                other => return Err((key.span(), format!("{other} is unknown; {cure}"))),
            }
        }
        Ok(())
    }
}

fn string<'a>(value: &'a Value) -> Result<&'a str, Mistake> {
    let text = value.get_ref().as_str();
    text.ok_or((value.span(), "put this value in quotes".to_owned()))
}

fn compile(pattern: &str) -> Result<Regex, String> {
    let regex = RegexBuilder::new(&pattern.replace(UNREADABLE, r"[[:^ascii:]]"))
        .size_limit(MAX_COMPILED_PATTERN_BYTES)
        .build()
        .map_err(|error| format!("mend this pattern: {error}"))?;
    if regex.capture_names().flatten().next().is_none() {
        return Err(r"this pattern gives no field; name a group, as in (?<cx>\d+)".to_owned());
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
        Self::parse(&text)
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
