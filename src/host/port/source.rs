//! Where telemetry comes from, told from what the user typed.

use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::existing_ports;
use crate::host::files::disk;
use crate::text::InputError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Serial(String),
    /// `HOST:PORT` to connect to.
    Tcp(String),
    /// `BIND:PORT` to listen on.
    Udp(String),
    Stdin,
    /// A named pipe.
    Pipe(PathBuf),
    /// A capture or a recording.
    File(PathBuf),
    /// Lines that the program itself feeds in.
    Memory,
}

impl Source {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        if text == "-" {
            return Ok(Self::Stdin);
        }
        if let Some((scheme, address)) = text.split_once("://") {
            return Self::network(scheme, address).map_err(|error| error.in_file(text));
        }
        let path = Path::new(text);
        let device = Path::new("/dev").join(text);
        let problem = match path.metadata() {
            _ if disk::is_file(path) => return Ok(Self::File(path.to_owned())),
            Ok(found) if found.is_dir() => "is a folder; name a file inside it".to_owned(),
            Ok(found) if is_pipe(&found) => return Ok(Self::Pipe(path.to_owned())),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound && !is_port_name(text) => {
                if path.is_relative() && device.exists() {
                    return Ok(Self::Serial(device.display().to_string()));
                }
                let cure = "check the name, and that the robot is plugged in with a data cable";
                format!(
                    "no such file or port: it is missing; {cure}.\n{}",
                    existing_ports()
                )
            }
            _ => return Ok(Self::Serial(text.to_owned())),
        };
        Err(InputError::new(problem).in_file(path))
    }

    fn network(scheme: &str, address: &str) -> Result<Self, InputError> {
        let address = address.trim_end_matches('/');
        let (host, port) = address.rsplit_once(':').unwrap_or(("", address));
        let host = if host.is_empty() { "127.0.0.1" } else { host };
        let address = port.parse::<u16>().ok().filter(|&port| port > 0);
        match (scheme.to_lowercase().as_str(), address) {
            ("tcp", Some(port)) => Ok(Self::Tcp(format!("{host}:{port}"))),
            ("udp", Some(port)) => Ok(Self::Udp(format!("{host}:{port}"))),
            _ => Err(InputError::new(
                "write tcp://HOST:PORT or udp://BIND:PORT, with a port from 1 to 65535",
            )),
        }
    }

    /// Whether it can carry a key to the robot, and be released.
    pub fn is_two_way(&self) -> bool {
        matches!(self, Self::Serial(_) | Self::Tcp(_) | Self::Udp(_))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serial(name) => out.write_str(name),
            Self::Tcp(address) => write!(out, "tcp://{address}"),
            Self::Udp(address) => write!(out, "udp://{address}"),
            Self::Stdin => out.write_str("standard input"),
            Self::Pipe(path) | Self::File(path) => path.display().fmt(out),
            Self::Memory => out.write_str("a simulated robot"),
        }
    }
}

/// Windows ports, such as `COM3`, are not files.
fn is_port_name(text: &str) -> bool {
    let upper = text.trim_start_matches(r"\\.\").to_uppercase();
    let number = upper.strip_prefix("COM");
    cfg!(windows) && number.is_some_and(|number| number.parse::<u16>().is_ok())
}

#[cfg(unix)]
fn is_pipe(found: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn udp_listens_on_loopback_unless_told_otherwise() {
        for (typed, address) in [
            ("udp://9000", "127.0.0.1:9000"),
            ("udp://:9000", "127.0.0.1:9000"),
            ("UDP://0.0.0.0:9000/", "0.0.0.0:9000"),
            ("udp://[::1]:9000", "[::1]:9000"),
        ] {
            assert_eq!(Source::parse(typed), Ok(Source::Udp(address.to_owned())));
        }
    }
}
