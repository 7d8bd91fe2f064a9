use std::collections::BTreeSet;

use tempfile::TempDir;

use super::folder::write_out;
use super::*;
use crate::chip::image::Image;

#[test]
fn each_line_of_a_built_sketch_is_found_in_its_own_file_though_all_is_inlined() {
    let folder = TempDir::new().unwrap();
    let main = "#include <Lamp.h>\n#include \"src/Wheel.h\"\nvoid setup() { turn(); }\nvoid loop() {\n  light();\n  blink();\n  brake();\n}";
    let files = Bundle::of(&[
        ("my robot/my robot.ino", main),
        ("my robot/tab.ino", "void blink() {\n  PINB = 1;\n}"),
        (
            "my robot/src/Wheel.h",
            "void turn();\ninline void brake() { PINB = 2; }",
        ),
        (
            "my robot/src/Wheel.cpp",
            "#include <Arduino.h>\n\nvoid turn() { PINB = 3; }",
        ),
        ("libraries/Lamp/Lamp.h", "void light();"),
        (
            "libraries/Lamp/Lamp.cpp",
            "#include <Arduino.h>\nvoid light() { PINB = 4; }",
        ),
    ]);
    write_out(&files, folder.path()).unwrap();
    for chip in [Chip::Uno, Chip::Mega] {
        let built = build_sketch(&folder.path().join("my robot"), chip, &[]).unwrap();
        let image = Image::read(&built.elf, false, chip).unwrap();
        // `out PINB`, from any register.
        let code = (0..).step_by(2).zip(image.flash.as_chunks().0);
        let writes = code.filter(|(_, word)| u16::from_le_bytes(**word) & 0xFE0F == 0xB803);
        let places = writes.filter_map(|(address, _)| image.place_of(&[address]));
        let named = BTreeSet::from_iter(places.map(|at| format!("{}:{}", at.file, at.line)));
        let wanted = [
            "my robot.ino:5",
            "src/Wheel.cpp:3",
            "src/Wheel.h:2",
            "tab.ino:2",
        ];
        assert_eq!(Vec::from_iter(named), wanted);
    }
}
