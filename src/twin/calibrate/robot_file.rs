//! The fitted robot as a file: the user's own, with its wiring and its comments, and new figures.

use toml_edit::{Array, DocumentMut, Item};

use super::Figure;
use super::line::shades;
use super::log::eyes_of;
use crate::robot::parts::Sensor;
use crate::robot::{RobotSpec, RobotText};
use crate::text::document::{Document, plain_number};

const TICKS: &str = "encoders.ticks_per_rev";

/// `source` is the text of the file that the fit started from, if there was one.
pub(super) fn robot_file(source: Option<&str>, fitted: &RobotSpec, figures: &[&Figure]) -> String {
    let revised = source.and_then(|source| revise(source, fitted, figures));
    revised.unwrap_or_else(|| match has_usual_ticks(fitted) {
        true => format!("guessed = [\"{TICKS}\"]\n\n{}", fitted.to_toml()),
        false => fitted.to_toml(),
    })
}

/// What to say of a `ticks_per_rev` that nobody has vouched for.
pub(super) fn doubt_in_ticks(source: Option<&str>, robot: &RobotSpec) -> Option<String> {
    let file = source.and_then(|source| RobotText::parse(source).ok());
    let is_guessed = file.is_some_and(|file| file.guessed().contains(TICKS));
    let is_assumed = has_usual_ticks(robot) && !source.is_some_and(states_ticks);
    (is_guessed || is_assumed).then(|| {
        format!(
            "{} ticks a turn were assumed{}, and every speed and size rests on that. Turn a wheel \
             ten times by hand, and give --robot a tenth of the count as ticks_per_rev.",
            robot.ticks_per_rev,
            if is_guessed {
                ", which the robot file calls a guess"
            } else {
                ""
            }
        )
    })
}

fn has_usual_ticks(robot: &RobotSpec) -> bool {
    robot.ticks_per_rev == RobotSpec::default().ticks_per_rev
}

fn states_ticks(source: &str) -> bool {
    let mut code = source.lines().filter_map(|line| line.split('#').next());
    code.any(|code| code.to_lowercase().contains("ticks_per_rev"))
}

fn revise(source: &str, fitted: &RobotSpec, figures: &[&Figure]) -> Option<String> {
    let document = |text: &str| text.parse::<DocumentMut>().ok();
    let old = document(&RobotSpec::parse(source).ok()?.to_toml())?;
    let mut file = RobotText::parse(source).ok()?;
    let is_measured = |name: &str| figures.iter().any(|figure| figure.name == name);
    for (section, keys) in document(&fitted.to_toml())?.iter() {
        for (name, value) in keys.as_table()? {
            let key = format!("{section}.{name}");
            if is_measured(name) {
                file.strike_guess(&key);
            }
            if old[section].get(name).map(Item::to_string) != Some(value.to_string()) {
                file.set(&key, value.to_string().trim()).ok()?;
            }
        }
    }
    let eyes = eyes_of(fitted, &file.read().ok()?.parts);
    let mut file = Document::parse(&file.to_string()).ok()?;
    set_levels(&mut file, &eyes, figures);
    Some(file.to_string())
}

/// A bar's sensors share a table, which has a list for each level.
fn set_levels(file: &mut Document, eyes: &[Sensor], figures: &[&Figure]) {
    for (shade, key) in ["black_level", "white_level"].into_iter().enumerate().rev() {
        let fitted = |eye: &Sensor| {
            let name = format!("{}.{key}", eye.name);
            (figures.iter().find(|figure| figure.name == name)).map(|figure| figure.value)
        };
        let tables = eyes.chunk_by(|one, next| one.entry == next.entry);
        for eyes in tables.filter(|eyes| eyes.iter().any(|eye| fitted(eye).is_some())) {
            file.gather("sensor");
            let table = format!("sensor.{}", eyes[0].entry);
            let levels = (eyes.iter()).filter_map(|eye| fitted(eye).or(Some(shades(eye)?[shade])));
            match &Vec::from_iter(levels.map(plain_number))[..] {
                [level] => file.set(&format!("{table}.{key}"), level.clone()),
                levels => file.set(&format!("{table}.{key}"), Array::from_iter(levels.to_vec())),
            }
            let is_whole = eyes.iter().all(|eye| fitted(eye).is_some());
            if let Some(name) = file.written(&format!("{table}.name")).filter(|_| is_whole) {
                file.strike("guessed", &format!("{name}.{key}"));
                file.strike("guessed", &format!("sensor.{name}.{key}"));
            }
        }
        if eyes.iter().all(|eye| fitted(eye).is_some()) {
            file.strike("guessed", &format!("floor.{key}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fitted_figures_change() {
        let source =
            "# Ours.\n[Motors]\n# On 6 V.\nFree_RPM = 99 # a guess\nstall_torque_nm = 0.2 # kept\n";
        let fitted = RobotSpec {
            free_rpm: 104.5,
            track_mm: 131.0,
            ..RobotSpec::parse(source).unwrap()
        };
        let file = robot_file(Some(source), &fitted, &[]);
        assert!(
            file.starts_with(&source.replace("99 # a guess", "104.5")),
            "{file}"
        );
        assert_eq!(RobotSpec::parse(&file).unwrap(), fitted);
    }

    #[test]
    fn a_fitted_key_is_no_longer_a_guess_even_if_it_was_right() {
        let source = "guessed = [\"Motors.free_rpm\", \"body.mass_kg\", \"body.track_mm\"]\n";
        let figures = ["free_rpm", "track_mm"].map(|name| Figure::new(name, [120.0; 2], 1.0));
        let file = robot_file(Some(source), &RobotSpec::default(), &figures.each_ref());
        assert_eq!(file, "guessed = [\"body.mass_kg\"]\n");
    }

    #[test]
    fn a_bar_gets_a_list_of_levels_and_a_sensor_needs_no_name() {
        let source = "[[sensor]]\nkind = 'floor'\n[[sensor]]\nname = 'bar'\nkind = 'floor'\npins = [2, 3]\npitch_mm = 9\n";
        let figures = [("floor_1", 700.0), ("bar_2", 500.0)]
            .map(|(name, level)| Figure::new(format!("{name}.white_level"), [960.0, level], 1.0));
        let file = robot_file(Some(source), &RobotSpec::default(), &figures.each_ref());
        let wanted = source.replacen("'floor'\n", "'floor'\nwhite_level = 700\n", 1);
        assert_eq!(file, wanted + "white_level = [960, 500]\n");
    }

    #[test]
    fn assumed_ticks_are_never_taken_for_known() {
        let robot = RobotSpec::default();
        let saved = robot_file(None, &robot, &[]);
        for (source, is_in_doubt) in [
            (None, true),
            (Some("[body] # no ticks_per_rev"), true),
            (Some(&*saved), true),
            (Some("[encoders]\nticks_per_rev = 360"), false),
        ] {
            let doubt = doubt_in_ticks(source, &robot).unwrap_or_default();
            assert_eq!(
                doubt.starts_with("360 ticks a turn were assumed"),
                is_in_doubt
            );
        }
    }
}
