//! The inputs of `ld.lld`, `wasm-ld`, gold and GNU ld.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::copies::{Copies, search, under};
use super::linker::{Flavour, Linker};
use super::response::{Arguments, joined, strip_prefix};
use super::script::Script;
use crate::command::failure::Failure;
use crate::command::files;

/// The options whose value may be the next argument and may look like an input's name.
const WITH_VALUE: &str = "o output L library-path e entry h soname R just-symbols rpath rpath-link m z y trace-symbol u \
    undefined undefined-glob f auxiliary F filter I dynamic-linker Map plugin plugin-opt mllvm exclude-libs wrap sysroot \
    out-implib in-implib output-def version-script dynamic-list retain-symbols-file symbol-ordering-file reproduce \
    call-graph-ordering-file dependency-file why-extract warn-backrefs-exclude thinlto-cache-dir lto-obj-path init fini \
    export export-if-defined export-dynamic-symbol export-dynamic-symbol-list require-defined defsym keep-unique \
    opt-remarks-filename incremental-base pdb flavor rsp-quoting";

/// How deep scripts may name scripts.
const NESTING: usize = 16;

pub fn llvm_plugin(arguments: &Arguments) -> Option<PathBuf> {
    let is_llvm = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().contains("LLVMgold"));
    arguments.values(&["plugin"]).into_iter().map(PathBuf::from).find(is_llvm)
}

struct Walk<'w> {
    linker: &'w Linker,
    copies: &'w mut Copies,
    root: PathBuf,
    folders: Vec<PathBuf>,
    /// Whether the linker's own folders are yet to be added. Asking for them takes a while.
    lacks_default_folders: bool,
    is_mingw: bool,
    is_static: bool,
    /// The scripts that are being read.
    scripts: Vec<PathBuf>,
}

/// Puts copies in place of the inputs that have one.
pub fn substitute(arguments: &mut Arguments, linker: &Linker, copies: &mut Copies) -> Result<(), Failure> {
    let mut walk = Walk {
        linker,
        copies,
        root: arguments.values(&["sysroot"]).pop().unwrap_or_default().into(),
        folders: Vec::new(),
        lacks_default_folders: !arguments.has(&["-nostdlib", "--nostdlib"]),
        is_mingw: arguments
            .short_values("-m")
            .iter()
            .any(|(_, name)| name.to_string_lossy().trim_end_matches('p').ends_with("pe")),
        is_static: match linker.flavour {
            Flavour::Wasm => !arguments.has(&["-shared", "--shared", "-pie", "--pie"]),
            _ => arguments.has(&["-r", "--relocatable"]),
        },
        scripts: Vec::new(),
    };
    let long = (0..arguments.list.len())
        .filter_map(|position| Some((position, option_at(arguments, position, &["library-path"])?.0)));
    let mut folders: Vec<_> = arguments.short_values("-L").into_iter().chain(long).collect();
    folders.sort();
    walk.folders = folders.iter().map(|(_, folder)| walk.rooted(folder)).collect();
    walk.arguments(arguments)?;

    // The linker finds these by itself, so their copies' folders go first.
    (walk.is_static, walk.lacks_default_folders) = (arguments.has(&["-static", "--static"]), false);
    let mut names = walk.copies.requests.libraries.clone();
    names.sort();
    names.dedup();
    for name in names.into_iter().map(OsString::from) {
        let path = walk.library(&name).or_else(|| search(&walk.folders, &[name]));
        let copy = path.and_then(|path| walk.copies.of(&path));
        arguments.prepend(copy.as_deref().and_then(Path::parent).map(|folder| joined("-L", folder, "")));
    }
    Ok(())
}

/// The value of the option at `position` if it has one of these names, and how many arguments the two take.
fn option_at(arguments: &Arguments, position: usize, names: &[&str]) -> Option<(OsString, usize)> {
    let option = strip_prefix(&arguments.list[position].text, "-")?;
    let long = strip_prefix(&option, "-");
    names.iter().find_map(|name| {
        let is_letter = name.len() == 1;
        let rest = strip_prefix(long.as_ref().filter(|_| !is_letter).unwrap_or(&option), name)?;
        match rest.is_empty() {
            true => Some((arguments.list.get(position + 1)?.text.clone(), 2)),
            false => (if is_letter { Some(rest) } else { strip_prefix(&rest, "=") }).map(|value| (value, 1)),
        }
    })
}

impl Walk<'_> {
    fn arguments(&mut self, arguments: &mut Arguments) -> Result<(), Failure> {
        let (mut position, mut is_data, mut saved) = (0, false, Vec::new());
        while position < arguments.list.len() {
            let text = arguments.list[position].text.clone();
            let option = |names: &[&str]| option_at(arguments, position, names);
            let name = text.to_str().filter(|text| text.starts_with('-')).map(|text| text.trim_start_matches('-'));
            let mut length = 1;
            match name {
                Some("Bstatic" | "static" | "dn" | "non_shared" | "N" | "omagic" | "n" | "nmagic") => {
                    self.is_static = true
                }
                Some("Bdynamic" | "dy" | "call_shared") => self.is_static = false,
                Some("push-state") => saved.push(self.is_static),
                Some("pop-state") => self.is_static = saved.pop().unwrap_or(self.is_static),
                Some(name) if WITH_VALUE.split(' ').any(|known| known == name) => length = 2,
                _ if text == "-b" || text == "-bbinary" || option(&["format"]).is_some() => {
                    let (format, taken) = option(&["format", "b"]).unwrap_or_default();
                    (is_data, length) = (format == "binary", taken);
                }
                _ => {
                    let (path, taken, lead) = match (option(&["library", "l"]), option(&["script", "T"])) {
                        (Some((name, taken)), _) => (self.library(&name), taken, ""),
                        (_, Some((name, taken))) => (self.near(&name, None), taken, "--script="),
                        _ => (strip_prefix(&text, "-").is_none().then(|| text.into()), 1, ""),
                    };
                    length = taken;
                    if let Some(copy) = path.filter(|_| !is_data).map(|path| self.input(&path)).transpose()?.flatten() {
                        arguments.list.drain(position + 1..position + taken);
                        (arguments.list[position].text, length) = (joined(lead, copy, ""), 1);
                    }
                }
            }
            position += length;
        }
        Ok(())
    }

    /// A leading `=` stands for the system root.
    fn rooted(&self, path: &OsStr) -> PathBuf {
        let within = strip_prefix(path, "=").or_else(|| strip_prefix(path, "$SYSROOT"));
        within.map_or_else(|| path.into(), |within| under(&self.root, within.as_ref()))
    }

    fn library(&mut self, name: &OsStr) -> Option<PathBuf> {
        let forms: &[(&str, &str)] = match (self.is_mingw, self.is_static) {
            (false, false) => &[("lib", ".so"), ("lib", ".a")],
            (false, true) => &[("lib", ".a")],
            (true, false) => {
                &[("lib", ".dll.a"), ("", ".dll.a"), ("lib", ".a"), ("", ".lib"), ("lib", ".dll"), ("", ".dll")]
            }
            (true, true) => &[("lib", ".a"), ("", ".lib")],
        };
        let usual = || forms.iter().map(|(prefix, suffix)| joined(prefix, name, suffix)).collect();
        let names: Vec<OsString> = strip_prefix(name, ":").map_or_else(usual, |exact| vec![exact]);
        search(&self.folders, &names).or_else(|| {
            std::mem::take(&mut self.lacks_default_folders).then(|| self.linker.default_folders()).and_then(|more| {
                self.folders.extend(more.iter().map(|folder| self.rooted(folder.as_ref())).collect::<Vec<_>>());
                search(&self.folders, &names)
            })
        })
    }

    /// A file that `-T` or a script names.
    fn near(&self, name: &OsStr, script: Option<&Path>) -> Option<PathBuf> {
        let is_in_root = |script: &Path| {
            script
                .canonicalize()
                .ok()
                .zip(self.root.canonicalize().ok())
                .is_some_and(|(script, root)| script.starts_with(root))
        };
        let path = match self.rooted(name) {
            path if Path::new(name).is_absolute() && script.is_some_and(is_in_root) => under(&self.root, &path),
            path => path,
        };
        let own = script.and_then(Path::parent).into_iter().chain([Path::new("")]).map(Path::to_owned);
        search(&own.chain(self.folders.iter().cloned()).collect::<Vec<_>>(), &[path.into()])
    }

    /// The copy of an object, an archive or a script.
    fn input(&mut self, path: &Path) -> Result<Option<PathBuf>, Failure> {
        let head = files::head(path);
        let is_script = crate::Format::of(&head) == crate::Format::Text && !head.is_empty() && !head.contains(&0);
        if !is_script || self.scripts.len() >= NESTING || self.scripts.iter().any(|open| open == path) {
            return Ok(self.copies.of(path));
        }
        let script = Script::parse(files::read(path).unwrap_or_default());
        self.folders.extend(script.folders.iter().map(|folder| self.rooted(folder.as_ref())).collect::<Vec<_>>());
        self.scripts.push(path.to_owned());
        let (mut paths, mut is_changed) = (Vec::new(), false);
        for (name, _) in &script.inputs {
            let library = strip_prefix(name, "-l");
            let found = if let Some(name) = &library { self.library(name) } else { self.near(name, Some(path)) };
            let copy = found.as_deref().map(|found| self.input(found)).transpose()?.flatten();
            is_changed |= copy.is_some();
            // The script's copy lies elsewhere, so it has to say where the other files are.
            paths.push(copy.or(found.filter(|_| library.is_none()).and_then(|found| std::path::absolute(found).ok())));
        }
        self.scripts.pop();
        is_changed.then(|| self.copies.write_new(path, &script.with_inputs(&paths))).transpose()
    }
}
