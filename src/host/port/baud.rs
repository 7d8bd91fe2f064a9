//! Finding the baud rate by listening: the right one gives lines of text, and the others noise.

use std::time::Duration;

use crate::telemetry::Notice;

/// The commonest first.
const RATES: [u32; 14] = [
    115_200, 9600, 57_600, 38_400, 19_200, 230_400, 250_000, 460_800, 500_000, 921_600, 1_000_000,
    2_000_000, 74_880, 4800,
];
/// This many bytes of text in a row, with a line ending, do not come by chance.
const CONVINCING_TEXT: usize = 24;

pub(super) struct BaudFinder {
    index: usize,
    found: bool,
    /// Bytes at this rate that were not text, and when the first came, since the last good line.
    noise: usize,
    noise_since: Option<Duration>,
    text_run: usize,
}

impl BaudFinder {
    pub fn new() -> Self {
        Self {
            index: 0,
            found: false,
            noise: 0,
            noise_since: None,
            text_run: 0,
        }
    }

    pub fn rate(&self) -> u32 {
        RATES[self.index]
    }

    /// Takes what was read at `now`, if only nothing. Silence never moves the search on.
    pub fn hear(&mut self, bytes: &[u8], now: Duration) -> Vec<Notice> {
        let mut notices = Vec::new();
        for byte in bytes {
            let ends_line = matches!(byte, b'\n' | b'\r');
            if !(ends_line || matches!(byte, b' '..=b'~' | b'\t' | 0x1B)) {
                (self.noise, self.text_run) = (self.noise + 1, 0);
                self.noise_since.get_or_insert(now);
                continue;
            }
            self.text_run += 1;
            let enough = if self.noise == 0 { 4 } else { CONVINCING_TEXT };
            if ends_line && self.text_run >= enough {
                (self.noise, self.noise_since) = (0, None);
                if !std::mem::replace(&mut self.found, true) {
                    notices.push(Notice::FoundBaud { baud: self.rate() });
                }
            }
        }
        if self.has_heard_enough_noise(bytes, now) {
            *self = Self {
                index: if self.found {
                    0
                } else {
                    (self.index + 1) % RATES.len()
                },
                ..Self::new()
            };
            notices.push(Notice::TryingBaud { baud: self.rate() });
            if self.index == RATES.len() - 1 {
                notices.push(Notice::NoBaudFits);
            }
        }
        notices
    }

    /// A burst of noise at boot is normal, so noise must go on for a while to count.
    fn has_heard_enough_noise(&self, latest: &[u8], now: Duration) -> bool {
        let seconds = (self.noise_since).map_or(0.0, |since| (now - since).as_secs_f64());
        // A log in another alphabet is not noise.
        let is_text =
            str::from_utf8(latest).is_ok_and(|text| !text.contains('\0') && text.contains('\n'));
        let going_on = !latest.is_empty() && !is_text && self.text_run < CONVINCING_TEXT / 2;
        going_on
            && match self.found {
                true => self.noise >= 256 && seconds >= 2.0,
                false => self.noise >= 16 && seconds >= 0.12 || self.noise >= 3 && seconds >= 1.5,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a UART listening at `heard` baud makes of bytes sent at `sent` baud, bit by bit.
    fn through_uart(bytes: &[u8], sent: u32, heard: u32) -> Vec<u8> {
        let level = |seconds: f64| {
            let bit = (seconds * f64::from(sent)) as usize;
            let frame = bytes
                .get(bit / 10)
                .map_or(0x3FF, |&b| 0x200 | u16::from(b) << 1);
            frame >> (bit % 10) & 1 == 1
        };
        let (bit, end) = (
            1.0 / f64::from(heard),
            bytes.len() as f64 * 10.0 / f64::from(sent),
        );
        let (mut received, mut now, mut was_high) = (Vec::new(), bit / 32.0, true);
        while now < end {
            if was_high && !level(now) {
                let data = (0..8).map(|i| u8::from(level(now + (1.5 + f64::from(i)) * bit)) << i);
                received.push(data.sum());
                now += 9.5 * bit;
            }
            was_high = level(now);
            now += bit / 16.0;
        }
        received
    }

    #[test]
    fn every_listed_rate_is_found_through_a_modelled_uart() {
        for sent in RATES {
            let mut finder = BaudFinder::new();
            let found = (0..1000).find_map(|step| {
                let line = format!("t:{} x:12.5 y:{step} h:90\r\n", step * 50);
                let heard = through_uart(line.as_bytes(), sent, finder.rate());
                let notices = finder.hear(&heard, Duration::from_millis(step * 50));
                notices.into_iter().find_map(|notice| match notice {
                    Notice::FoundBaud { baud } => Some(baud),
                    _ => None,
                })
            });
            assert_eq!(found, Some(sent));
        }
    }

    #[test]
    fn noise_at_boot_and_silence_do_not_move_the_search_on() {
        let mut finder = BaudFinder::new();
        assert_eq!(finder.hear(&[0xF0; 300], Duration::ZERO), []);
        assert_eq!(finder.hear(&[], Duration::from_secs(3)), []);
        let heard = finder.hear(b"\nt:3000 x:0 y:0 h:90 l:0 r:0\n", Duration::from_secs(3));
        assert_eq!(heard, [Notice::FoundBaud { baud: 115_200 }]);
    }
}
