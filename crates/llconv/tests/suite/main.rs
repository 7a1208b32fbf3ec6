//! The tests of the library and the binaries that need only Rust.

mod android;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod containers;
mod damage;
mod frozen;
#[path = "../generator/mod.rs"]
mod generator;
mod guest;
mod hostile;
mod limits;
#[cfg(unix)]
mod link;
mod names;
mod output;
mod pointees;
mod properties;
mod records;
mod rereading;
mod scratch;
mod sloppy;
mod snapshots;
mod summaries;
mod survey;
mod verifier;
mod view;
