//! What can be seen inside a program that has been stopped.

use serde::{Deserialize, Serialize};

use super::Place;

/// More would not be read.
pub(super) const MOST_GLOBALS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inspection {
    pub place: Option<Place>,
    pub globals: Vec<Global>,
}

/// One of the user's own variables, or a member of one, such as `pid.error`. Both are safe to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Global {
    pub name: String,
    pub value: String,
}
