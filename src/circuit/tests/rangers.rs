//! The parts of a robot that meets walls, at their pins.

use super::*;
use crate::robot::parts::Channel;

fn sonar(keys: &str) -> String {
    format!("{CAR}[[sensor]]\nname = 'front'\nkind = 'sonar'\n{keys}\n")
}

fn pulse(chip: &mut Turn, at: Micros, pin: u8) {
    chip.drives(&[(at, pin, High), (at + 10, pin, Low)]);
}

#[test]
fn an_echo_lasts_58_us_a_centimetre_or_38_ms_and_no_ping_is_sent_meanwhile() {
    for (trigger, mm, us) in [(11, 1000.0, 5831), (12, 200.0, 1166), (11, 0.0, 38_000)] {
        let robot = sonar(&format!("pin = 12\ntrigger = {trigger}"));
        let mut rig = Rig::new(&robot, move |chip| {
            pulse(chip, 100, trigger);
            pulse(chip, 1000, trigger);
        });
        rig.sensors.readings[0] = mm;
        rig.run(SECOND / 10);
        assert_eq!(rig.edges(12), [(0, false), (570, true), (570 + us, false)]);
    }
}

#[test]
fn a_sonar_or_its_servo_on_the_wrong_pins_is_named_with_the_cure() {
    for (keys, hint) in [
        (
            "trigger = 12\npin = 11\non_servo = 3",
            "Try `trigger = 11` and `pin = 12`",
        ),
        (
            "trigger = 4\npin = 12\non_servo = 3",
            "never pulses its trigger on pin 4",
        ),
        (
            "trigger = 11\npin = 4\non_servo = 3",
            "never reads its echo on pin 4",
        ),
        ("trigger = 11\npin = 12\non_servo = 3", "`facing_deg = -18`"),
        ("trigger = 11\npin = 12", "`on_servo = 3`"),
    ] {
        let mut rig = Rig::new(&sonar(keys), |chip| {
            chip.drives_the_car(0, Micros::MAX);
            pulse(chip, chip.now, 11);
            chip.drives(&[(chip.now, 3, High), (chip.now + 1700, 3, Low)]);
            chip.reads(&[12]);
        });
        rig.sensors.readings[0] = 300.0;
        rig.run(SECOND);
        let hints = rig.circuit.hints();
        assert!(hints[0].contains(hint), "{hints:?}");
    }
}

#[test]
fn a_wall_sensor_shows_only_daylight_until_its_emitter_is_lit() {
    let robot = format!("{CAR}[[sensor]]\nkind = 'ir_wall'\npin = 'A0'\nemitter = 4");
    let mut rig = Rig::new(&robot, |chip| pulse(chip, 100, 4));
    (rig.sensors.daylight, rig.sensors.readings[0]) = (0.2, 1023.0);
    rig.step();
    let levels = [(0, 13_107), (100, u16::MAX), (110, 13_107)];
    let wanted = levels.map(|(at, share)| (at, Stimulus::Pin(Pin(14), Input::Driven(share))));
    assert_eq!(Vec::from_iter(rig.felt.try_iter()), wanted);
}

#[test]
fn the_shield_drives_each_motor_by_the_bits_that_were_latched() {
    // As Adafruit's library has them: M1 is bits 2 and 3, M2 1 and 4, M3 5 and 7, and M4 0 and 6.
    for (motors, byte, wanted) in [
        ([1, 2], 0b0001_0100, [255, -255]),
        ([3, 4], 0b1000_0001, [-255, 255]),
        ([2, 4], 0b0000_0010, [255, 0]),
    ] {
        let [left, right] = motors.map(|motor| format!("motor = {{ shield = {motor} }}"));
        let robot = format!("[wiring]\nchip = 'uno'\nleft_{left}\nright_{right}");
        let mut rig = Rig::new(&robot, move |chip| {
            chip.drives(&[
                (0, 7, Low),
                (0, 11, High),
                (0, 3, High),
                (0, 6, High),
                (0, 5, High),
            ]);
            for bit in (0..8).rev() {
                let data = [Low, High][byte >> bit & 1];
                chip.drives(&[(0, 4, Low), (0, 8, data), (0, 4, High)]);
            }
            chip.drives(&[(TICK_US, 12, High)]);
        });
        assert_eq!([rig.step().motors, rig.step().motors], [[0; 2], wanted]);
    }
}

#[test]
fn soft_serial_is_garbled_at_another_baud() {
    for (baud, log, warnings) in [(9600, &["Hi"][..], &[][..]), (38_400, &[], &["garbled"])] {
        let robot = format!("{CAR}soft_serial = {{ rx = 2, tx = 3, baud = {baud} }}");
        let mut rig = Rig::new(&robot, |chip| {
            let frames = b"Hi\n".map(|byte| 1 << 9 | usize::from(byte) << 1);
            for bit in 0..30 {
                let level = [Low, High][frames[bit / 10] >> (bit % 10) & 1];
                chip.drives(&[(104 * bit as Micros, 3, level)]);
            }
        });
        assert_eq!(rig.step().log, log);
        assert_only(rig.circuit.warnings(), warnings);
    }
}

#[test]
fn a_module_on_a_real_serial_port_is_reached_through_it() {
    let robot = format!("{CAR}soft_serial = {{ rx = 0, tx = 1 }}");
    let mut rig = Rig::new(&robot, |chip| chip.notes(Note::Takes(Pin(0), "Serial")));
    rig.step();
    (rig.circuit).deliver(Delivery::Bytes(Channel::SoftSerial, vec![7]));
    rig.step();
    let last = rig.felt.try_iter().last().unwrap().1;
    assert_eq!(last, Stimulus::Bytes(Link::Uart(0), vec![7]));
    assert_only(rig.circuit.warnings(), &[]);
}

#[test]
fn lasers_that_share_an_address_answer_together_until_one_is_shut_down() {
    let laser = "[[sensor]]\nkind = 'vl53l0x'\n";
    for (drive, warnings) in [(Low, &[][..]), (Open, &["both answer"])] {
        let mut rig = Rig::new(&format!("{CAR}{laser}{laser}xshut = 4"), move |chip| {
            chip.drives(&[(0, 4, drive)]);
            assert!(chip.bench.i2c_start(0, 0x29, false) && chip.bench.i2c_write(0, 0xC0));
            assert!(chip.bench.i2c_start(0, 0x29, true));
            assert_eq!(chip.bench.i2c_read(0), 0xEE);
        });
        rig.step();
        assert_only(rig.circuit.warnings(), warnings);
    }
}

#[test]
fn a_laser_ranges_on_through_a_single_call_until_its_stop_variable_is_cleared() {
    let (results, ready) = channel();
    let mut rig = Rig::new(&format!("{CAR}[[sensor]]\nkind = 'vl53l0x'"), move |chip| {
        let (now, bus) = (chip.now, &mut *chip.bench);
        let writes: &[&[u8]] = match now / TICK_US {
            0 => &[&[0, 2]],
            10 => &[&[0, 1]],
            20 => &[&[0xFF, 1], &[0x91, 0], &[0xFF, 0]],
            _ => &[],
        };
        let write = |bus: &mut dyn Bench, bytes: &[u8]| {
            bus.i2c_start(now, 0x29, false);
            assert!(bytes.iter().all(|&byte| bus.i2c_write(now, byte)));
        };
        writes.iter().for_each(|bytes| write(bus, bytes));
        write(bus, &[0x13]);
        bus.i2c_start(now, 0x29, true);
        if bus.i2c_read(now) == 4 {
            results.send(now / TICK_US).unwrap();
        }
        write(bus, &[0x0B, 1]);
    });
    rig.run(SECOND);
    assert_eq!(Vec::from_iter(ready.try_iter()), [4, 7, 10, 14, 17, 20]);
}

#[test]
fn a_button_overpowers_an_output_and_is_warned_of() {
    let robot = format!("{CAR}[[sensor]]\nkind = 'button'\npin = 3\npressed = 'high'");
    let mut rig = Rig::new(&robot, |chip| chip.drives(&[(5, 3, Low)]));
    rig.sensors.readings[0] = 1.0;
    rig.step();
    let last = rig.felt.try_iter().last().unwrap().1;
    assert_eq!(last, Stimulus::Pin(Pin(3), Input::Tied(true)));
    assert_only(rig.circuit.warnings(), &["each press shorts it"]);
}

#[test]
fn an_encoder_through_an_exclusive_or_changes_with_every_count() {
    let robot = format!("{CAR}left_encoder = {{ xor = 2, b = 4, reversed = true }}");
    let mut rig = Rig::new(&robot, |_| {});
    rig.sensors.encoders = Some([-4, 0]);
    rig.step();
    let levels = rig.edges(2).into_iter().map(|(_, is_high)| is_high);
    assert!(levels.eq([false, true, false, true, false]));
}
