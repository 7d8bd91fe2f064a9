//! Every dialect, and what real links do to lines.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::text::fuzz;

#[derive(Debug, Default, PartialEq)]
struct Decoded {
    samples: Vec<String>,
    log: Vec<String>,
    rejected: u64,
}

fn decode_with(mut decoder: Decoder, reads: &[&[u8]]) -> Decoded {
    let mut decoded = Decoded::default();
    let mut keep = |reading: Reading| match reading {
        Reading::Sample { sample, .. } => {
            assert!(sample.numbers().all(|(_, value)| value.is_finite()));
            decoded.samples.push(sample.to_string());
        }
        Reading::Text(text) => decoded.log.push(text.to_owned()),
        Reading::Loss => {}
    };
    for bytes in reads {
        decoder.push(bytes, &mut keep);
    }
    decoder.finish(&mut keep);
    assert_eq!(decoder.counts().samples, decoded.samples.len() as u64);
    decoded.rejected = decoder.counts().rejected;
    decoded
}

fn decode(bytes: impl AsRef<[u8]>) -> Decoded {
    decode_with(Decoder::new(Profile::default()), &[bytes.as_ref()])
}

fn joining(text: &str) -> Decoded {
    let mut decoder = Decoder::new(Profile::default());
    decoder.cut();
    decode_with(decoder, &[text.as_bytes()])
}

fn profiled(profile: &str, text: &str) -> Vec<String> {
    let decoder = Decoder::new(Profile::parse(profile).unwrap());
    decode_with(decoder, &[text.as_bytes()]).samples
}

fn signed(body: &str) -> String {
    format!(
        "{body}*{:02X}\n",
        body.bytes().fold(0, |sum, byte| sum ^ byte)
    )
}

const CLEAN: [&str; 2] = ["t:100 x:1.5 y:-2 batt:7.4", "t:120 x:3 y:4 batt:7.3"];
const DIALECTS: [&str; 41] = [
    "t:100 x:1.5 y:-2 batt:7.4\nt:120 x:3 y:4 batt:7.3\n",
    "\u{feff}T=100,X=1.5,Y=-2,Batt=7.4\r\n\r\nt=120;x=3;y=4;batt=7.3;\r",
    "t : 100\tx: 1.5 ,  y = -2 batt:7.4  \n  t:1.2e2 x:+3. y:4.00 batt:7.3",
    "t:100ms x:1.5 mm y:-0.2cm batt:7.4 V\nt:120 state:turning x:3 y:4 batt:7300mV\n",
    "t:100; x:1,5; y:-2; batt:7,4\n>t:120,x:3,y:4,batt:7.3\n",
    "14:02:11.482 -> t:100 x:1.5 y:-2 batt:7.4\n14:02:11.502 -> \n14:02:11.502 -> t:120 x:3 y:4 batt:7.3\n",
    "\x1b[0;32mt:100 x:1.5 y:-2 batt:7.4\x1b[0m\n[14:02:11] t:120 x:3 y:4 batt:7.3\n",
    "{\"t\":100,\"x\":1.5,\"y\":-2,\"batt\":7.4}\n { \"T\": 120, \"x\": \"3\", \"y\": 4, \"mode\": \"a}\\\"\", \"batt\": 7.3 },\n",
    "{'t': 100, 'x': 1.5, 'y': -2, 'batt': 7.4}\n{t:120,x:3,y:4,batt:7.3}\n",
    "t,x,y,batt\n100,1.5,-2,7.4\n120,3,4,7.3\n",
    "Run 3, Tuesday\n\nT, X, Y, Batt,\n100, 1.5, -2, 7.4,\n,,,\nhello, world\n120, 3, 4, 7.3,\n",
    "sep=;\nt;x;y;batt\n100;1,5;-2;7,4\nt;x;y;batt\n120;3;4;7,3\n",
    "\"t\",\"x\",\"y\",\"batt\"\n\"100\",\"1,5\",\"−2\",\"7,4\"\n\"120\",\"3\",\"4\",\"7,3\"\n",
    "t\tx\ty\tbatt\n100\t1.5\t-2\t7.4\n120\t3\t4\t7.3\n",
    "# t   x    y  batt\n100 1.5   -2  7.4\n120   3    4  7.3\n",
    "t (s),x [cm],y (mm),batt (V)\n0.1,0.15,-2,7.4\n0.12,0.3,4,7.3\n",
    "14:02:11.482 -> t,x,y,batt\n14:02:11.482 -> 100,1.5,-2,7.4\n14:02:11.502 -> 120,3,4,7.3\n",
    ",t,x,y,batt,percept\n0,100,1.5,-2,7.4,\n1,120,3,4,7.3\n",
    "t (seconds),x (meters),y [Millimetres],batt (volts)\n0.1,0.0015,-2,7.4\n0.12,0.003,4,7.3\n",
    "t(s):,x(cm):,y:,batt:\n0.1,0.15,-2,7.4\n0.12,0.3,4,7.3\n",
    "t(s):0.1,x [cm] = 0.15,y(mm):-2,batt (V): 7.4\nt(ms):120 x:3 mm y:4 batt:7.3\n",
    "t\t100\tx\t1.5\ty\t-2\tbatt\t7.4\nt 120 x 3 y 4 batt 7.3\n",
    "t,100,x,1.5,y,-2,batt,7.4\n('t', 120, 'x', 3, 'y', 4, 'batt', 7.3)\n",
    "('t', 'x', 'y (mm)', 'batt')\n(100, 1.5, -2, 7.4)\n(120, 3, 4, 7.3)\n",
    "[\"t\", \"x\", \"y\", \"batt\"]\n[100, 1.5, -2, 7.4]\n<120,3,4,7.3>\n",
    "t:\tx:\ty:\tbatt:\r\n100\t1.5\t-2\t7.4\r\n120\t3\t4\t7.3\r\n",
    "t :\tx :\ty\tbatt:\n100,1.5,-2,7.4\n120,3,4,7.3\n",
    "t: x: y: batt:\n100\t1.5\t-2\t7.4\n120\t3\t4\t7.3\n",
    "\x1b[0;32mI (100) odom: x:1.5 y:-2 batt:7.4\x1b[0m\r\nW (120) odom: x:3 y:4 batt:7.3\r\n",
    "I (9000) main: t:100 x:1.5 y:-2 batt:7.4\nI (12:00:01.250) main: t:120 x:3 y:4 batt:7.3\n",
    "[   100][I][main.cpp:12] loop(): x:1.5 y:-2 batt:7.4\n[INFO] [0.120] [odom]: x:3 y:4 batt:7.3\n",
    "[00:00:01.000,000] <inf> app: t:100 x:1.5 y:-2 batt:7.4\n<wrn> app: t:120 x:3 y:4 batt:7.3\n",
    "rst:0x1 (POWERON_RESET),boot:0x13\nconfigsip: 0, SPIWP:0xee\nmode:DIO, clock div:2\nload:0x3fff0030,len:1184\nho 0 tail 12 room 4\nt:100 x:1.5 y:-2 batt:7.4\nt:120 x:3 y:4 batt:7.3\n",
    "I (33) boot: chip revision: 3\nI (210) gpio: InputEn: 0| OutputEn: 1\nt:100 x:1.5 y:-2 batt:7.4\n7\nt:120 x:3 y:4 batt:7.3\n",
    "mode,t,x,y,batt\nidle,100,1.5,-2,7.4\n\"go, go\",120,3,4,7.3\n",
    "/*t,x,y,batt*//*100,1.5,-2,7.4*//*120,3,4,7.3*/",
    "/*t:100 x:1.5 y:-2 batt:7.4*/\r\n/* t:120 x:3 y:4 batt:7.3 */\r\n",
    "t x y batt\n$  100  1.5 -2 7.4;$  120  3.0  4 7.3;",
    "t x y batt\n$100 1.5 -2 7.4;\r\n$120 3 4 7.3;\r\n",
    "\"t\",\"x\",\"y\",\"batt\"\n\"1\",100,1.5,-2,7.4\n\"2\",120,3,4,7.3\n",
    "I (100) physics: x:1.5 y:-2 batt:7.4\nI (105) phy_init: version: 4670\nI (120) wifi_bot: x:3 y:4 batt:7.3\n",
];

#[test]
fn every_dialect_reads_as_clean_input_however_it_is_split() {
    for text in DIALECTS {
        let whole = decode(text);
        assert_eq!(whole.samples, CLEAN, "{text:?}");
        assert_eq!(whole.rejected, 0, "{text:?}");
        let bytes: Vec<&[u8]> = text.as_bytes().chunks(1).collect();
        assert_eq!(decode_with(Decoder::new(Profile::default()), &bytes), whole);
    }
}

#[test]
fn a_tables_decimal_mark_tells_what_sets_off_thousands() {
    for text in ["t,x\n\"1,500\",(2.5)\n", "t;x\n1.500;2,5-\n"] {
        assert_eq!(decode(text).samples, ["t:1500 x:-2.5"]);
    }
    assert_eq!(decode("t;x\n1,500;2,5\n").samples, ["t:1.5 x:2.5"]);
    for text in ["t,l\n980,7\n\"1,000\",8\n", "t;l\n980;7\n1.000;8\n"] {
        assert_eq!(decode(text).samples, ["t:980 l:7", "t:1000 l:8"]);
    }
    assert_eq!(decode("x;l\n1;7\n1,025;8\n").samples[1], "x:1.025 l:8");
}

#[test]
fn utf16_captures_read_alike() {
    let text = format!("\u{feff}{}🦀\nt:140 x:5", DIALECTS[0]);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
        for size in [1, 13] {
            let mut decoder = Decoder::new(Profile::default());
            decoder.honour_byte_order_mark();
            let reads: Vec<&[u8]> = bytes.chunks(size).collect();
            assert_eq!(decode_with(decoder, &reads), decode(&text));
        }
    }
}

#[test]
fn a_value_beside_bytes_that_are_not_utf8_is_dropped() {
    for line in [
        &b"t:1200\xb5s x:1 y:2"[..],
        b"t:1200 \xb5s x:1 y:2",
        b"x:1 y:2 t:1200 \xb5s",
        b"t(\xb5s):1200 x:1 y:2",
        b"t:1\xa0200 x:1 y:2",
        b"x:1 y:2 temp:20\xb0C",
        b"x:1 y:2 h:\x9690",
        b"t;x;y\n1\xa0200;1;2",
    ] {
        let decoded = decode(line);
        assert_eq!(decoded.samples, ["x:1 y:2"], "{}", line.escape_ascii());
        assert_eq!(decoded.rejected, 1, "{}", line.escape_ascii());
    }
}

#[test]
fn each_form_of_teleplot_is_read_with_its_mark_or_without() {
    for (line, expected) in [
        ("x:12.5|g", "x:12.5"),
        ("x:12.5|", "x:12.5"),
        ("x:12.34e+2|np", "x:1234"),
        ("y:1627551892437.25:-3", "t:1627551892437.25 y:-3"),
        ("y:20:3§cm", "t:20 y:30"),
        ("y:3:cm", "y:30"),
        ("area:1234§km²", "area:1234"),
        ("left speed:1200:4|clr", "t:1200 left speed:4"),
        ("x,pose:7", "x:7"),
        ("h:1200:1;1220:90§deg|g", "t:1200 h:1 / t:1220 h:90"),
        ("trajectory:12.3:45.67|xy,np", "x:12.3 y:45.67"),
        (
            "path:1:2:100;3:4:120§cm|xy",
            "t:100 x:10 y:20 / t:120 x:30 y:40",
        ),
        (
            "lidar:1:2;3:4|xy",
            "lidar.x:1 lidar.y:2 / lidar.x:3 lidar.y:4",
        ),
        ("target_pos:1:2|xy", "target_pos.x:1 target_pos.y:2"),
        ("shoot:1200:north|t", "t:1200 shoot:n"),
        (
            "3D|ball,view:900:S:sphere:P:1::3:RA:2|g",
            "t:900 ball.x:1 ball.z:3",
        ),
    ] {
        for mark in ["", ">"] {
            let decoded = decode(format!("{mark}{line}\n"));
            assert_eq!(decoded.samples.join(" / "), expected, "{mark}{line}");
            assert_eq!((decoded.rejected, decoded.log.len()), (0, 0), "{line}");
        }
    }
    let text = [
        ">:x:5",
        ">1627551892437:x is 5",
        "state:120:Turned On|t",
        "3D|box:W:1.2",
        "|stop|go|",
    ];
    let decoded = decode(text.join("\n"));
    assert_eq!(decoded.log, text);
    assert_eq!((decoded.samples.len(), decoded.rejected), (0, 0));
}

#[test]
fn batches_are_merged_by_time_and_no_series_sets_the_clock_back() {
    let batches = decode(">l:0:1;20:2\n>r:0:3;10:4\n>l:40:5\n>r:30:6\n");
    let expected = "t:0 l:1,t:0 r:3,t:10 r:4,t:20 l:2,t:30 r:6,t:40 l:5";
    assert_eq!(batches.samples.join(","), expected);
    let singles = decode(">x:500:1\n>y:450:2\n>batt:9000000:7\n>batt:9000020:8\n>x:5:3\n");
    let expected = "t:500 x:1,y:2,batt:7,batt:8,t:5 x:3";
    assert_eq!(singles.samples.join(","), expected);
}

#[test]
fn the_plotters_labels_may_have_spaces_or_be_left_out() {
    for (text, expected) in [
        ("10\n11\n", "col1:10 / col1:11"),
        ("Label 1:\n10\n", "label 1:10"),
        ("Label 1:10\n", "label 1:10"),
        ("Label 1\tLabel 2\n1 2\n", "label 1:1 label 2:2"),
        (
            "1 2\n3,4\n5\t6\n",
            "col1:1 col2:2 / col1:3 col2:4 / col1:5 col2:6",
        ),
        (
            "(1, -2.5, True)\n1,5;2\n",
            "col1:1 col2:-2.5 col3:1 / col1:1.5 col2:2",
        ),
        ("0\t1023\tsensor:5\t7\n", "col1:0 col2:1023 sensor:5 col4:7"),
        ("Left speed:5\tx:1\ty:2\n", "x:1 y:2 left speed:5"),
        (
            "Left ticks: 5 Right ticks = 7\n",
            "left ticks:5 right ticks:7",
        ),
        (
            "s[0]:4 s[1]:5 gyro:(1, 2)\n",
            "s[0]:4 s[1]:5 gyro.0:1 gyro.1:2",
        ),
        ("x（cm）：1，y：2\n", "x:10 y:2"),
        ("rgb:1,2,3\n", "rgb:1 col2:2 col3:3"),
        // None of these is the robot's own position.
        (
            "Accel X: 1, Y: 2, Z: 3 m/s^2\n",
            "accel x:1 accel y:2 accel z:3",
        ),
        ("Target x=1 y=2\n", "target x:1 target y:2"),
        (
            "Goal: x=1, y=2\n[imu] h:3 roll:4\n",
            "goal x:1 goal y:2 / imu h:3 roll:4",
        ),
        (
            "t:5 gyro: x=1 y=2 ml:3\nGoal -> x:1\n",
            "t:5 ml:3 gyro x:1 gyro y:2",
        ),
        ("t/s,x cm\n1,2\nSpeed: 3 km/h\n", "t:1000 x:20 / speed:3"),
        (
            "Accel X:1\tAccel Y:2\tx:3\ty:4\n",
            "x:3 y:4 accel x:1 accel y:2",
        ),
    ] {
        let decoded = decode(text);
        assert_eq!(decoded.samples.join(" / "), expected, "{text:?}");
        assert_eq!(decoded.rejected, 0, "{text:?}");
    }
    assert_eq!(decode("Battery low: 3\n").log, ["Battery low: 3"]);
}

#[test]
fn given_columns_name_rows_whatever_the_header_says() {
    let profile = "columns = ['t (s)', '_', 'l']\n[fields]\nl = { per_sample = true }";
    for rows in [
        "a,b,c\n1,9,5\n2,9,6\n",
        "(1, 9, 5)\nhello\n(2, 9, 6)\n",
        "1 9 5\n7 9\n2 9 6\n",
    ] {
        assert_eq!(
            profiled(profile, rows),
            ["t:1000 l:5", "t:2000 l:11"],
            "{rows}"
        );
    }
    let wider = profiled("columns = 't,l'", "1,5,7\n2,6,83,7,9\n4,8,9\n");
    assert_eq!(wider, ["t:1 l:5 col3:7", "t:4 l:8 col3:9"]);
}

#[test]
fn a_unit_is_converted_or_named_and_never_guessed() {
    let mut decoder = Decoder::new(Profile::default());
    decoder.push(b"t,x (furlongs),l (left)\n1,2,3\n", &mut |reading| {
        if let Reading::Sample { sample, .. } = reading {
            assert_eq!(sample.to_string(), "t:1 l:3");
        }
    });
    assert_eq!(decoder.counts().samples, 1);
    assert_eq!(decoder.seen().unread_units[0].unit, "furlongs");
    let profile = "[fields]\nx = 'Pos X'\ny = { from = 'north', scale = 2 }";
    let text = "Pos X (cm): 3, north (cubits): 4\n";
    assert_eq!(profiled(profile, text), ["x:30 y:8"]);
}

#[test]
fn a_last_line_with_no_ending_counts_unless_it_looks_cut() {
    for (earlier, last, counts) in [
        ("t:1 r:500\nt:2 r:1000\n", "t:3 r:1500", true),
        ("t:1 r:500\nt:2 r:1000\n", "t:3 r:150", false),
        ("t:1 r:800\nt:2 r:900\n", "t:3 r:100", false),
        ("t:1 r:30\nt:2 r:15\n", "t:3 r:2", true),
        ("t:1 ml:200\nt:2 ml:200\n", "t:3 ml:0", true),
        ("t,y,h\n1,-0.5,9\n2,-0.6,9\n", "3,-0.7,9", true),
        ("t,y\n1,0.5\n2,0.6\n", "3,0", false),
        (">y:-110\n>x:0\n>y:-120\n>x:0\n", ">y:-13", false),
        ("t:1000 x:1\nt:1020 x:1\n", "t:10", false),
    ] {
        let (before, after) = (decode(earlier), decode(format!("{earlier}{last}")));
        let gained = (after.samples.len() - before.samples.len(), after.rejected);
        assert_eq!(gained, if counts { (1, 0) } else { (0, 1) }, "{last}");
    }
}

#[test]
fn sentences_are_log_text() {
    let lines = [
        "Booting...",
        "going to x=3 y=2",
        "INFO: moving to x=3 y=2",
        "DEBUG: x=5",
        "Error: motor stalled",
        "Speed: 5 is too fast",
        "time:12:30",
        "the answer is 6*42",
        "step 3 of 5",
        "3 retries left: 2",
        "[INFO] x=3 y=2",
        "Arrived at: 1, 2",
        "=SUM(A1)",
        "到达 (1,2)",
    ];
    let decoded = decode(lines.join("\n"));
    assert_eq!(decoded.log, lines);
    assert_eq!((decoded.samples.len(), decoded.rejected), (0, 0));
}

#[test]
fn bytes_that_are_not_text_at_boot_are_skipped() {
    let mut long_noise = vec![0xF8; 9000];
    long_noise.push(b'\n');
    for noise in [
        &b"\xff\xfe\x00\x80\n"[..],
        b"\xf0\x00",
        b"\xfe\xffx:99999 y:99999\n",
        &long_noise,
        &long_noise[..9000],
    ] {
        let decoded = decode([noise, DIALECTS[0].as_bytes()].concat());
        assert_eq!(decoded.samples, CLEAN, "{:?}", &noise[..2]);
    }
    assert_eq!(
        decode(b"it is 20\xb0C in here\n").log,
        ["it is 20\u{fffd}C in here"]
    );
}

#[test]
fn the_tail_of_a_line_is_never_a_sample() {
    let line = "t:80 max:1234 y:7 batt:7.5 cx:1\n";
    for cut in 1..line.len() {
        let decoded = joining(&format!("{}{}", &line[cut..], DIALECTS[0]));
        assert_eq!(decoded.samples, CLEAN, "{}", &line[cut..]);
    }
    assert_eq!(joining("x:1234\nx:5\n").samples, ["x:5"]);
    assert_eq!(joining("x:1234 y:1\n").samples, [""; 0]);
}

#[test]
fn a_first_line_that_proves_whole_is_kept() {
    for text in [DIALECTS[0], DIALECTS[7], DIALECTS[9]] {
        assert_eq!(joining(text).samples, CLEAN, "{text}");
    }
}

#[test]
fn a_bad_value_is_dropped_and_counted() {
    for bad in [
        "nan", "-inf", "ovf", "?", "1e999", "1e300", "12DEBUG", "1.2.3",
    ] {
        for text in [
            format!("t:1 x:{bad} y:2"),
            format!("{{\"t\":1,\"x\":{bad},\"y\":2}}"),
            format!("t,x,y\n1,{bad},2"),
        ] {
            let decoded = decode(&text);
            assert_eq!(decoded.samples, ["t:1 y:2"], "{text}");
            assert_eq!(decoded.rejected, 1, "{text}");
        }
    }
    for text in [
        "t:1 x: y:2",
        "t:1 x:1motor is hot y:2",
        "t:1 entering the loop y:2",
        "t:1 x:5 y:2 aiming for x=900",
        "t:1 y:2 batt:nan",
        "t:1 y:2 cx:0.5",
    ] {
        let decoded = decode(text);
        assert_eq!(decoded.samples, ["t:1 y:2"], "{text}");
        assert_eq!(decoded.rejected, 1, "{text}");
    }
}

#[test]
fn a_wrong_or_missing_checksum_is_never_a_sample() {
    let text = [
        signed(CLEAN[0]),
        signed("t:105 x:7").replace('7', "8"),
        "t:110 x:9\n".to_owned(),
        "t:115 x:9*4\n".to_owned(),
        "plain words\n".to_owned(),
        signed(CLEAN[1]).to_lowercase(),
    ];
    let decoded = decode(text.concat());
    assert_eq!(decoded.samples, CLEAN);
    assert_eq!((decoded.rejected, decoded.log.len()), (3, 1));
}

#[test]
fn a_cut_off_object_or_row_loses_only_its_line() {
    let object = r#"{"t":110,"pose":{"x":1234},"y":56}"#;
    let (first, second) = DIALECTS[7].split_once('\n').unwrap();
    for cut in 1..object.len() {
        let decoded = decode(format!("{first}\n{}\n{second}", &object[..cut]));
        assert_eq!(decoded.samples, CLEAN);
        assert_eq!(decoded.rejected, 1);
    }
    let decoded = decode("t,x,y,batt\n100,1.5,-2,7.4\n110,12\n120,3,4,7.3\n");
    assert_eq!(
        (decoded.samples, decoded.rejected),
        (CLEAN.map(String::from).to_vec(), 1)
    );
}

#[test]
fn a_line_holds_at_most_four_kib() {
    let padded = |length: usize| format!("t:1 x:2{}\n", " ".repeat(length - 7));
    assert_eq!(decode(padded(4096)).samples, ["t:1 x:2"]);
    let decoded = decode(padded(4097) + &"x:1 ".repeat(9000) + "\n" + DIALECTS[0]);
    assert_eq!((decoded.samples.len(), decoded.rejected), (2, 2));
}

#[test]
fn only_so_many_names_are_kept() {
    let lines: String = (0..300).map(|n| format!("v{n}:1\n")).collect();
    let decoded = decode(lines);
    assert_eq!((decoded.samples.len(), decoded.rejected), (256, 44));
}

#[test]
fn terminal_escapes_stay_text() {
    assert_eq!(
        decode("\x1b[2Jall gone\x07\n").log,
        [r"\u{1b}[2Jall gone\u{7}"]
    );
    assert_eq!(
        decode("\x1b[0;31mE (5) app: oh\x1b[0m\n").log,
        ["E (5) app: oh"]
    );
}

#[test]
fn a_profile_renames_converts_and_matches() {
    let profile = r#"
        [fields]
        x = { from = "posX", unit = "cm" }
        y = "pose.north"
        h = { from = "theta", unit = "rad" }
        t = { from = "us", unit = "us" }
        l = { scale = -1 }
        cx = { offset = -1 }
        [[match]]
        pattern = 'arrived (?<cx>\d+)/(?<cy>\d+) key (?<percept>\d+)'
        [[match]]
        pattern = 'L=(?<ml>\d+)'
    "#;
    let text = "t:21.5 us:2000 POSX:1.5 theta:3.141592653589793 l:7\nt:21.5 l:8\n\
                us:3000 arrived 2/3 key 4\nL=200\n{\"pose\":{\"north\":5}}\nus;posX\n4000;2,5\n";
    let expected = [
        "t:2 x:15 h:180 l:-7",
        "l:-8",
        "t:3 cx:1 cy:3 percept:4",
        "ml:200",
        "y:5",
        "t:4 x:25",
    ];
    assert_eq!(profiled(profile, text), expected);
}

#[test]
fn numbers_read_as_the_standard_library_reads_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..20_000 {
        let value = rng.random_range(-1.0..1.0) * 10_f64.powi(rng.random_range(-3..20));
        let decimals = rng.random_range(0..18);
        for text in [
            format!("{value:.decimals$}"),
            format!("{value:.decimals$e}"),
        ] {
            assert_eq!(number::parse(&text), Some((text.parse().unwrap(), "")));
        }
    }
    for text in ["1,234.5", "1.234,5", "1 234,5", "1'234.5"] {
        assert_eq!(number::parse(text), Some((1234.5, "")), "{text}");
    }
}

#[test]
fn fuzz_telemetry_lines() {
    let checked = signed(CLEAN[0]);
    let mut samples: Vec<&[u8]> = DIALECTS.iter().map(|text| text.as_bytes()).collect();
    samples.extend([
        checked.as_bytes(),
        ">h:1200:1;1220:90§deg|g\n>l:1210:4\n".as_bytes(),
    ]);
    samples.extend([
        &b"pos:1:2:30|xy\n3D|a:P:1:2:3\n"[..],
        b"Accel X: 1, Y: (2, 3)\n0 5 x:1",
    ]);
    fuzz::run(&samples, |bytes| {
        let whole = decode(bytes);
        let reads: Vec<&[u8]> = bytes.chunks(7).collect();
        assert_eq!(decode_with(Decoder::new(Profile::default()), &reads), whole);
        assert!(whole.log.iter().all(|text| !text.contains('\x1b')));
    });
}

#[test]
fn no_series_is_dropped_for_its_unit() {
    for (line, sample) in [
        ("Draw(W):0.5,Now:0.4W,Load:3kΩ", "draw:0.5 now:0.4 load:3"),
        (
            "Damp: 40%  Warmth: 21.5°C 70.7°F  Feels like: 20°C 68°F",
            "damp:40 warmth:21.5 warmth °f:70.7 feels like:20 feels like °f:68",
        ),
        (
            "Heat: 21.5 *C 70.7 *F\tLight: 3 lux",
            "heat:21.5 heat *f:70.7 light:3",
        ),
        ("x:1 id:12AB mask:0xF", "x:1"),
    ] {
        assert_eq!(decode(format!("{line}\n")).samples, [sample], "{line}");
    }
}

#[test]
fn a_header_may_be_short_but_two_rows_may_not_run_together() {
    assert_eq!(decode("t,x,y\n10,1,2,7\n").samples, ["t:10 x:1 y:2 col4:7"]);
    assert_eq!(
        decode("t,x,y\n10,1,2,20,3,4\n30,5,6\n").samples,
        ["t:30 x:5 y:6"]
    );
}

#[test]
fn boot_text_is_no_row_of_the_columns_that_were_named() {
    let samples = profiled("columns = ['l', 'r']", "tail 0\nchksum 0x2e\n0,0\n52,52\n");
    assert_eq!(samples, ["l:0 r:0", "l:52 r:52"]);
}

#[test]
fn a_time_that_rises_by_fractions_is_in_seconds_unless_it_has_a_unit() {
    assert_eq!(
        decode("t\tx\n0.0\t1\n0.1\t1\n0.3\t1\n").samples[2],
        "t:300 x:1"
    );
    assert_eq!(decode("t:0us\nt:100us\nt:300us\n").samples[2], "t:0.3");
    assert_eq!(decode("t:0.0\nt:3.5\nt:4.0\nt:9.5\n").samples[3], "t:9.5");
}
