use super::*;
use crate::bundle::Bundle;
use crate::text::fuzz;

fn program(files: &[(&str, &str)]) -> Upload {
    Upload::find(Bundle::of(files), files[0].0).unwrap()
}

fn set(file: &str, source: &str, value: &str) -> Result<String, String> {
    let mut upload = program(&[(file, source)]);
    (upload.set("K", value, "uno")).map_err(|error| error.to_string())?;
    Ok(upload.files.text(file).into_owned())
}

/// In each source, the old value is between « and ».
fn assert_sets(file: &str, cases: &[(&str, &str, &str)]) {
    for (marked, value, written) in cases {
        let parts = Vec::from_iter(marked.split(['«', '»']));
        let expected = [parts[0], written, parts[2]].concat();
        assert_eq!(set(file, &parts.concat(), value), Ok(expected), "{marked}");
    }
}

#[rustfmt::skip]
const SKETCHES: [(&str, &str, &str); 31] = [
    ("// old Mac\r#define J 1\r#define K «2»\rint x;", "7", "7"),
    ("#define K «95» // was 80\r\n", "120", "120"),
    ("  #  define K «(1 + \\\n 2)» /* K */\nint x;", "7", "\\\n7"),
    ("#define K «5»", "-3", "(-3)"),
    ("#define K «5»", "2.5", "2.5"),
    ("#define K «5»", "010", "10"),
    ("#define K «2.0f»", "3", "3.0f"),
    ("#define K «(2.0 * PI)»", "3", "3.0"),
    ("#define K «1'000UL»", "2e3", "2000UL"),
    ("#define K «A0»", "A3", "A3"),
    ("const int K = «95»;", "120.0", "120"),
    ("static constexpr float K«»;", "2", " = 2.0"),
    ("constexpr uint8_t K{«0x10»};", "0xff", "255"),
    ("int K(«-4»);", "4", "4"),
    ("const float K PROGMEM = «1e-3»;", "0.25", "0.25"),
    ("int a = max(1, 2), b[] = {1, 2}, K = «a +\n 1», *c;", "9", "\\\n9"),
    ("volatile unsigned long KK = 1, K = «2», K2 = 3;", "4294967295", "4294967295"),
    ("bool K = «false»;", "1", "true"),
    ("const char *K = «\"a;b\"»;", "say \"hi\"", "\"say \\\"hi\\\"\""),
    ("char K = «'a'»;", "b", "'b'"),
    ("namespace cfg { namespace { int K = «1»; } }", "2", "2"),
    ("extern \"C\" {\nextern int K;\nint K = «1»;\n}", "2", "2"),
    ("enum Speeds : byte { J = 1, K = «2», L };", "5", "5"),
    ("// int K = 1; \\\n int K = 4;\n/* #define K 2\n*/ int K = «3»;", "8", "8"),
    ("auto s = \"int K = 1; \\\" {\"; char c = '{'; int K = «3»;", "8", "8"),
    ("auto s = R\"x(\n\"; int K = 1; )\" )x\"; int K = «3»;", "8", "8"),
    ("void f(int K = 1) { int K = 2; if (K) { K = 4; } }\nint K = «3»;", "8", "8"),
    ("struct S { int K = 1; void f() {} };\nint g(int K = 2);\nint K = «3»;", "8", "8"),
    ("#if 0\n#ifdef A\n#else\n#define K 1\n#endif\n#else\n#define K «2»\n#endif", "8", "8"),
    ("void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}\nint K = «3»;", "8", "8"),
    ("#ifndef GUARD\n#define GUARD\nISR(INT0_vect) { n++; }\nlong K = «3L»;\n#endif", "8", "8L"),
];

#[rustfmt::skip]
const SCRIPTS: [(&str, &str, &str); 14] = [
    ("K = «30_000»  # K = 1\r\n", "40000.0", "40000"),
    ("K = «2»", "-2.5", "-2.5"),
    ("K = «0.5»", "2", "2.0"),
    ("K = const(«0x10»)", "32", "32"),
    ("K = micropython.const(«1 << 3»)", "9", "9"),
    ("K: float = «1»", "2", "2.0"),
    ("J, K, L = f(1, 2), «2», 3", "5", "5"),
    ("J = 1; K = «2»; L = 3", "5", "5"),
    ("K = «(1 +\n     2)»\n\nJ = 1", "5", "\\\n5"),
    ("K = «True»", "false", "False"),
    ("K = «'slow'»", "it's", r"'it\'s'"),
    ("'''\nK = 1\n'''\nf(a,\nK=2)\nK == 3\nK += 1\nK <= 2\nx.K = 4\nK = «5»", "6", "6"),
    ("def f(K=1):\n    K = 2\nclass C: J = 1; K = 3\nK = «5»\nif x: K = 4", "6", "6"),
    ("KK = 1\nk = 2\nK[0] = 1\nK = «J * 2»", "6", "6"),
];

#[test]
fn only_the_value_of_the_constant_changes() {
    assert_sets("a.ino", &SKETCHES);
    assert_sets("main.py", &SCRIPTS);
    let either = "#if A\n#define K 100\n#elif B\n#else\nconst int K = 200;\n#endif";
    let both = either.replace("100", "7").replace("200", "7");
    assert_eq!(set("a.ino", either, "7"), Ok(both));
}

#[test]
fn what_cannot_be_set_is_refused_with_its_line_and_the_cure() {
    #[rustfmt::skip]
    let cases = [
        ("a.ino", "\nbyte K = 1;", "256", "a.ino, line 2: K cannot be `256`: its type holds whole numbers from 0 to 255"),
        ("a.ino", "int K = 1;", "32768", "from -32768 to 32767"),
        ("a.ino", "int K = 1;", "1.5", "whole numbers"),
        ("a.ino", "unsigned K = 1;", "-1", "from 0 to 65535"),
        ("a.ino", "long J, K = 1;", "3e9", "to 2147483647"),
        ("a.ino", "#define K 1U", "-1", "from 0 to"),
        ("a.ino", "float K = 1;", "1e39", "give a number"),
        ("a.ino", "int K = 1;", "1; evil()", "give a number"),
        ("a.ino", "bool K = 1;", "2", "true or false"),
        ("a.ino", "int K[] = {1, 2};", "2", "a list"),
        ("a.ino", "#define K(x) x", "2", "arguments"),
        ("a.ino", "#define K", "2", "no value"),
        ("a.ino", "int K =\n#if A\n1\n#else\n2\n#endif\n;", "2", "an #if"),
        ("a.ino", "#if A\n#define K 1\n#undef K\n#define K 2\n#endif", "2", "line 2 of a.ino and line 4 of a.ino; keep one"),
        ("a.ino", "void f() { int K = 1; }", "2", "outside any function"),
        ("a.ino", "int BASE_SPEED, Kp = 1, k;", "2", "nearest that it has: k, Kp"),
        ("a.hex", ":00000001FF", "2", "compiled already"),
        ("main.py", "K = const(1)", "1.5", "give a whole number"),
        ("main.py", "K: int = 1", "1.5", "give a whole number"),
        ("main.py", "K = 1", "fast", "give a number"),
        ("main.py", "K = 1, 2", "3", "a list"),
        ("main.py", "J = K = 1", "2", "a line of its own"),
        ("main.py", "J, K = f()", "2", "a line of its own"),
        ("main.py", "K = 1\nK = 2", "2", "more than once"),
    ];
    for (file, source, value, cure) in cases {
        let message = set(file, source, value).unwrap_err();
        assert!(message.contains(cure), "{source}: {message}");
    }
}

#[test]
fn a_constant_is_found_in_any_file_that_the_program_uses_and_in_no_other() {
    let mut sketch = program(&[
        ("Bot/Bot.ino", "#include \"Config.h\"\nvoid setup() {}"),
        ("Bot/tab.ino", "int J = 1;\nstatic int TWICE = 1;"),
        ("Bot/config.h", "#define K 1"),
        ("Bot/old_config.h", "#define K 1"),
        ("Bot/motor.cpp", "static int TWICE = 1;"),
    ]);
    for name in ["J", "K", "motor.cpp:TWICE"] {
        assert_eq!(sketch.set(name, "2", "uno").map(drop), Ok(()));
    }
    let changed = sketch.files.places();
    let changed = Vec::from_iter(changed.filter(|at| sketch.files.text(at).contains('2')));
    assert_eq!(changed, ["Bot/config.h", "Bot/motor.cpp", "Bot/tab.ino"]);
    let twice = sketch.set("TWICE", "2", "uno").unwrap_err();
    assert!(twice.message.ends_with("as in Bot/motor.cpp:TWICE"));

    let mut script = program(&[
        ("main.py", "from bot import drive\nimport pid"),
        ("bot/drive.py", "from . import gains"),
        ("bot/gains.py", "K = 0.5"),
        ("lib/pid.py", "K = 0.5\nLIMIT = 1"),
        ("old_main.py", "K = 0.5"),
    ]);
    assert_eq!(script.set("K", "2", "rp2040"), Ok(Holds::Anything));
    assert_eq!(
        script.set("LIMIT", "2", "rp2040"),
        Ok(Holds::LikelyIntegers)
    );
    assert_eq!(script.files.text("bot/gains.py"), "K = 2.0");
    assert_eq!(script.files.text("lib/pid.py"), "K = 0.5\nLIMIT = 2");
}

#[test]
fn fuzz_constants() {
    for (file, cases) in [("a.ino", &SKETCHES[..]), ("main.py", &SCRIPTS)] {
        let sources = Vec::from_iter(cases.iter().map(|case| case.0.replace(['«', '»'], "")));
        fuzz::run(
            &Vec::from_iter(sources.iter().map(String::as_bytes)),
            |bytes| {
                let mut upload = program(&[(file, "")]);
                upload.files.put(file, bytes);
                for value in ["1", &String::from_utf8_lossy(&bytes[bytes.len() / 2..])] {
                    let _ = upload.set("K", value, "uno");
                    let edited = upload.files.bytes(file);
                    assert_eq!(line_at(edited, edited.len()), line_at(bytes, bytes.len()));
                }
            },
        );
    }
}

#[test]
fn the_numbers_on_offer_are_plain_and_have_one_definition() {
    let sketch = "#define KP 2.5f\nconst int CRUISE = -95, PIN = A0;\nlong wait = 100UL;\n\
                  namespace a { int twice = 1; }\nnamespace b { int twice = 2; }\n\
                  void setup() { int local = 3; }\nvoid loop() {}";
    let named = |numbers: &[(&str, f64)]| Vec::from_iter(numbers.iter().map(|n| (n.0.into(), n.1)));
    assert_eq!(
        program(&[("a.ino", sketch)]).numbers("uno"),
        named(&[("KP", 2.5), ("CRUISE", -95.0), ("wait", 100.0)])
    );
    let scripts = [
        ("main.py", "import gear\nSPEED = 0.5\nNAME = 'x'\n"),
        ("gear.py", "RATIO = const(48)\n"),
        ("unused.py", "OTHER = 1\n"),
    ];
    assert_eq!(
        program(&scripts).numbers("rp2040"),
        named(&[("SPEED", 0.5), ("RATIO", 48.0)])
    );
}
