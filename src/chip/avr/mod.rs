//! The ATmega328P and the ATmega2560, from their data sheets.
//!
//! The processor runs by itself until the next thing is due, or until it touches a peripheral. Those catch up only
//! then, and `waits` skips what the program spends waiting.

mod cpu;
mod faults;
mod io;
mod landmarks;
mod model;
mod program;
#[cfg(test)]
mod tests;
mod waits;

use std::sync::Arc;

pub(crate) use program::Program;

use super::{Bench, Chip, Crash, Emulator, Global, Micros, Place, Span};
use cpu::{Cpu, Exit, Fault, Kind};
use faults::Mishap;
use io::{Io, Sleep};
use landmarks::Landmark;
use model::Model;
use program::Decoded;
use waits::Waits;

/// Of the processor's clock, since power-on.
type Cycles = u64;
const NEVER: Cycles = Cycles::MAX;

/// As the boards' fuses have them: for the crystal to start, and for a reset to end.
const CRYSTAL_START: Cycles = 16 << 10;
const RESET_TIME: Micros = 65_000;

pub(crate) struct Avr {
    model: &'static Model,
    program: Arc<Decoded>,
    cpu: Box<Cpu>,
    io: Io,
    waits: Waits,
    /// It is waking, or coming out of a reset, until then.
    held_until: Cycles,
    has_started: bool,
    told: Vec<Mishap>,
    crash: Option<Crash>,
}

impl Avr {
    pub fn new(chip: Chip, program: &Program, seed: u64) -> Self {
        let model = Model::of(chip);
        Self {
            model,
            program: program.0.clone(),
            cpu: Cpu::new(model),
            io: Io::new(model, &program.0.image.eeprom, seed),
            waits: Waits::default(),
            held_until: 0,
            has_started: false,
            told: Vec::new(),
            crash: None,
        }
    }

    fn run_span(&mut self, program: &Decoded, bench: &mut dyn Bench) -> Result<(), Fault> {
        let code = &program.code;
        loop {
            let now = self.cpu.now;
            if now >= self.io.due {
                let goes_on = self.io.catch_up(now, bench);
                if let Some(patience) = self.io.wires.bite.take() {
                    self.reset(patience, bench);
                    continue;
                } else if !goes_on {
                    return Ok(());
                }
            }
            self.cpu.is_wanted = self.io.requests != 0;
            let exit = if now < self.held_until || self.io.wires.sleep != Sleep::Awake {
                self.rest(bench);
                continue;
            } else if self.cpu.is_wanted && self.cpu.allows_interrupts {
                if now != self.cpu.allowed_at {
                    self.cpu.interrupt(self.io.serve(now, bench))?;
                    continue;
                }
                self.cpu.run_singly(code, now, None)
            } else if now >= self.waits.look_at {
                self.skip_if_idle(program, bench)?;
                continue;
            } else {
                self.cpu.run(code, self.io.due.min(self.waits.look_at))
            };
            self.complete(exit, program, bench)?;
        }
    }

    /// Does what the processor has stopped for.
    #[inline(always)]
    fn complete(
        &mut self,
        mut exit: Exit,
        program: &Decoded,
        bench: &mut dyn Bench,
    ) -> Result<(), Fault> {
        let code = &program.code;
        if exit == Exit::Landmark {
            self.visit_landmark(program, bench)?;
            exit = self.cpu.step(code);
        }
        match exit {
            Exit::Paused | Exit::Landmark => {}
            Exit::Load { address, into } => {
                self.cpu.data[usize::from(into)] = self.load(address, bench, |cpu| {
                    landmarks::bits_tested(code, cpu.pc, into, &cpu.data)
                });
                self.skip_if_polling(code, address, into);
            }
            Exit::Store { address, value } => self.store(address, value, bench),
            Exit::StoreBit {
                address,
                mask,
                is_set,
            } => {
                let address = address.into();
                let others = if self.io.is_strobe(address) {
                    0
                } else {
                    self.load(address, bench, |_| None)
                };
                self.store(
                    address,
                    others & !mask | if is_set { mask } else { 0 },
                    bench,
                );
            }
            Exit::Test {
                address,
                mask,
                is_set,
            } => {
                if (self.load(address.into(), bench, |_| Some(mask)) & mask != 0) == is_set {
                    self.cpu.skip(code);
                } else {
                    self.skip_if_testing(code);
                }
            }
            Exit::Sleep => self
                .io
                .set_sleep(self.io.wires.sleep_mode, self.cpu.now, bench),
            Exit::FeedWatchdog => self.io.feed_watchdog(self.cpu.now, bench),
            Exit::Fault(fault) => return Err(fault),
        }
        Ok(())
    }

    #[inline(always)]
    fn load(
        &mut self,
        address: u16,
        bench: &mut dyn Bench,
        tested: impl FnOnce(&Cpu) -> Option<u8>,
    ) -> u8 {
        self.io.wires.calm_until = NEVER;
        if self.io.answers(address) {
            return self
                .io
                .read(address, self.cpu.now, bench, || tested(&self.cpu));
        } else if address > self.cpu.ram_end() {
            self.tell(Mishap::BeyondRam { is_write: false }, bench);
        }
        self.cpu.load(address)
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8, bench: &mut dyn Bench) {
        if self.io.answers(address) {
            self.io.write(address, value, self.cpu.now, bench);
            self.cpu.now += std::mem::take(&mut self.io.wires.stall);
        } else if address > self.cpu.ram_end() {
            self.tell(Mishap::BeyondRam { is_write: true }, bench);
        } else {
            self.cpu.store(address, value);
        }
    }

    fn visit_landmark(&mut self, program: &Decoded, bench: &mut dyn Bench) -> Result<(), Fault> {
        match program.landmark_at(self.cpu.pc) {
            Some(Landmark::Start) => {
                if std::mem::replace(&mut self.has_started, true) {
                    self.tell(Mishap::Restart, bench);
                }
                self.cpu.forget_calls();
                self.cpu
                    .keep_stack_above(program.end_of_variables.unwrap_or(0));
            }
            Some(Landmark::SerialRead) => self.io.wires.looked_for_bytes = true,
            Some(Landmark::HeapMoved) => self.guard_stack(),
            Some(Landmark::StackMoved) => self.cpu.check_stack()?,
            Some(Landmark::CountDown(wait)) => self.skip_count_down(wait),
            Some(Landmark::ClockWait(wait)) => self.skip_clock_wait(wait),
            Some(&Landmark::PulseWait(wait)) => self.skip_pulse_wait(wait),
            None => {}
        }
        Ok(())
    }

    /// Lets time pass while the processor sleeps or is held.
    fn rest(&mut self, bench: &mut dyn Bench) {
        let (now, sleep) = (self.cpu.now, self.io.wires.sleep);
        if now < self.held_until {
            self.cpu.now = self.held_until.min(self.io.due);
            if self.cpu.now == self.held_until {
                self.io.set_sleep(Sleep::Awake, self.held_until, bench);
            }
        } else if self.io.requests & self.io.wakers() == 0 {
            self.cpu.now = self.io.due;
        } else {
            let start = match sleep {
                Sleep::PowerDown => CRYSTAL_START,
                Sleep::Standby => 6,
                _ => 0,
            };
            self.held_until = now + start + 4 + Cycles::from(self.model.is_large());
        }
    }

    fn reset(&mut self, patience: Micros, bench: &mut dyn Bench) {
        self.tell(Mishap::Reset(patience), bench);
        self.io.reset(bench);
        self.cpu.reset();
        self.has_started = false;
        self.held_until = self.cpu.now + self.io.wires.clock.cycles_in(RESET_TIME);
    }

    /// It sleeps with nothing to wake it, or spins with interrupts off, as after `main` returns.
    fn has_ended(&self) -> bool {
        let op = self.program.code.at(self.cpu.pc);
        if self.io.wires.sleep != Sleep::Awake {
            self.io.is_still(self.io.wakers())
        } else {
            let spins = matches!(op.kind, Kind::rjmp | Kind::jmp) && op.k == self.cpu.pc;
            spins
                && self.io.is_still(if self.cpu.allows_interrupts {
                    u64::MAX
                } else {
                    0
                })
        }
    }
}

impl Emulator for Avr {
    fn run_until(&mut self, until: Micros, bench: &mut dyn Bench) -> Result<Span, Crash> {
        if let Some(crash) = &self.crash {
            return Err(crash.clone());
        }
        self.io.begin_span(until, bench);
        if let Err(fault) = self.run_span(&self.program.clone(), bench) {
            let crash = self.crash(fault);
            return Err(self.crash.insert(crash).clone());
        }
        Ok(Span {
            has_ended: self.has_ended(),
            ..self.io.end_span(self.cpu.now, bench)
        })
    }

    fn place(&mut self) -> Option<Place> {
        self.place_from(self.cpu.pc)
    }

    fn globals(&self) -> Vec<Global> {
        let variables = (self.program.variables).get_or_init(|| self.program.image.variables());
        variables.read(&self.cpu.data[..=usize::from(self.cpu.ram_end())])
    }

    fn levels(&self) -> Vec<Option<u16>> {
        let level = |&line| self.io.wires.pins.voltage(line);
        self.model.pins.iter().map(level).collect()
    }
}
