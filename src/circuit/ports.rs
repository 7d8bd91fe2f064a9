//! The chip's serial ports and its radio. Each port has its own lines, and an answer goes to the one that asked.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::prints;
use crate::chip::{Agenda, Chip, Link, Micros, Stimulus};
use crate::protocol::{LogBudget, MAX_LINE_BYTES};
use crate::robot::parts::{Channel, TICK_US};
use crate::robot::{Commands, Delivery};
use crate::telemetry::{Decoder, Profile};

/// A line that has stood unfinished for this long is a prompt.
const PROMPT_US: Micros = 100_000;
/// More than a port prints while the operator reacts.
const LINES_REMEMBERED: usize = 1024;

struct Port {
    link: Link,
    is_listened_on: bool,
    decoder: Decoder,
    line: Vec<u8>,
    /// How much of the line the operator has read already.
    said: usize,
    written_at: Micros,
    /// The digests of what the operator has read here lately.
    lately: VecDeque<u64>,
}

/// The last thing that the operator could read.
pub(super) struct Saying {
    pub text: Vec<u8>,
    pub link: Link,
    /// When it was first said, with nothing else since and no answer.
    pub since: Micros,
    pub is_answered: bool,
}

pub(super) struct Ports {
    /// Where the computer's cable goes.
    main: Link,
    serial: Vec<Port>,
    budget: LogBudget,
    /// A phone writes one value at a time.
    radio_free_at: Micros,
    pub last_said: Option<Saying>,
    pub has_been_sent_any: bool,
}

impl Ports {
    pub fn new(chip: Chip) -> Self {
        Self {
            main: match chip {
                Chip::Rp2040 => Link::Usb,
                Chip::Uno | Chip::Nano | Chip::Mega => Link::Uart(0),
            },
            serial: Vec::new(),
            budget: LogBudget::default(),
            radio_free_at: 0,
            last_said: None,
            has_been_sent_any: false,
        }
    }

    pub fn listen_on(&mut self, link: Link) {
        if link != Link::Bluetooth {
            let port = self.open(link);
            self.serial[port].is_listened_on = true;
        }
    }

    fn open(&mut self, link: Link) -> usize {
        let known = self.serial.iter().position(|port| port.link == link);
        known.unwrap_or_else(|| {
            self.serial.push(Port {
                link,
                is_listened_on: false,
                decoder: Decoder::new(Profile::default()),
                line: Vec::new(),
                said: 0,
                written_at: 0,
                lately: VecDeque::new(),
            });
            self.serial.len() - 1
        })
    }

    /// Takes what leaves the chip in the tick that started `now`.
    pub fn take(&mut self, now: Micros, link: Link, bytes: &[u8], commands: &mut Commands) {
        if link == Link::Bluetooth {
            let shown = prints::shown_value(bytes);
            commands.log.extend(self.budget.admit(&shown));
            return self.say(now, link, prints::said_value(bytes).into(), commands);
        }
        let port = self.open(link);
        self.serial[port].written_at = now;
        for &byte in bytes {
            let (line, ends) = (&mut self.serial[port].line, b"\r\n".contains(&byte));
            if !ends {
                line.push(byte);
            }
            if ends || line.len() == MAX_LINE_BYTES {
                self.end_line(now, port, commands);
            }
        }
    }

    pub fn end_tick(&mut self, now: Micros, is_last: bool, commands: &mut Commands) {
        for port in 0..self.serial.len() {
            if is_last {
                self.end_line(now, port, commands);
            } else if now == self.serial[port].written_at + PROMPT_US {
                self.say_the_rest(now, port, commands);
            }
        }
    }

    fn end_line(&mut self, now: Micros, port: usize, commands: &mut Commands) {
        self.say_the_rest(now, port, commands);
        let port = &mut self.serial[port];
        prints::read_line(&port.line, &mut port.decoder, &mut self.budget, commands);
        port.line.clear();
        port.said = 0;
    }

    fn say_the_rest(&mut self, now: Micros, port: usize, commands: &mut Commands) {
        let port = &mut self.serial[port];
        let said = std::mem::replace(&mut port.said, port.line.len());
        let (link, text) = (port.link, port.line[said..].trim_ascii().to_vec());
        if !text.is_empty() {
            port.lately.truncate(LINES_REMEMBERED);
            port.lately.push_front(digest(&text));
            self.say(now, link, text, commands);
        }
    }

    fn say(&mut self, now: Micros, link: Link, text: Vec<u8>, commands: &mut Commands) {
        let last = self.last_said.take();
        self.last_said = match last {
            Some(last) if last.text == text && !last.is_answered => Some(last),
            _ => {
                let mut room = last.map(|last| last.text).unwrap_or_default();
                room.clone_from(&text);
                Some(Saying {
                    text: room,
                    link,
                    since: now,
                    is_answered: false,
                })
            }
        };
        commands.said.push(text);
    }

    pub fn deliver(&mut self, now: Micros, delivery: &Delivery, agenda: &mut Agenda) {
        if let Some(last) = &mut self.last_said {
            last.is_answered = true;
        }
        let (at, links, bytes) = match delivery {
            Delivery::Bytes(Channel::Serial, bytes) => (now, self.links_for(None), bytes),
            Delivery::Answer { to, bytes } => (now, self.links_for(Some(digest(to))), bytes),
            Delivery::Bytes(Channel::Bluetooth, bytes) => {
                let at = now.max(self.radio_free_at);
                self.radio_free_at = at + TICK_US;
                (at, vec![Link::Bluetooth], bytes)
            }
            // A part sends these, as edges.
            Delivery::Bytes(Channel::SoftSerial, bytes) => (now, Vec::new(), bytes),
            Delivery::RemoteKey(_) => return,
        };
        self.has_been_sent_any = true;
        for link in links {
            agenda.add(at, Stimulus::Bytes(link, bytes.clone()));
        }
    }

    /// The robot file does not say where the operator is plugged in, so the program's own use of its ports must.
    fn links_for(&self, question: Option<u64>) -> Vec<Link> {
        let has_asked = |port: &Port| question.is_some_and(|asked| port.lately.contains(&asked));
        // A port that is read and never written can only be the operator's.
        let awaits_it = |port: &Port| has_asked(port) || port.lately.is_empty();
        let choices: [&dyn Fn(&Port) -> bool; 3] = [
            &|port| port.is_listened_on && question.is_some() && awaits_it(port),
            &|port| port.is_listened_on,
            &has_asked,
        ];
        let mut links = choices.iter().map(|is_chosen| {
            let chosen = self
                .serial
                .iter()
                .filter(|port| port.link != Link::Soft && is_chosen(port));
            Vec::from_iter(chosen.map(|port| port.link))
        });
        links
            .find(|links| !links.is_empty())
            .unwrap_or(vec![self.main])
    }
}

fn digest(text: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}
