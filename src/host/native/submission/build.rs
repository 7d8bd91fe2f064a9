//! Giving a submission its base classes and a runner, and compiling it where its language needs that.

use std::path::Path;

use super::java::{package_of, seed_luck};
use super::workplace::{BINARY, Workplace};
use crate::bundle::agent::{Agent, Kind};
use crate::bundle::includes::{reach, source_for, starts_a_program};
use crate::bundle::place::{self, CPP};
use crate::bundle::{Bundle, embed};
use crate::host::native::folder::{no_room, write_out};
use crate::host::native::process::ProgramSpec;
use crate::protocol::brain::Dialect;
use crate::text::{InputError, listed, printable};

type Files<const N: usize> = [(&'static str, &'static str); N];

const PYTHON_RUNNER: Files<4> = embed!("assets/frameworks/python":
    "crabbot_python2.py", "crabbot_runner.py", "crabbot_python2_names.py", "crabbot_python2_syntax.py"
);
const CPP_RUNNER: Files<1> = embed!("assets/frameworks/cpp": "crabbot_runner.cpp");
const C_LUCK: Files<1> = embed!("assets/frameworks/cpp": "crabbot_luck.c");
const JAVA_RUNNER: Files<1> = embed!("assets/frameworks/java": "CrabbotRunner.java");
const UCI_PYTHON: Files<1> = embed!("assets/frameworks/uci": "Agent.py");
const UCI_JAVA: Files<1> = embed!("assets/frameworks/uci": "Agent.java");
const UCI_CPP: Files<2> = embed!("assets/frameworks/uci": "Agent.hpp", "crabbot_glue.cpp");
const HOLDER_PYTHON: Files<4> =
    embed!("assets/frameworks/holder": "Action.py", "Orientation.py", "Percept.py", "PyAgent.py");
const HOLDER_CPP: Files<7> = embed!("assets/frameworks/holder":
    "Action.h", "Location.h", "Orientation.h", "Percept.h", "WorldState.h", "WumpusWorld.h", "crabbot_glue.cpp"
);

/// The files of a course's simulator, each with a word that tells it from a student's own of that name.
const SIMULATORS: [(&str, &str); 6] = [
    ("Main", "main"),
    ("World", "RandomAI"),
    ("ManualAI", ""),
    ("RandomAI", ""),
    ("wumpsim", ""),
    ("PyAgent", ""),
];

/// `tool` is its interpreter or its compiler.
pub(super) fn build(
    agent: &mut Agent,
    tool: &Path,
    place: &Workplace,
) -> Result<(ProgramSpec, Dialect), InputError> {
    let tool = &*tool.to_string_lossy();
    supply_framework(agent);
    write_out(&agent.files, &place.folder())?;
    let (cap, own) = (Some(place.limits.memory_mb), format!("./{}", agent.file));
    Ok(match agent.kind {
        Kind::UciPython => (python(tool, "uci", agent, place)?, Dialect::Framework),
        Kind::HolderPython | Kind::HolderFunctions => {
            (python(tool, "holder", agent, place)?, Dialect::Framework)
        }
        Kind::Python => (python(tool, "script", agent, place)?, Dialect::Script),
        Kind::UciJava => (java(tool, &agent.files, place)?, Dialect::Framework),
        Kind::UciCpp | Kind::HolderCpp => {
            compile(
                tool,
                agent,
                &["crabbot_glue.cpp", "crabbot_runner.cpp"],
                place,
            )?;
            (place.program(&[BINARY], cap), Dialect::Framework)
        }
        Kind::C | Kind::Cpp => {
            compile(tool, agent, &[&own], place)?;
            (place.program(&[BINARY], cap), Dialect::Chatty)
        }
        Kind::Executable => {
            #[cfg(unix)]
            let_run(&place.folder().join(&own), agent.files.bytes(&agent.file)).map_err(no_room)?;
            (place.program(&[&own], cap), Dialect::Chatty)
        }
    })
}

/// Writes it anew, as a program.
#[cfg(unix)]
fn let_run(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    use std::fs::{self, File};
    use std::io::Write;
    use std::os::unix::fs::OpenOptionsExt;

    fs::remove_file(path)?;
    let mut file = (File::options().write(true).create_new(true).mode(0o700)).open(path)?;
    file.lock()?;
    file.write_all(bytes)?;
    drop(file);
    // It cannot be run while a program that another thread is starting still has it open. The lock waits for that.
    File::open(path)?.lock()
}

/// Puts our base classes among the student's files.
fn supply_framework(Agent { kind, files, .. }: &mut Agent) {
    let (mut ours, mut heading) = (Vec::new(), String::new());
    match kind {
        Kind::UciPython => ours.extend(UCI_PYTHON),
        Kind::UciCpp => ours.extend(UCI_CPP.into_iter().chain(CPP_RUNNER)),
        Kind::UciJava => {
            seed_luck(files);
            heading =
                package_of(files, "MyAI.java").map_or(heading, |name| format!("package {name};\n"));
            ours.extend(UCI_JAVA.into_iter().chain(JAVA_RUNNER));
        }
        Kind::HolderCpp => {
            // That course lets students change these, so their own come first.
            for (name, text) in HOLDER_CPP.into_iter().chain(CPP_RUNNER) {
                let source = source_for(files, name);
                let is_whole = name.ends_with(".h") && (name == "WorldState.h" || source.is_some());
                if !(files.has(name) && is_whole) {
                    source.and_then(|source| files.remove(&source));
                    ours.push((name, text));
                }
            }
        }
        _ => {}
    }
    if matches!(kind, Kind::UciCpp | Kind::HolderCpp | Kind::C | Kind::Cpp) {
        ours.extend(C_LUCK);
    }
    for (name, text) in ours {
        files.put(name, heading.clone() + text);
    }
}

fn python(
    python: &str,
    framework: &str,
    agent: &mut Agent,
    place: &Workplace,
) -> Result<ProgramSpec, InputError> {
    let ours = place.beside("runner");
    write_out(&Bundle::of(&PYTHON_RUNNER), &ours)?;
    if framework == "holder" {
        // The student's own copies of these are found first.
        write_out(&Bundle::of(&HOLDER_PYTHON), &ours)?;
    }
    let [translator, runner, ..] =
        PYTHON_RUNNER.map(|(name, _)| ours.join(name).to_string_lossy().into_owned());
    let mut translated = place
        .run(&[python, "-I", "-S", &translator, framework, &agent.file])
        .unwrap_or_default();
    translated.retain(|line| line.ends_with(".py"));
    if !translated.is_empty() {
        let names = listed(&translated, "and");
        (agent.remarks).push(format!("Translated from Python 2: {}.", printable(&names)));
    }
    Ok(place.program(
        &[python, &runner, framework, &agent.file],
        Some(place.limits.memory_mb),
    ))
}

fn java(compiler: &str, files: &Bundle, place: &Workplace) -> Result<ProgramSpec, InputError> {
    let classes = place.beside("classes").to_string_lossy().into_owned();
    std::fs::create_dir(&classes).map_err(no_room)?;
    let quick = [
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        // So that its count of threads is the same on every computer.
        "-XX:ActiveProcessorCount=2",
    ];
    let for_javac = quick.map(|flag| format!("-J{flag}"));
    let mut javac = vec![compiler, "-J-Xmx512m", "-proc:none"];
    javac.extend(for_javac.iter().map(String::as_str));
    // Unlike other compilers it cannot take bytes as they are, but in Latin-1 every byte is a letter.
    let is_utf8 = own_sources(files, &["java"]).all(|at| str::from_utf8(files.bytes(at)).is_ok());
    let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
    javac.extend(["-nowarn", "-Xmaxerrs", "3", "-encoding", encoding]);
    javac.extend(["-sourcepath", ".", "-cp", &classes, "-d", &classes]);
    let named = ["MyAI.java", "Agent.java", "CrabbotRunner.java"].map(String::from);
    let all = own_sources(files, &["java"])
        .map(as_argument)
        .collect::<Vec<_>>();
    first_to_compile(
        place,
        [&named[..], &all].map(|files| command(&javac, files)),
    )?;

    let main =
        package_of(files, "MyAI.java").map_or(String::new(), |name| name + ".") + "CrabbotRunner";
    let cap = format!("-Xmx{}m", place.limits.memory_mb);
    let temporary = format!("-Djava.io.tmpdir={classes}");
    let java = Path::new(compiler).with_file_name("java");
    let java = java.to_string_lossy();
    let words = [
        &[&*java, &cap, &temporary, "-XX:-OmitStackTraceInFastThrow"][..],
        &quick[..],
        &["-cp", &classes, &main],
    ];
    Ok(place.program(&words.concat(), None))
}

/// Compiles `roots` along with the sources that the agent needs.
fn compile(
    compiler: &str,
    agent: &Agent,
    roots: &[&str],
    place: &Workplace,
) -> Result<(), InputError> {
    let (files, is_c) = (&agent.files, agent.kind == Kind::C);
    // Another of the agent's own name is a leftover.
    let is_another =
        |at: &str| place::with_extension(at, "") != place::with_extension(&agent.file, "");
    let brings =
        |header: &str| Vec::from_iter(source_for(files, header).filter(|at| is_another(at)));
    let reached = reach(files, std::slice::from_ref(&agent.file), &[], brings);
    let needed =
        (reached.sources.iter().map(String::as_str)).filter(|at| !is_of_a_simulator(files, at));
    let all = own_sources(files, if is_c { &["c"] } else { &CPP }).filter(|at| {
        is_another(at)
            && !reached.included.contains(*at)
            && !at.starts_with("crabbot_")
            && !starts_a_program(files.bytes(at))
    });
    let (needed, all): (Vec<_>, Vec<_>) = (
        needed.map(as_argument).collect(),
        all.map(as_argument).collect(),
    );

    // The courses do not optimise, and code that forgets to return a value runs only so.
    let flags = [
        "-O0",
        "-g1",
        "-no-pie",
        "-w",
        "-Wfatal-errors",
        "-I.",
        "-o",
        BINARY,
    ];
    let start = [&[compiler], &flags[..], roots, &[C_LUCK[0].0]].concat();
    let attempt = |sources: &[String], standard: &str| {
        [command(&start, sources), command(&[standard, "-lm"], &[])].concat()
    };
    let [old, new] = if is_c {
        ["-std=gnu11", "-std=gnu2x"]
    } else {
        ["-std=gnu++11", "-std=gnu++17"]
    };
    first_to_compile(
        place,
        [
            attempt(&needed, new),
            attempt(&needed, old),
            attempt(&all, new),
        ],
    )?;
    // A confined linker may not change a file's mode.
    #[cfg(unix)]
    std::fs::set_permissions(
        place.folder().join(BINARY),
        std::os::unix::fs::PermissionsExt::from_mode(0o700),
    )
    .map_err(no_room)?;
    Ok(())
}

fn is_of_a_simulator(files: &Bundle, at: &str) -> bool {
    let is_it =
        |(stem, word): &(&str, &str)| place::stem(at) == *stem && files.text(at).contains(word);
    SIMULATORS.iter().any(is_it)
}

fn own_sources<'a>(files: &'a Bundle, extensions: &'a [&str]) -> impl Iterator<Item = &'a str> {
    (files.places()).filter(|at| place::ends_in(at, extensions) && !is_of_a_simulator(files, at))
}

/// So that no name is taken for a flag.
fn as_argument(at: &str) -> String {
    format!("./{at}")
}

fn command(start: &[&str], files: &[String]) -> Vec<String> {
    let start = start.iter().map(ToString::to_string);
    start.chain(files.iter().cloned()).collect()
}

/// Tries each command until one succeeds. If none does, the first one's errors are the ones to read.
fn first_to_compile<const N: usize>(
    place: &Workplace,
    commands: [Vec<String>; N],
) -> Result<(), InputError> {
    let mut first_errors = None;
    for (index, words) in commands.iter().enumerate() {
        if commands[..index].contains(words) {
            continue;
        }
        match place.run(&words.iter().map(String::as_str).collect::<Vec<_>>()) {
            Ok(_) => return Ok(()),
            Err(errors) => first_errors.get_or_insert(errors),
        };
    }
    Err(InputError::new(format!(
        "does not compile:{}",
        first_errors.unwrap_or_default()
    )))
}
