//! Names for the cells of rows that come with no header.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_COLUMNS: usize = 256;

/// Each is written as in a header, so it may have a unit. An empty one, or `_`, skips its column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct ColumnNames(Vec<String>);

impl ColumnNames {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (self.0.iter()).map(|name| if name == "_" { "" } else { name })
    }
}

impl TryFrom<Vec<String>> for ColumnNames {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        if names.len() > MAX_COLUMNS {
            return Err(format!("too many columns; the limit is {MAX_COLUMNS}"));
        }
        let names = Self(names.iter().map(|name| name.trim().to_owned()).collect());
        let given: Vec<&str> = names.iter().filter(|name| !name.is_empty()).collect();
        for (index, name) in given.iter().enumerate() {
            if given[..index].iter().any(|n| n.eq_ignore_ascii_case(name)) {
                return Err(format!("{name} names two columns; write _ for one to skip"));
            }
        }
        if given.is_empty() || given.iter().any(|name| name.parse::<f64>().is_ok()) {
            return Err("give each column's name in order, such as t,l,r".to_owned());
        }
        Ok(names)
    }
}

impl FromStr for ColumnNames {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Self::try_from(Vec::from_iter(list.split([',', ';']).map(str::to_owned)))
    }
}
