//! The places in a program at which the emulator stops to think. But for the heap,
//! they are known by their instructions, so a .hex has them too.

mod clock_wait;

pub(super) use clock_wait::{ClockWait, Operand};

use super::cpu::{Code, Kind, Op};
use super::model::Model;
use crate::chip::image::Image;

pub(super) enum Landmark {
    /// The reset vector.
    Start,
    /// It looks at the buffer in which `Serial` keeps what has come.
    SerialRead,
    /// `malloc` or `free` has just written `__brkval`.
    HeapMoved,
    /// A function has just made room for its variables.
    StackMoved,
    CountDown(CountDown),
    ClockWait(ClockWait),
    PulseWait(PulseWait),
}

/// The top of a loop in `pulseIn`, which Arduino has in assembly. It tests a pin, and counts.
#[derive(Clone, Copy)]
pub(super) enum PulseWait {
    /// It counts r16 to r19 down to zero.
    ForStart,
    /// It counts r12 to r15 up to those.
    ForEnd,
}

/// The top of a loop that only counts down to zero: `delayMicroseconds` or `_delay_ms`.
pub(super) struct CountDown {
    /// Lowest first.
    pub registers: Vec<u8>,
    pub period: u32,
}

pub(super) fn find(model: &Model, code: &Code, image: &Image) -> Vec<(u32, Landmark)> {
    let mut found = vec![(0, Landmark::Start)];
    let serials = Vec::from_iter(
        (model.usarts.iter()).filter_map(|usart| Some(image.symbol(usart.name)?.address)),
    );
    let heap_top = image.symbol("__brkval").map(|symbol| symbol.address);
    let is_heap_top =
        |op: Op| op.kind == Kind::sts && heap_top.is_some_and(|top| op.k.wrapping_sub(top) < 2);
    for pc in 0..words_of(model, image) {
        let (op, next) = (code.at(pc), pc + code.at(pc).kind.words());
        let landmark = match op.kind {
            Kind::sts if is_heap_top(op) && !is_heap_top(code.at(next)) => {
                Some((next, Landmark::HeapMoved))
            }
            Kind::ldd | Kind::lds if reads_serial(code, pc, &serials) => {
                Some((pc, Landmark::SerialRead))
            }
            Kind::out_sph => frame_end(code, pc).map(|end| (end, Landmark::StackMoved)),
            Kind::sbiw | Kind::subi => {
                count_down(code, pc).map(|wait| (pc, Landmark::CountDown(wait)))
            }
            Kind::call | Kind::rcall => {
                ClockWait::at(model, code, pc).map(|wait| (next, Landmark::ClockWait(wait)))
            }
            _ => None,
        };
        found.extend(landmark.or_else(|| Some((pc, Landmark::PulseWait(pulse_wait(code, pc)?)))));
    }
    found.sort_by_key(|&(pc, _)| pc);
    found.dedup_by_key(|&mut (pc, _)| pc);
    found
}

pub(super) fn words_of(model: &Model, image: &Image) -> u32 {
    (image.flash.len().div_ceil(2) as u32).min(model.flash_words)
}

/// The instructions from `pc` on, if they are of these kinds.
fn shaped<const COUNT: usize>(code: &Code, pc: u32, kinds: [Kind; COUNT]) -> Option<[Op; COUNT]> {
    let mut ops = [code.at(pc); COUNT];
    for ((slot, kind), (_, op)) in ops.iter_mut().zip(kinds).zip(code.listing(pc)) {
        *slot = Some(op).filter(|op| op.kind == kind)?;
    }
    Some(ops)
}

/// The first byte past the variables. avr-libc's start copies those that have a value, and clears the rest.
pub(super) fn end_of_variables(model: &Model, code: &Code, image: &Image) -> Option<u16> {
    use Kind::*;
    let end_at = |pc: u32| {
        let [_, low, high, _] = shaped(code, pc, [st_up, cpi, cpc, brne])?;
        let mut before = (pc.saturating_sub(9)..pc).rev().map(|pc| code.at(pc));
        let page = before.find(|op| op.kind == ldi && op.d == high.r)?;
        ((low.d, high.d) == (26, 27)).then_some(u16::from_le_bytes([low.r, page.r]))
    };
    let start = Some(code.at(0))
        .filter(|op| matches!(op.kind, jmp | rjmp))?
        .k;
    let before_main = code
        .listing(start)
        .take(40)
        .take_while(|(_, op)| !matches!(op.kind, call | rcall));
    let named = image
        .symbol("__heap_start")
        .map(|symbol| symbol.address as u16);
    (named.or_else(|| before_main.filter_map(|(pc, _)| end_at(pc)).max()))
        .filter(|&end| end <= model.ram_end)
}

/// Whether it loads the stack pointer from memory, as a scheduler does. Its tasks have their stacks among the variables.
pub(super) fn switches_stacks(model: &Model, code: &Code, image: &Image) -> bool {
    let is_load = |op: Op| {
        matches!(
            op.kind,
            Kind::ld_up | Kind::ld_down | Kind::ldd | Kind::lds | Kind::pop
        )
    };
    (0..words_of(model, image)).any(|pc| {
        let mut before = (pc.saturating_sub(8)..pc).map(|pc| code.at(pc));
        code.at(pc).kind == Kind::out_spl && before.any(|op| is_load(op) && op.d == code.at(pc).d)
    })
}

/// `available`, `peek` and `read` all begin by loading the two ends of the buffer.
fn reads_serial(code: &Code, pc: u32, serials: &[u32]) -> bool {
    const HEAD: u32 = 25;
    let ends = shaped(code, pc, [Kind::ldd; 2]).or(shaped(code, pc, [Kind::lds; 2]));
    ends.is_some_and(|[head, tail]| {
        let objects = if head.kind == Kind::ldd {
            &[0]
        } else {
            serials
        };
        tail.k == head.k + 1 && objects.contains(&head.k.wrapping_sub(HEAD))
    })
}

/// Past a prologue's change of the stack pointer, if that is by 64 bytes or more. Pushes and calls check the rest.
fn frame_end(code: &Code, pc: u32) -> Option<u32> {
    shaped(code, pc.checked_sub(4)?, [Kind::subi])?;
    shaped(code, pc, [Kind::out_sph, Kind::out_sreg, Kind::out_spl]).map(|_| pc + 3)
}

fn count_down(code: &Code, pc: u32) -> Option<CountDown> {
    let first = Some(code.at(pc)).filter(|op| op.r == 1)?;
    let borrows = code
        .listing(pc + 1)
        .take(3)
        .take_while(|(_, op)| op.kind == Kind::sbci && op.r == 0);
    let (registers, words) = match first.kind {
        Kind::sbiw => (vec![first.d, first.d + 1], 1),
        _ => {
            let registers =
                Vec::from_iter([first.d].into_iter().chain(borrows.map(|(_, op)| op.d)));
            (registers.clone(), registers.len() as u32)
        }
    };
    let are_distinct =
        (1..registers.len()).all(|index| !registers[..index].contains(&registers[index]));
    let [back] = shaped(code, pc + words, [Kind::brne])?;
    let period = registers.len() as u32 + 2;
    (back.k == pc && are_distinct).then_some(CountDown { registers, period })
}

fn pulse_wait(code: &Code, pc: u32) -> Option<PulseWait> {
    use Kind::*;
    // Each instruction with its two operands, but for those of a branch.
    let is_at = |pc: u32, wanted: &[(Kind, u8, u8)]| {
        let ops = code.listing(pc).map(|(_, op)| op);
        ops.zip(wanted)
            .all(|(op, &(kind, d, r))| op.kind == kind && (kind == breq || (op.d, op.r) == (d, r)))
    };
    let tests_pin = |at: u32, value: u8| {
        let goes_back = |test, back| {
            is_at(at + 3, &[(test, value, 20), (back, 0, 0)]) && code.at(at + 4).k == pc
        };
        is_at(at, &[(breq, 0, 0), (ldd, value, 30), (and, value, 22)])
            && code.at(at + 1).k == 0
            && (goes_back(cp, breq) || goes_back(cpse, rjmp))
    };
    let counts_down = [(subi, 16, 1), (sbc, 17, 1), (sbc, 18, 1), (sbc, 19, 1)];
    let counts_up = [
        (ldi, 24, 0xFF),
        (sub, 12, 24),
        (sbc, 13, 24),
        (sbc, 14, 24),
        (sbc, 15, 24),
    ];
    let compares = [(cp, 16, 12), (cpc, 17, 13), (cpc, 18, 14), (cpc, 19, 15)];
    if is_at(pc, &counts_down) && tests_pin(pc + 4, 25) {
        Some(PulseWait::ForStart)
    } else {
        (is_at(pc, &counts_up) && is_at(pc + 5, &compares) && tests_pin(pc + 9, 24))
            .then_some(PulseWait::ForEnd)
    }
}

/// A port is read whole, so the pin that is meant shows only in the test that follows. `pc` is just past the read.
pub(super) fn bits_tested(code: &Code, pc: u32, loaded: u8, data: &[u8; 1 << 16]) -> Option<u8> {
    // The mask may be fetched from memory in between, as NewPing's is.
    let mut fetched: Option<(u8, u16)> = None;
    let pair = |low: u8| u16::from_le_bytes([low, low + 1].map(|half| data[usize::from(half)]));
    code.listing(pc).take(4).find_map(|(_, op)| {
        let mask_in = |register: u8| match fetched {
            Some((into, address)) if into == register => data[usize::from(address)],
            _ => data[usize::from(register)],
        };
        match op.kind {
            Kind::and if op.d != op.r && op.d == loaded => return Some(mask_in(op.r)),
            Kind::and if op.d != op.r && op.r == loaded => return Some(mask_in(op.d)),
            Kind::andi | Kind::sbrc | Kind::sbrs if op.d == loaded => return Some(op.r),
            Kind::lds => fetched = Some((op.d, op.k as u16)),
            Kind::ldd => fetched = Some((op.d, pair(op.r).wrapping_add(op.k as u16))),
            _ => {}
        }
        None
    })
}
