//! Each way of printing, read as the same samples.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;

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
