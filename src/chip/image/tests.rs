use ihex::Record;

use super::lines::Homes;
use super::*;
use crate::text::fuzz;

const ELF: &[u8] = include_bytes!("../../../tests/fixtures/images/blink.elf");
const VARIABLES: &[u8] = include_bytes!("../../../tests/fixtures/images/variables.elf");
const HEX: &str = include_str!("../../../tests/fixtures/images/blink.hex");

fn blink() -> Image {
    Image::read(ELF, false, Chip::Uno).unwrap()
}

fn refusal(bytes: &[u8], is_hex: bool, chip: Chip) -> InputError {
    Image::read(bytes, is_hex, chip).map(drop).unwrap_err()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn hex_of(address: u32, value: Vec<u8>) -> Vec<u8> {
    let offset = address as u16;
    let records = [
        Record::ExtendedLinearAddress((address >> 16) as u16),
        Record::Data { offset, value },
        Record::EndOfFile,
    ];
    ihex::create_object_file_representation(&records)
        .unwrap()
        .into()
}

/// The figures are those of avr-objcopy and avr-nm.
#[test]
fn an_elf_gives_the_flash_of_its_hex_and_its_eeprom_and_symbols_too() {
    let (elf, hex) = (
        blink(),
        Image::read(HEX.as_bytes(), true, Chip::Nano).unwrap(),
    );
    assert_eq!(elf.flash, hex.flash);
    assert!(elf.flash.len() == 204 && elf.flash.ends_with(b"hello\0"));
    assert_eq!(elf.eeprom, [1, 2, 3]);
    let address = |name| elf.symbol(name).map(|found| found.address);
    assert_eq!(["main", "greeting"].map(address), [Some(0x96), Some(0x100)]);
}

/// The addresses are those of avr-objdump.
#[test]
fn a_place_is_the_innermost_line_that_is_the_users_own() {
    let (own_line, inlined, in_a_header, in_the_library, its_call) = (0x9E, 0xA8, 0xAC, 0xB4, 0x9C);
    for (call_stack, line) in [
        (&[own_line][..], Some(16)),
        (&[inlined], Some(11)),
        (&[in_a_header], Some(12)),
        (&[in_the_library, its_call], Some(16)),
        (&[in_the_library, u32::MAX], None),
    ] {
        let file = "blink.c".to_owned();
        assert_eq!(
            blink().place_of(call_stack),
            line.map(|line| Place { file, line })
        );
    }
}

/// The values are those that its source starts them with.
#[test]
fn each_kind_of_variable_reads_as_its_source_has_it() {
    use object::{Object, ObjectSection};
    let file = elf::Elf::parse(VARIABLES).unwrap();
    let first_values = file.section_by_name(".data").unwrap().data().unwrap();
    let ram = [&[0; 0x100][..], first_values, &[0; 0x100]].concat();
    let image = Image::read(VARIABLES, false, Chip::Uno).unwrap();
    let globals = image.variables().read(&ram);
    let rows = globals
        .iter()
        .map(|it| format!("{} = {}", it.name, it.value));
    assert_eq!(
        Vec::from_iter(rows),
        [
            "mode = SEEKING",
            "way = BACK",
            "far = -70000",
            "ticks = 4000000000",
            "gain = 1.5",
            "key = 'x' (120)",
            "small = -3",
            "word = \"hi\"",
            "message = \"yo\"",
            "nothing = null",
            "grid = [[1, 2, 3], [4, 5, -6]]",
            "many = [7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 20 in all]",
            "wheel.pin = 9",
            "wheel.speed = -0.25",
            "wheel.isOn = true",
            "wheel.gear = 5",
            "wheel.trim = -2",
            "route = [{x: 1, y: 2}, {x: 3, y: 4}]",
            "calls = 12",
        ]
    );
    assert!(blink().variables().read(&[]).is_empty());
}

#[test]
fn a_sketch_built_elsewhere_is_told_from_its_libraries_and_the_core() {
    let named = [
        (r"C:\Users\Ana\Robot\Robot.ino", Some("Robot.ino")),
        (r"C:\Users\Ana\Robot\src\Wheel.cpp", Some("src/Wheel.cpp")),
        (r"C:\Users\Ana\Robot\libraries\PID\PID.cpp", None),
        (
            r"C:\Users\Ana\Arduino15\libraries\Servo\src\Servo.cpp",
            None,
        ),
        (r"C:\Users\Ana\Arduino15\avr\cores\arduino\main.cpp", None),
    ];
    let homes = Homes::among(named.map(|(path, _)| path));
    for (path, name) in named {
        assert_eq!(homes.name_of(path).as_deref(), name);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for length in 0..HEX.trim_end().len() {
        let error = refusal(&HEX.as_bytes()[..length], true, Chip::Uno);
        assert!(error.message.contains("cut short"), "{length}: {error}");
    }
    for length in 4..ELF.len() {
        let error = refusal(&ELF[..length], false, Chip::Uno);
        assert!(error.message.contains("cut short"), "{length}: {error}");
    }
    let damaged = HEX.replace(":10002000", ":10002001");
    assert_eq!(refusal(damaged.as_bytes(), true, Chip::Uno).line, Some(3));
}

#[test]
fn another_makers_image_is_refused_by_its_chips_name() {
    let elf = |machine: u32, entry, rest: &[u8]| {
        let header = words(&[0x464C_457F, 0x01_0101, 0, 0, machine << 16 | 2, 1, entry]);
        [&header, rest].concat()
    };
    let uf2 =
        |address, family| words(&[0x0A32_4655, 0x9E5D_5157, 0x2000, address, 256, 0, 1, family]);
    let table = |reset| words(&[0x2000_5000, reset, reset, reset]);
    for (bytes, is_hex, name) in [
        (elf(94, 0x4008_2A10, b""), false, "an ESP32"),
        (elf(243, 0x4038_0438, b""), false, "an ESP32"),
        (elf(94, 0x4010_00B8, b""), false, "an ESP8266"),
        (elf(40, 0x0800_0235, b""), false, "an STM32"),
        (elf(40, 0x2101, b"SERCOM0_Handler"), false, "a SAMD"),
        (elf(62, 0x1040, b""), false, "a computer"),
        (words(&[0x2F02_05E9, 0x4008_2A10]), false, "an ESP32"),
        (table(0x0800_0235), false, "an STM32"),
        (uf2(0x1000_0000, 0xE48B_FF56), false, "an RP2040"),
        (uf2(0x2000, 0x68ED_2B88), false, "a SAMD"),
        (hex_of(0x0800_0000, table(0x0800_0235)), true, "an STM32"),
        (hex_of(0x2000, table(0x2101)), true, "a SAMD"),
    ] {
        let said = refusal(&bytes, is_hex, Chip::Uno).message;
        assert!(
            said.starts_with(&format!("is for {name}")),
            "{name}: {said}"
        );
    }
}

#[test]
fn an_image_that_cannot_start_or_does_not_fit_is_refused() {
    let too_long = [
        HEX.replace(":00000001FF", "").into(),
        hex_of(0x8000, vec![0; 2]),
    ];
    for (hex, chip, wanted) in [
        (
            HEX.into(),
            Chip::Mega,
            "was built for an Uno, and the robot has a Mega",
        ),
        (
            hex_of(0x7E00, vec![0x11, 0x24]),
            Chip::Uno,
            "only a bootloader",
        ),
        (
            too_long.concat(),
            Chip::Uno,
            "does not fit the flash of an Uno",
        ),
        (
            hex_of(0x4_0000, vec![0; 2]),
            Chip::Mega,
            "has data at 0x40000",
        ),
        (vec![b'\n'; MAX_BYTES + 1], Chip::Uno, "limit of 16 MiB"),
    ] {
        let said = refusal(&hex, true, chip).message;
        assert!(said.contains(wanted), "{wanted}: {said}");
    }
}

fn assert_fits(bytes: &[u8], is_hex: bool) {
    if let Ok(image) = Image::read(bytes, is_hex, Chip::Uno) {
        assert!((1..=32 << 10).contains(&image.flash.len()) && image.eeprom.len() <= 1 << 10);
        assert!((image.place_of(&[0xB4, 0xAC])).is_none_or(|place| place.line > 0));
        let globals = image.variables().read(&[1; 0x900]);
        assert!(globals.iter().all(|global| global.value.len() < 5000));
    }
}

#[test]
fn fuzz_hex_files() {
    fuzz::run(&[HEX.as_bytes(), &hex_of(0x81_0000, vec![1])], |bytes| {
        assert_fits(bytes, true);
    });
    // Few mutations keep their checksum, so these are mutated first.
    fuzz::run(&[&blink().flash], |flash| {
        assert_fits(&hex_of(0, flash.iter().copied().take(255).collect()), true);
    });
}

#[test]
fn fuzz_elf_files() {
    fuzz::run(&[ELF], |bytes| assert_fits(bytes, false));
    // A change of length seldom gets past the table of sections, so these stay in their place.
    for elf in [ELF, VARIABLES] {
        let start = memchr::memmem::find(elf, b"GCC: (GNU)").unwrap();
        for (index, piece) in elf[start..].chunks(2048).enumerate() {
            fuzz::run(&[piece], |changed| {
                let mut bytes = elf.to_vec();
                let within = bytes.iter_mut().skip(start + index * 2048).take(2048);
                within.zip(changed).for_each(|(byte, new)| *byte = *new);
                assert_fits(&bytes, false);
            });
        }
    }
}
