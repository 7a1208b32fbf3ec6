//! The inputs of `ld64.lld`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::copies::{Copies, search, under};
use super::response::{Arguments, joined, os_string, strip_prefix};
use crate::command::failure::Failure;
use crate::command::files;

const LIBRARY_OPTIONS: [&str; 7] = ["-l", "-weak-l", "-needed-l", "-reexport-l", "-hidden-l", "-lazy-l", "-upward-l"];

/// How many of the arguments after an option are values that may look like an input's name.
fn value_count(option: &str) -> usize {
    match option {
        "-sectcreate" | "-segcreate" | "-platform_version" => 3,
        "-o"
        | "-e"
        | "-u"
        | "-U"
        | "-L"
        | "-F"
        | "-install_name"
        | "-dylib_install_name"
        | "-final_output"
        | "-rpath"
        | "-bundle_loader"
        | "-object_path_lto"
        | "-lto_library"
        | "-map"
        | "-order_file"
        | "-dependency_info"
        | "-add_ast_path"
        | "-exported_symbols_list"
        | "-unexported_symbols_list"
        | "-umbrella"
        | "-sub_library"
        | "-mllvm"
        | "-arch"
        | "-flavor" => 1,
        _ => usize::from(option.ends_with("framework")),
    }
}

/// The folders of `-L` or `-F`, and then the system's.
fn folders(arguments: &Arguments, option: &str, system: [&str; 2]) -> Vec<PathBuf> {
    let roots: Vec<PathBuf> = arguments.values(&["syslibroot"]).into_iter().map(PathBuf::from).collect();
    let named = arguments.short_values(option).into_iter().map(|(_, folder)| PathBuf::from(folder));
    let rooted = |folder: &Path| -> Vec<PathBuf> {
        let roots = roots.iter().filter(|_| folder.is_absolute());
        roots.map(|root| under(root, folder)).filter(|folder| folder.is_dir()).collect()
    };
    let mut all = Vec::new();
    for folder in named {
        let found = rooted(&folder);
        all.extend(if found.is_empty() { vec![folder] } else { found });
    }
    for folder in system.map(Path::new).into_iter().filter(|_| !arguments.has(&["-Z"])) {
        all.extend(if roots.is_empty() { vec![folder.to_owned()] } else { rooted(folder) });
    }
    all
}

/// Puts copies in place of the inputs that have one. That of a library is found by a folder that goes first.
pub fn substitute(arguments: &mut Arguments, copies: &mut Copies) -> Result<(), Failure> {
    let mut position = 0;
    while let Some(argument) = arguments.list.get_mut(position) {
        let option = argument.text.to_string_lossy().into_owned();
        if let Some(copy) = (!option.starts_with('-')).then(|| copies.of(argument.text.as_ref())).flatten() {
            argument.text = copy.into();
        } else if let Some(list) = arguments.list.get_mut(position + 1).filter(|_| option == "-filelist") {
            list.text = file_list(&list.text, copies)?;
        }
        position += 1 + value_count(&option);
    }

    let libraries = folders(arguments, "-L", ["/usr/lib", "/usr/local/lib"]);
    let frameworks = folders(arguments, "-F", ["/Library/Frameworks", "/System/Library/Frameworks"]);
    let dylibs_first = arguments.has(&["-search_dylibs_first"]);
    let words: Vec<OsString> =
        arguments.texts().map(OsString::from).chain(copies.requests.options.iter().map(OsString::from)).collect();
    let mut first = Vec::new();
    for (position, word) in words.iter().enumerate() {
        if let Some(name) = LIBRARY_OPTIONS.iter().find_map(|option| strip_prefix(word, option)) {
            let mut names = [".tbd", ".dylib", ".so", ".a"].map(|suffix| joined("lib", &name, suffix)).to_vec();
            names.extend(Path::new(&name).extension().is_some_and(|suffix| suffix == "o").then_some(name));
            let path =
                dylibs_first.then(|| search(&libraries, &names[..3])).flatten().or_else(|| search(&libraries, &names));
            first.extend(path.and_then(|path| Some(joined("-L", copies.of(&path)?.parent()?, ""))));
        } else if let Some(name) = words.get(position + 1).filter(|_| word.to_string_lossy().ends_with("framework")) {
            let names = [".tbd", ""]
                .map(|suffix| Path::new(&joined("", name, ".framework")).join(joined("", name, suffix)).into());
            first.extend(
                search(&frameworks, &names)
                    .and_then(|path| Some(joined("-F", copies.of(&path)?.parent()?.parent()?, ""))),
            );
        }
    }
    first.sort();
    first.dedup();
    arguments.prepend(first);
    Ok(())
}

/// `FILE` or `FILE,FOLDER`, where the file has a path on each line.
fn file_list(value: &OsString, copies: &mut Copies) -> Result<OsString, Failure> {
    let mut parts = value.as_encoded_bytes().splitn(2, |&byte| byte == b',').map(|part| PathBuf::from(os_string(part)));
    let is_whole = Path::new(value).is_file();
    let (list, folder) = if is_whole { (value.into(), None) } else { (parts.next().unwrap_or_default(), parts.next()) };
    let (mut lines, mut is_changed) = (Vec::new(), false);
    let text = list.is_file().then(|| files::read(&list).ok()).flatten().unwrap_or_default();
    for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
        let path = folder.clone().unwrap_or_default().join(os_string(line));
        let copy = copies.of(&path);
        is_changed |= copy.is_some();
        lines.extend(copy.unwrap_or(path).as_os_str().as_encoded_bytes().iter().chain(b"\n"));
    }
    if is_changed { copies.write_new(&list, &lines).map(OsString::from) } else { Ok(value.clone()) }
}
