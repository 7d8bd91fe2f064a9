//! Sketches for chips that are not emulated, known by what only those chips have.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::bundle::includes::{reach, without_comments};
use crate::bundle::{Bundle, Recipe, place};
use crate::chip::image::for_another_chip;
use crate::text::InputError;

/// Each chip, its headers less their `.h`, and other names of its core. The surer signs come first.
const SIGNS: [(&str, &str, &str); 10] = [
    (
        "an ESP8266",
        r"ESP8266\w+|user_interface",
        "ICACHE_RAM_ATTR|analogWriteRange",
    ),
    (
        "an ESP32",
        r"esp_\w+|esp32[\w-]*|ESP32\w+|BluetoothSerial|BLEDevice|NimBLEDevice|Bluepad32|PS[345]Controller|AsyncTCP|ESPmDNS|Preferences|SPIFFS|WebServer|(?:driver|soc|freertos)/\w+",
        r"ledc(?:Setup|Attach|Write)\w*|xTaskCreatePinnedToCore|IRAM_ATTR|portMUX_TYPE|dacWrite|analogSetAttenuation|timerAttachInterrupt",
    ),
    (
        "an STM32",
        r"stm32\w+|STM32\w+|HardwareTimer|libmaple/\w+",
        r"HAL_GPIO_\w+|HardwareTimer|PA_?1[0-5]|P[BC]_?1[0-5]",
    ),
    (
        "a SAMD",
        r"samd?|SAMD\w+|Arduino_MKR\w+|RTCZero|FlashStorage|Adafruit_Zero\w+",
        "SERCOM[0-7]|SerialUSB",
    ),
    ("an RP2040", r"(?:pico|hardware)/\w+|RP2040\w+", "rp2040"),
    (
        "a Renesas RA (an Uno R4)",
        "WiFiS3|Arduino_LED_Matrix|FspTimer",
        "FspTimer",
    ),
    (
        "an ATmega32U4",
        r"\w+32U4\w*|Keyboard|Mouse|ArduinoRobot",
        "TXLED[01]|RXLED[01]",
    ),
    ("a Teensy", r"Teensy\w+|FlexCAN_T4", "IntervalTimer"),
    (
        "an ESP32",
        "WiFi|HTTPClient|ESPAsyncWebServer",
        "WiFiServer",
    ),
    ("an ESP32 or another 32-bit chip", "", r"Serial\.printf"),
];

/// The refusal of a sketch that does not build because it is another chip's.
/// `is_lacking` tells whether the builder may have lacked a header or a name.
pub(super) fn refusal(
    recipe: &Recipe,
    files: &Bundle,
    is_lacking: impl Fn(&str) -> bool,
) -> Option<InputError> {
    let roots = Vec::from_iter(recipe.tabs.iter().chain(&recipe.sources).cloned());
    let headers = reach(files, &roots, &recipe.folders, |_| Vec::new()).included;
    let sources = roots.iter().chain(&headers);
    let codes = Vec::from_iter(sources.map(|at| (at, always_compiled(files.bytes(at)))));
    let is_own = |header: &str| {
        headers
            .iter()
            .any(|at| place::name(at) == place::name(header))
    };
    SIGNS.iter().find_map(|(chip, headers, names)| {
        let pattern = format!(r#"(?-u)include\s*["<]((?:{headers})\.h)[">]|\b({names})\b"#);
        let pattern = Regex::new(&pattern).expect("it is valid");
        codes.iter().find_map(|(at, code)| {
            let sign = (pattern.captures_iter(code))
                .map(|found| String::from_utf8_lossy(found.extract::<1>().1[0]))
                .find(|sign| !is_own(sign) && is_lacking(sign))?;
            let refusal = for_another_chip(chip).message;
            Some(InputError::new(format!("uses {sign}, so it {refusal}")).in_file(at))
        })
    })
}

/// Less its comments, its strings, and what an `#if` keeps for some boards. A header's guard is no such `#if`.
fn always_compiled(source: &[u8]) -> Vec<u8> {
    static DIRECTIVE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^\s*#\s*(\w+)\s*(\w*)").expect("it is valid"));
    static STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)"(?:\\.|[^"\\])*""#).expect("it is valid"));
    let (mut kept, mut depth, mut guard) = (Vec::new(), 0_usize, None);
    let code = without_comments(source);
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        match DIRECTIVE.captures(line).map(|found| found.extract().1) {
            Some([b"ifndef", name]) if depth == 0 => (depth, guard) = (1, Some(name)),
            Some([b"define", name]) if guard.take() == Some(name) => depth = 0,
            Some([b"if" | b"ifdef" | b"ifndef", _]) => (depth, guard) = (depth + 1, None),
            Some([b"endif", _]) => (depth, guard) = (depth.saturating_sub(1), None),
            Some([b"include", _]) if depth == 0 => kept.extend(line),
            _ if depth == 0 => kept.extend(&*STRING.replace_all(line, b"")),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    const PORTABLE: &str = "#ifdef ESP32\n#include <WiFi.h>\n#if X\n#endif\nledcSetup();\n#endif\n// IRAM_ATTR\nprint(\"rp2040\");";

    fn said_of(main: &[u8]) -> Option<String> {
        let guarded = "#ifndef RADIO_H\n#define RADIO_H\n#include <esp_now.h>\n#endif";
        let mut files = Bundle::of(&[("radio.h", guarded), ("Mouse.h", "")]);
        files.put("a.ino", main);
        let recipe = Recipe {
            tabs: vec!["a.ino".to_owned()],
            ..Recipe::default()
        };
        Some(refusal(&recipe, &files, |_| true)?.to_string())
    }

    #[test]
    fn a_sketch_is_known_by_its_headers_and_its_calls() {
        for (main, wanted) in [
            (
                "#include <PID_v1.h>\nvoid f() { ledcAttachPin(1, 2); }",
                "a.ino: uses ledcAttachPin, so it is for an ESP32",
            ),
            (
                "#include \"radio.h\"",
                "radio.h: uses esp_now.h, so it is for an ESP32",
            ),
            ("#include <WiFi.h>", "an ESP32"),
            ("void f() { Serial.printf(\"%d\", 1); }", "32-bit chip"),
            (
                "#include <ESP8266WiFi.h>\nvoid IRAM_ATTR f();",
                "an ESP8266",
            ),
            ("#include <Zumo32U4.h>", "an ATmega32U4"),
            ("#define LED PC13", "an STM32"),
            ("#include <RTCZero.h>", "a SAMD"),
            ("#include \"pico/stdlib.h\"", "only MicroPython"),
        ] {
            let said = said_of(main.as_bytes()).unwrap_or_default();
            assert!(said.contains(wanted), "{main}: {said}");
        }
    }

    #[test]
    fn a_header_of_its_own_and_code_that_is_kept_for_other_boards_are_no_signs() {
        assert_eq!(said_of(b"#include \"Mouse.h\""), None);
        assert_eq!(said_of(PORTABLE.as_bytes()), None);
        assert_eq!(said_of(b"#ifndef AVR\n#include <WiFi.h>\n#endif"), None);
    }

    #[test]
    fn fuzz_conditions() {
        fuzz::run(&[PORTABLE.as_bytes()], |bytes| {
            assert!(always_compiled(bytes).len() <= 2 * bytes.len());
        });
    }
}
