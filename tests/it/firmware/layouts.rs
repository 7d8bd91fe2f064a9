//! Sketches and projects, laid out as people lay them out. Each prints 42 only if the right files were built.

use super::*;

const PRINTS: &str = "void setup() { Serial.begin(9600); Serial.print(\"speed \"); Serial.println(speed()); }\nvoid loop() {}\n";
const UNO: &str = "[env:uno]\nplatform = atmelavr\nboard = uno\nframework = arduino\n";
const DECLARED: &str = "#pragma once\nint speed();\n";
const DEFINED: &str = "#include \"Wheel.h\"\nint speed() { return 42; }\n";
const PROPERTIES: &str =
    "name=Wheel\nversion=1\nauthor=\nmaintainer=\nsentence=\nparagraph=\nurl=\narchitectures=*\n";

fn including(header: &str) -> String {
    format!("#include <Arduino.h>\n#include {header}\n{PRINTS}")
}

#[track_caller]
fn assert_prints_42(program: &str, options: &[&str]) {
    let told = told(
        program,
        "uno-car",
        &[&["--time-limit", "0.2"], options].concat(),
    );
    assert_eq!(numbers_after("speed", &told), [42.0], "{program}");
}

#[test]
fn platformio_projects_find_their_sources_headers_and_libraries() {
    for (header, declared, defined) in [
        (
            "<Wheel.h>",
            "lib/Wheel/src/Wheel.h",
            "lib/Wheel/src/Wheel.cpp",
        ),
        (
            "<Wheel.h>",
            "lib/Drive/include/Wheel.h",
            "lib/Drive/src/dc/Motor.cpp",
        ),
        (
            "\"drive/Wheel.h\"",
            "src/drive/Wheel.h",
            "src/drive/Wheel.cpp",
        ),
        ("<Wheel.h>", "include/Wheel.h", "src/motors.cc"),
        (
            "<Wheel.h>",
            ".pio/libdeps/uno/Wheel/Wheel.h",
            ".pio/libdeps/uno/Wheel/Wheel.cpp",
        ),
    ] {
        let project = folder_of(&[
            ("platformio.ini", UNO),
            ("src/main.cpp", &including(header)),
            (declared, DECLARED),
            (defined, DEFINED),
            ("lib/Unused/Unused.cpp", "this does not compile"),
            ("test/test_main.cpp", "nor this"),
        ]);
        assert_prints_42(&project.path(""), &[]);
    }
}

#[test]
fn platformio_settings_choose_the_environment_and_reach_the_compiler() {
    let ini = "[platformio]\r\nsrc_dir = our code\r\ndefault_envs = race\r\n[env]\r\nboard = uno\r\n[env:slow]\r\nbuild_flags = -DSPEED=1\r\n\
        [env:race]\r\nbuild_flags =\r\n  -D SPEED=30 ; tuned\r\n  '-DTEAM=\"a b\"' -DSERIAL_RX_BUFFER_SIZE=8\r\n";
    let main = format!(
        "#include <Arduino.h>\nint speed() {{ return SPEED + sizeof TEAM + SERIAL_RX_BUFFER_SIZE; }}\n{PRINTS}"
    );
    let project = folder_of(&[("platformio.ini", ini), ("our code/robot.cpp", &main)]);
    for named in ["", "platformio.ini", "our code", "our code/robot.cpp"] {
        assert_prints_42(&project.path(named), &[]);
    }
    project.write("platformio.ini", ini.replace("= uno", "= esp32dev"));
    let refusal = support::refusal(&sim(&project.path(""), "uno-car"));
    assert_says(
        &refusal,
        &format!(
            "{}: is for the board esp32dev",
            project.path("platformio.ini")
        ),
    );
}

#[test]
fn a_mistake_in_a_project_names_its_own_file() {
    let project = folder_of(&[
        ("platformio.ini", UNO),
        ("src/drive/main.cpp", "\nint speed() { return fast; }"),
    ]);
    let refusal = support::refusal(&sim(&project.path(""), "uno-car"));
    assert_says(
        &refusal,
        &format!("{}:2:", project.path("src/drive/main.cpp")),
    );
    assert!(!refusal.contains("/sketch/"), "{refusal}");
}

#[test]
fn a_header_is_found_in_any_case_and_any_file_can_be_included() {
    let main = format!(
        "#include \"arduino.h\"\n#include <wire.h>\n#include <wheel.h>\n#include \"pins.h\"\n{PRINTS}"
    );
    let folder = folder_of(&[
        ("Robot/Robot.ino", &main),
        (
            "Robot/Pins.h",
            "const int PINS[] = {\n#include \"data/pins.csv\"\n};",
        ),
        ("Robot/data/pins.csv", "1,2"),
        ("Robot/old.ino", "/* An old test:\nvoid setup() {\n}\n*/"),
        (
            "Robot/src/sum/sum.c",
            "int sum(void) { return\n#include \"sum.txt\"\n; }",
        ),
        ("Robot/src/sum/sum.txt", "40"),
        (
            "Robot/tab.ino",
            "extern \"C\" int sum();\nint speed() { Wire.begin(); return sum() + PINS[1]; }",
        ),
        ("libraries/Wheel/Wheel.h", "#include \"ARDUINO.H\""),
    ]);
    assert_prints_42(&folder.path("Robot"), &[]);
}

#[test]
fn a_sketch_among_others_takes_only_what_it_includes() {
    let downloads = folder_of(&[
        ("ours.ino", &including("\"Wheel.h\"")),
        ("Wheel.h", DECLARED),
        ("Wheel.cpp", DEFINED),
        ("theirs.ino", PRINTS),
        ("their_tab.ino", "this does not compile"),
        ("homework.cpp", "#include <Arduino.h>\nnor this"),
    ]);
    assert_prints_42(&downloads.path("ours.ino"), &[]);
    assert_says(
        &support::refusal(&sim(&downloads.path(""), "uno-car")),
        "ours.ino or theirs.ino",
    );
}

#[test]
fn a_sketch_that_was_saved_as_cpp_builds_and_keeps_its_name() {
    let main =
        "void setup() { Serial.begin(9600); Serial.print(\"speed \"); Serial.println(speed()); }
void loop() {}
int speed() { return A0 * 3; }";
    assert_prints_42(&folder_of(&[("Code.cpp", main)]).path(""), &[]);
    let broken = folder_of(&[("Code.cpp", &main.replace("A0", "fast"))]);
    assert_says(
        &support::refusal(&sim(&broken.path("Code.cpp"), "uno-car")),
        &format!("{}:3:", broken.path("Code.cpp")),
    );
}

#[test]
fn the_library_beside_an_example_or_named_last_beats_the_installed_one() {
    let main = including("<Wheel.h>");
    let folder = folder_of(&[
        ("libraries/Wheel/library.properties", PROPERTIES),
        (
            "libraries/Wheel/src/Wheel.h",
            "inline int speed() { return 1; }",
        ),
        ("wheel-main/library.properties", PROPERTIES),
        ("wheel-main/src/Wheel.h", DECLARED),
        ("wheel-main/src/Wheel.cpp", DEFINED),
        ("wheel-main/examples/Go/Go.ino", &main),
        ("Ours/Ours.ino", &main),
    ]);
    assert_prints_42(&folder.path("wheel-main/examples/Go"), &[]);
    assert_prints_42(
        &folder.path("Ours"),
        &["--libraries", &folder.path("wheel-main")],
    );
}
