//! What real links and careless prints do to lines.

use super::*;
use crate::text::fuzz;

fn joining(text: &str) -> Decoded {
    let mut decoder = Decoder::new(Profile::default());
    decoder.cut();
    decode_with(decoder, &[text.as_bytes()])
}

fn signed(body: &str) -> String {
    format!(
        "{body}*{:02X}\n",
        body.bytes().fold(0, |sum, byte| sum ^ byte)
    )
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
