//! A remote control's key, as the edges on an infrared receiver's pin, which is low during a burst.

use crate::robot::parts::RemoteCode;

/// A Sony remote sends each key three times.
const SONY_FRAME_US: u64 = 45_000;
const SONY_TELEVISION: u32 = 1;

/// Each edge's time from the press, in microseconds, and the level after it.
pub(super) fn edges(code: RemoteCode, key: u8) -> Vec<(u64, bool)> {
    let bits = |value: u32, count: u32| (0..count).map(move |bit| value >> bit & 1 == 1);
    let (frames, bursts_and_gaps): (u64, Vec<[u64; 2]>) = match code {
        RemoteCode::Sony => {
            let data = bits(u32::from(key & 0x7F) | SONY_TELEVISION << 7, 12);
            let data = data.map(|one| [if one { 1200 } else { 600 }, 600]);
            (3, [[2400, 600]].into_iter().chain(data).collect())
        }
        RemoteCode::Nec => {
            let data = bits(u32::from_le_bytes([0, 0xFF, key, !key]), 32);
            let data = data.map(|one| [562, if one { 1688 } else { 563 }]);
            (
                1,
                [[9000, 4500]]
                    .into_iter()
                    .chain(data)
                    .chain([[562, 0]])
                    .collect(),
            )
        }
    };
    let mut edges = Vec::new();
    for frame in 0..frames {
        let mut at_us = frame * SONY_FRAME_US;
        for [burst, gap] in &bursts_and_gaps {
            edges.extend([(at_us, false), (at_us + burst, true)]);
            at_us += burst + gap;
        }
    }
    edges
}
