//! The parts that meet walls, on both kinds of chip.

use super::*;
use crate::support::project_file;

/// The robot's axle is 500 mm from a wall ahead, and 300 from one on its left.
const CORNER: &str = "width_mm = 2000\nheight_mm = 1500\nroam_seconds = 60\nwall_mm = 12
start = { x = 500, y = 500, h = 0 }\nwalls = [[[1006, 0], [1006, 806], [0, 806]]]";
const SONAR: &str =
    "[[sensor]]\nname = 'front'\nkind = 'sonar'\nahead_mm = 0\non_servo = 9\npin = 12\n";

fn run(chip: &str, parts: &str, [name, source]: [&str; 2]) -> String {
    let scratch = Scratch::new();
    let robot = format!(
        "[wiring]\nchip = '{chip}'\nleft_motor = {{ pwm = 6, direction = 7 }}\nright_motor = {{ pwm = 5, direction = 13 }}\n{parts}"
    );
    let floor = scratch.write("floor.toml", CORNER);
    told(
        &scratch.write(name, source),
        &scratch.write("robot.toml", robot),
        &["--floor", &floor, "--time-limit", "1.5"],
    )
}

fn sketch(parts: &str, top: &str, setup: &str) -> String {
    let source = format!(
        "{top}\nvoid show(const char *label, long n) {{ Serial.print(label); Serial.println(n); }}
        void setup() {{ Serial.begin(115200); {setup} }}\nvoid loop() {{}}"
    );
    run("uno", parts, ["Probe.ino", &source])
}

fn script(parts: &str, source: &str) -> String {
    let top = "from machine import *\nfrom time import sleep_ms, sleep_us, ticks_ms\n";
    run("rp2040", parts, ["main.py", &(top.to_owned() + source)])
}

#[track_caller]
fn assert_reads(told: &str, wanted: &[(&str, f64)]) {
    for &(label, value) in wanted {
        assert_near(numbers_after(label, told)[0], value, 0.03 * value);
    }
}

/// At 58 µs a centimetre. Halfway round, the servo has it looking at a slant.
const ECHOES: [(&str, f64); 3] = [
    ("ahead ", 2900.0),
    ("midway ", 38_000.0),
    ("aside ", 1740.0),
];

#[test]
fn pulse_in_reads_a_three_wire_sonar_as_hand_made_pulses_turn_it() {
    let top = "long ping() { pinMode(12, OUTPUT); digitalWrite(12, HIGH); delayMicroseconds(5);
      digitalWrite(12, LOW); pinMode(12, INPUT); return pulseIn(12, HIGH); }
      void turn(int times) { while (times--) {
        digitalWrite(9, HIGH); delayMicroseconds(2500); digitalWrite(9, LOW); delay(17); } }";
    let setup = r#"pinMode(9, OUTPUT); show("ahead ", ping());
      turn(5); show("midway ", ping()); turn(10); show("aside ", ping());"#;
    assert_reads(
        &sketch(&format!("{SONAR}trigger = 12"), top, setup),
        &ECHOES,
    );
}

#[test]
fn an_echo_that_is_polled_through_a_mask_in_memory_is_known_for_the_only_pin_read() {
    // As NewPing does it.
    let top = "volatile uint8_t mask __attribute__((used)) = 1 << 4;";
    let setup = "pinMode(11, OUTPUT); for (;;) { digitalWrite(11, HIGH); digitalWrite(11, LOW); delay(1);
      asm volatile(\"1: ld r25, Z \\n lds r24, mask \\n and r24, r25 \\n brne 1b\" :: \"z\"(&PINB) : \"r24\", \"r25\"); delay(60); }";
    let told = sketch(&format!("{SONAR}trigger = 11"), top, setup);
    assert!(
        !told.contains("It reads pin") && !told.contains("never reads"),
        "{told}"
    );
}

#[test]
fn time_pulse_us_reads_a_sonar_as_pwm_turns_it() {
    let source = "trigger = Pin(11, Pin.OUT)
def ping(label):
    trigger.on(); sleep_us(10); trigger.off()
    print(label, time_pulse_us(Pin(12, Pin.IN), 1))
ping('ahead')
servo = PWM(Pin(9), freq=50, duty_ns=2_500_000)
sleep_ms(95); ping('midway'); sleep_ms(100); ping('aside')";
    assert_reads(&script(&format!("{SONAR}trigger = 11"), source), &ECHOES);
    let upside_down = format!("{SONAR}trigger = 11\nservo_reversed = true");
    assert_reads(
        &script(&upside_down, &source.replace("2_500_000", "500_000")),
        &ECHOES,
    );
}

const ANALOG: &str = "[[sensor]]\nkind = 'ir_range'\npin = 'A0'\nahead_mm = 400
[[sensor]]\nname = 'wall'\nkind = 'ir_wall'\npin = 'A1'\nemitter = 4\nleft_mm = 250\nfacing_deg = 90
[[sensor]]\nkind = 'battery'\npin = 'A2'\nvolts = 9\ndivider = 3
[[operator]]\nat_seconds = 0\ncover = 'wall'\n";

#[test]
fn analog_parts_are_read_against_each_chips_own_supply() {
    let setup = r#"show("sharp ", analogRead(A0)); show("battery ", analogRead(A2));
      show("dark ", analogRead(A1)); pinMode(4, OUTPUT); digitalWrite(4, HIGH);
      show("lit ", analogRead(A1)); delay(400); show("covered ", analogRead(A1));"#;
    let source = "def show(label, channel): print(label, ADC(channel).read_u16() >> 6)
show('sharp', 0); show('battery', 2); show('dark', 1)
Pin(4, Pin.OUT, value=1); show('lit', 1); sleep_ms(400); show('covered', 1)";
    for (told, supply) in [
        (sketch(ANALOG, "", setup), 5.0),
        (script(ANALOG, source), 3.3),
    ] {
        let volts = [("sharp ", 2.3), ("battery ", 3.0)];
        assert_reads(
            &told,
            &volts.map(|(label, volts)| (label, 1024.0 * volts / supply)),
        );
        assert_reads(
            &told,
            &[("dark ", 0.0), ("lit ", 400.0), ("covered ", 1023.0)],
        );
    }
}

#[test]
fn two_lasers_are_given_addresses_and_take_their_time_to_measure() {
    let lasers = "[[sensor]]\nkind = 'vl53l0x'\nahead_mm = 0
[[sensor]]\nkind = 'vl53l0x'\nxshut = 3\nfacing_deg = 90";
    let top = "#include <Wire.h>
      void put(int at, int reg, int value) { Wire.beginTransmission(at); Wire.write(reg); Wire.write(value); Wire.endTransmission(); }
      int get(int at, int reg) { Wire.beginTransmission(at); Wire.write(reg); Wire.endTransmission(); Wire.requestFrom(at, 1); return Wire.read(); }
      int range(int at) { put(at, 0, 1); while (!get(at, 0x13)); return get(at, 0x1E) << 8 | get(at, 0x1F); }";
    let setup = r#"Wire.begin(); pinMode(3, OUTPUT); put(0x29, 0x8A, 0x30); pinMode(3, INPUT);
      show("ahead ", range(0x30)); show("aside ", range(0x29)); show("took ", millis());"#;
    let source = "bus = I2C(0, sda=Pin(0), scl=Pin(1))
def measure(at):
    bus.writeto_mem(at, 0, b'\\1')
    while not bus.readfrom_mem(at, 0x13, 1)[0]: sleep_ms(1)
    return int.from_bytes(bus.readfrom_mem(at, 0x1E, 2), 'big')
shut = Pin(3, Pin.OUT, value=0); bus.writeto_mem(0x29, 0x8A, b'0'); shut.on(); began = ticks_ms()
print('ahead', measure(0x30)); print('aside', measure(0x29)); print('took', ticks_ms() - began)";
    for told in [sketch(lasers, top, setup), script(lasers, source)] {
        assert_reads(&told, &[("ahead ", 500.0), ("aside ", 300.0)]);
        assert_near(numbers_after("took ", &told)[0], 2.0 * 33.0 + 4.0, 4.0);
    }
}

#[test]
fn software_serial_talks_with_the_operator_both_ways() {
    let parts = "soft_serial = { rx = 2, tx = 3, baud = 38400 }
[[operator]]\nlink = 'soft_serial'\nhears = 'Speed'\nsend = '1234;'";
    let top = "#include <SoftwareSerial.h>\nSoftwareSerial phone(2, 3);";
    let setup = r#"phone.begin(38400); phone.println("Speed?"); show("told ", phone.parseInt());"#;
    assert_eq!(numbers_after("told ", &sketch(parts, top, setup)), [1234.0]);
}

#[test]
fn the_avoider_roams_rooms_without_a_touch() {
    let example = project_file("examples/micropython/avoider");
    for day in [["1", "clean"], ["2", "demo-day"]] {
        let options = ["--floor", "room", "--seed", day[0], "--conditions", day[1]];
        let result = verdict(&example, "avoider", &options);
        assert!(
            result["outcome"] == "finished" && result["touches"] == 0,
            "{result}"
        );
    }
}
