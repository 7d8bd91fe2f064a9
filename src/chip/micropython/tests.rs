use super::pads::{Edge, Pads};
use super::*;
use crate::chip::{Agenda, Drive, Input, Note, Pin, PinSet};
use crate::text::fuzz;

#[derive(Default)]
struct Bare(Agenda);

impl Bench for Bare {
    fn agenda(&mut self) -> &mut Agenda {
        &mut self.0
    }
    fn drive(&mut self, _: Micros, _: Pin, _: Drive) {}
    fn answering_pins(&self) -> PinSet {
        PinSet::default()
    }
    fn send(&mut self, _: Micros, _: Link, _: &[u8]) {}
    fn i2c_start(&mut self, _: Micros, address: u8, _: bool) -> bool {
        address == 0x68
    }
    fn i2c_write(&mut self, _: Micros, _: u8) -> bool {
        true
    }
    fn i2c_read(&mut self, _: Micros) -> u8 {
        0
    }
    fn i2c_stop(&mut self, _: Micros) {}
    fn note(&mut self, _: Micros, _: Note) {}
}

struct Script(std::vec::IntoIter<String>);

impl Channel for Script {
    fn send(&mut self, _: &str) {}
    fn receive(&mut self) -> Result<String, String> {
        self.0.next().ok_or_else(|| "it said no more".to_owned())
    }
}

fn saying(text: &str) -> MicroPython {
    let lines: Vec<String> = text.lines().map(String::from).collect();
    MicroPython::new(Box::new(Script(lines.into_iter())), vec!["main.py".into()])
}

#[test]
fn a_turn_tells_the_edges_that_interrupt_and_ends_where_bytes_arrive() {
    let (mut pads, mut bench, pin) = (Pads::default(), Bare::default(), Pin(3));
    pads.drive(0, pin, Drive::PullUp);
    pads.arm(pin, 4);
    for (at, input) in [(10, Input::HIGH), (20, Input::LOW), (30, Input::Open)] {
        bench.0.add(at, Stimulus::Pin(pin, input));
    }
    bench.0.add(40, Stimulus::Bytes(Link::Usb, vec![1]));
    bench.0.add(50, Stimulus::Pin(pin, Input::LOW));
    let turn = pads.foresee(0, 100, &mut bench);
    assert_eq!((turn.levels, turn.end), (8, 40));
    assert_eq!(turn.changes, [(20, 0), (30, 8)]);
    assert_eq!(
        turn.edges,
        [Edge {
            at: 20,
            pin,
            way: 4
        }]
    );
}

#[test]
fn a_sleeping_program_is_not_woken() {
    let (mut chip, mut bench) = (saying(". 0 35000 0 0 0"), Bare::default());
    for until in [10_000, 20_000, 30_000] {
        assert_eq!(chip.run_until(until, &mut bench), Ok(Span::default()));
    }
    let crash = chip.run_until(40_000, &mut bench).unwrap_err();
    assert_eq!(crash.message, "it said no more");
}

#[test]
fn the_place_is_the_innermost_line_of_the_users() {
    let text = "Traceback (most recent call last):
  File \"main.py\", line 9, in <module>
  File \"/lib/a.py\", line 4, in go
  File \"asyncio/core.py\", line 1, in run
ValueError: 3";
    let place = traceback::place(text, &["main.py".into(), "lib/a.py".into()]).unwrap();
    assert_eq!((place.file.as_str(), place.line), ("lib/a.py", 4));
}

#[test]
fn fuzz_micropython_words() {
    let sample = "\
. 0 0 0 0 0\nd 5 3 1\nw 9 4 30000 1000000\ni 12 3 12\nt 13 0 b'493243'\ns 20 0 b'68690a'\nl 21 2
n 22 1 b'21'\nq 30 0 b'6b00'\nW 30 104 1\nR 40 104 1 6\n. 10000 15000 8 0 5\ng 15000 0 b'613d31'\nx 15000 0 b'45'";
    fuzz::run(&[sample.as_bytes()], |bytes| {
        let (mut chip, mut bench) = (saying(&String::from_utf8_lossy(bytes)), Bare::default());
        bench.0.add(5000, Stimulus::Pin(Pin(3), Input::LOW));
        for until in [10_000, 20_000] {
            if let Err(crash) = chip.run_until(until, &mut bench) {
                assert!(!crash.message.contains('\u{1b}'));
            }
        }
        chip.place();
    });
}
