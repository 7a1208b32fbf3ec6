//! The inputs of `lld-link`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::copies::{Copies, search};
use super::response::{Arguments, Quoting, joined, os_string};

/// What follows `/name:` or `-name:`, in either case.
pub fn value(argument: &OsStr, name: &str) -> Option<OsString> {
    let [b'/' | b'-', option @ ..] = argument.as_encoded_bytes() else { return None };
    let (own, rest) = option.split_at_checked(name.len())?;
    rest.strip_prefix(b":").filter(|_| own.eq_ignore_ascii_case(name.as_bytes())).map(os_string)
}

fn has(arguments: &Arguments, name: &str) -> bool {
    arguments.texts().any(|text| value(&joined("", text, ":"), name).is_some_and(|rest| rest.is_empty()))
}

/// A name without a suffix gets the usual one.
fn completed(name: &OsStr, suffix: &str) -> OsString {
    joined("", name, if Path::new(name).extension().is_none() { suffix } else { "" })
}

/// Puts copies in place of the inputs that have one.
pub fn substitute(arguments: &mut Arguments, copies: &mut Copies) {
    let mut folders = vec![PathBuf::new()];
    folders.extend(arguments.texts().filter_map(|text| value(text, "libpath")).map(PathBuf::from));
    if let Some(list) = std::env::var("LIB").ok().filter(|_| !has(arguments, "lldignoreenv")) {
        folders.extend(list.split(';').map(PathBuf::from));
    }
    let requested = copies.requests.options.iter().flat_map(|options| Quoting::Windows.split(options.as_bytes()));
    let options: Vec<OsString> = arguments.texts().map(OsString::from).chain(requested).collect();
    let libraries =
        |option| options.iter().filter_map(move |text| value(text, option)).map(|name| completed(&name, ".lib"));

    let mut copy_of = |name: &OsStr| copies.of(&search(&folders, &[name.to_owned(), completed(name, ".obj")])?);
    for argument in &mut arguments.list {
        let (lead, name) =
            value(&argument.text, "wholearchive").map_or(("", argument.text.clone()), |name| ("/wholearchive:", name));
        if let Some(copy) = copy_of(&name) {
            argument.text = joined(lead, copy, "");
        }
    }

    // The linker loads each name once, so a copy that is an input takes the place of a default library.
    let mut settled: Vec<OsString> = libraries("nodefaultlib").collect();
    let takes_defaults = !has(arguments, "nodefaultlib");
    for name in libraries("defaultlib").filter(|_| takes_defaults) {
        if !settled.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
            if let Some(copy) = copy_of(&name) {
                arguments.append(joined("/nodefaultlib:", &name, ""));
                arguments.append(copy.into());
            }
            settled.push(name);
        }
    }
}
