//! Runs a command, and takes its time and memory.

use std::error::Error;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub const LLCONV: &str = env!("CARGO_BIN_EXE_llconv");

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    /// The most that was resident.
    pub mebibytes: f64,
}

impl Cost {
    pub fn of(program: impl AsRef<OsStr>, arguments: &[&dyn AsRef<OsStr>]) -> Result<Cost> {
        let (mut command, start) = (Command::new(program), Instant::now());
        let child = command.args(arguments).stdout(Stdio::null()).spawn();
        let usage = child.and_then(|mut child| child.wait4()).map_err(|error| format!("{command:?}: {error}"))?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        match usage.status.success() {
            true => Ok(Cost { milliseconds, mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20) }),
            false => Err(format!("{command:?} failed").into()),
        }
    }
}

/// The median costs of two commands, which take turns so that a busy machine slows both. One round warms up.
pub fn in_turn(rounds: usize, commands: [&dyn Fn() -> Result<Cost>; 2]) -> Result<[Cost; 2]> {
    let pairs = (0..=rounds).map(|_| Ok([commands[0]()?, commands[1]()?])).collect::<Result<Vec<[Cost; 2]>>>()?;
    let median = |value: &dyn Fn(&[Cost; 2]) -> f64| {
        let mut values: Vec<f64> = pairs[1..].iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    };
    Ok([0, 1].map(|side| Cost {
        milliseconds: median(&|pair| pair[side].milliseconds),
        mebibytes: median(&|pair| pair[side].mebibytes),
    }))
}

/// The arguments after `--`. Cargo adds a flag of its own.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}
