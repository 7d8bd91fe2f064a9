//! What a platform prints of its own accord: a logger's prefix, and the text of a boot.

use std::sync::LazyLock;

use regex::Regex;

/// ESP-IDF, the ESP32's Arduino core, Zephyr and ROS.
const PREFIXES: [&str; 4] = [
    r"^[EWIDV] \((?:(?<ms>\d+)|[\d:.]+)\) (?<tag>[^:]+): ?",
    r"^\[ *(?<ms>\d+)\]\[[EWIDV]\]\[[^\]]*\] [^:]*: (?:\[[^\]]*\] )?",
    r"^<(?:err|wrn|inf|dbg)> [^:]+: ",
    r"^\[ ?(?:DEBUG|INFO|WARN|ERROR)\] \[(?<s>\d+\.\d+)\](?: \[[^\]]*\])?: ",
];
/// The tags of ESP-IDF's own components.
const SYSTEM_TAGS: &str = "boot boot_comm cpu_start heap_init esp_image esp_psram esp_netif_handlers esp_core_dump_flash \
    spi_flash app_init app_start efuse_init main_task wifi wifi_init phy phy_init gpio sleep sleep_gpio nimble";
/// The lines of an ESP's boot ROM that look like samples.
const BOOT_LINES: [&str; 5] = ["ets ", "rst:0x", "configsip:", "load:0x", "load 0x"];

pub(super) struct Message<'a> {
    pub text: &'a str,
    /// The logger's clock.
    pub ms: Option<f64>,
}

/// What the robot's program said in this line. `None` if the platform said it.
pub(super) fn message(line: &str) -> Option<Message<'_>> {
    static COMPILED: LazyLock<[Regex; 4]> =
        LazyLock::new(|| PREFIXES.map(|prefix| Regex::new(prefix).expect("it is tested")));
    let whole = Message {
        text: line,
        ms: None,
    };
    match line.as_bytes() {
        [b'[', b' ' | b'0'..=b'9' | b'A'..=b'Z', ..]
        | [b'<', b'a'..=b'z', ..]
        | [_, b' ', b'(', ..] => {}
        [b'e' | b'r' | b'c' | b'l' | b'm', ..] => {
            let is_boot = BOOT_LINES.iter().any(|start| line.starts_with(start));
            return (!is_boot && !line.contains(", clock div:")).then_some(whole);
        }
        _ => return Some(whole),
    }
    let Some(prefix) = COMPILED.iter().find_map(|prefix| prefix.captures(line)) else {
        return Some(whole);
    };
    let number = |group| prefix.name(group)?.as_str().parse::<f64>().ok();
    let tag = prefix.name("tag").map(|tag| tag.as_str().to_lowercase());
    // A chip's own may follow a dot, as in `boot.esp32`.
    let is_system = tag.is_some_and(|tag| {
        SYSTEM_TAGS
            .split(' ')
            .any(|own| tag.split('.').next() == Some(own))
    });
    (!is_system).then(|| Message {
        text: &line[prefix.get_match().end()..],
        ms: (number("ms").or(number("s").map(|seconds| seconds * 1e3))).filter(|ms| *ms < 1e15),
    })
}
