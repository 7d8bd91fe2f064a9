//! The script of the person with the remote control or the phone.

use regex::bytes::Regex;

use crate::arena::Percept;

/// One trigger, and all that the person then does.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub trigger: Trigger,
    pub channel: Channel,
    /// A button's name, and how long it is held, in ms.
    pub press: Option<(String, u64)>,
    pub send: Option<String>,
    pub send_percept: Option<PerceptForm>,
    pub shoot: bool,
    pub done: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    AtSeconds(f64),
    /// A printed line, or a value written over Bluetooth.
    Hears(Regex),
    /// The robot has stopped on a square whose percept it has not been given.
    Resting,
}

crate::text::vocabulary! {
    pub(crate) enum Channel {
        Serial = "serial",
        Bluetooth = "ble",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PerceptForm {
    Byte,
    Line,
    RemoteKey,
    /// One text for each percept.
    Texts(Vec<String>),
}

impl PerceptForm {
    /// `None` for a remote's key, which is light and not bytes.
    pub fn bytes(&self, Percept(percept): Percept) -> Option<Vec<u8>> {
        match self {
            Self::Byte => Some(vec![percept]),
            Self::Line => Some(format!("{percept}\n").into()),
            Self::Texts(texts) => texts
                .get(usize::from(percept))
                .map(|text| text.clone().into()),
            Self::RemoteKey => None,
        }
    }
}
