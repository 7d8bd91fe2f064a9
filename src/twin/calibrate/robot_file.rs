//! The fitted robot as a file: the user's own, with its wiring and its comments, and new figures.

use toml_edit::{DocumentMut, Item, TableLike};

use crate::robot::RobotSpec;

/// `source` is the text of the file that the fit started from, if there was one.
pub(crate) fn robot_file(source: Option<&str>, fitted: &RobotSpec) -> String {
    let revised = source.and_then(|source| revise(source, fitted));
    revised.unwrap_or_else(|| fitted.to_toml())
}

fn revise(source: &str, fitted: &RobotSpec) -> Option<String> {
    let document = |text: &str| text.parse::<DocumentMut>().ok();
    let old = document(&RobotSpec::parse(source).ok()?.to_toml())?;
    let mut file = document(&source.replace(crate::text::UNREADABLE, " "))?;
    for (section, keys) in document(&fitted.to_toml())?.iter() {
        for (name, value) in keys.as_table()? {
            if old[section].get(name).map(Item::to_string) == Some(value.to_string()) {
                continue;
            }
            let section = as_spelled(file.as_table(), section);
            let table = file.entry(&section).or_insert_with(toml_edit::table);
            // A remark on the old figure, such as that it was a guess, goes with it.
            let table = table.as_table_like_mut()?;
            *table.entry(&as_spelled(table, name)).or_insert(Item::None) = value.clone();
        }
    }
    Some(file.to_string())
}

/// Robot files may use capitals.
fn as_spelled(table: &dyn TableLike, name: &str) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    let found = keys.find(|key| key.eq_ignore_ascii_case(name));
    found.unwrap_or(name).to_owned()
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
        let file = robot_file(Some(source), &fitted);
        assert!(
            file.starts_with(&source.replace("99 # a guess", "104.5")),
            "{file}"
        );
        assert_eq!(RobotSpec::parse(&file).unwrap(), fitted);
    }
}
