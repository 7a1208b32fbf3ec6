//! The translated copies of a link's inputs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use crate::rewrite::linking::{Linking, Requests};
use crate::{Format, LossKind, Options};
use llconv_ir::parallel;

use super::process::Workspace;
use crate::command::failure::Failure;
use crate::command::input::InputFile;
use crate::command::{files, output};

/// One file under one name. Options such as `--exclude-libs` go by the name.
type Key = (PathBuf, OsString);

pub struct Copies {
    workspace: Workspace,
    /// Each input that was asked about, with its copy.
    known: HashMap<Key, Option<PathBuf>>,
    pending: Vec<(Key, PathBuf)>,
    /// Each file in the folder, with the one that it stands for.
    made: Vec<(PathBuf, PathBuf)>,
    /// What the prepared inputs ask for.
    pub requests: Requests,
    quiet: bool,
}

/// A shared library or an executable. Its name may go into the output, and no linker reads its bitcode.
fn is_linked_elf(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") && !matches!(head.get(16..18), Some([1, 0] | [0, 1]))
}

/// The first of the `names` in the first of the `folders` that has one.
pub fn search(folders: &[PathBuf], names: &[OsString]) -> Option<PathBuf> {
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())
}

/// `path` as a system root has it.
pub fn under(root: &Path, path: &Path) -> PathBuf {
    if root.as_os_str().is_empty() { path.to_owned() } else { root.join(path.strip_prefix("/").unwrap_or(path)) }
}

fn hashed(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Each copy has a folder to itself, and there as much of the original's path as can be, for messages and for the
/// patterns of linker scripts. `variant` tells it from what other links make of the same file.
fn place(original: &Path, variant: impl Hash) -> PathBuf {
    let parts = original.components().filter(|part| matches!(part, Component::Normal(_)));
    Path::new(&hashed((original, variant))).components().chain(parts).collect()
}

impl Copies {
    pub fn new(quiet: bool) -> Copies {
        let workspace = Workspace::new(format!("llconv-{}", hashed(std::env::current_dir().ok())));
        let (known, pending, made, requests) = Default::default();
        Copies { workspace, known, pending, made, requests, quiet }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn is_empty(&self) -> bool {
        self.made.is_empty()
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The copy of an input, if it needs one. An input that is new has none until [`Copies::prepare_pending`].
    pub fn of(&mut self, path: &Path) -> Option<PathBuf> {
        let key = (path.canonicalize().ok().filter(|path| path.is_file())?, path.file_name()?.to_owned());
        let note = |key: &Key| {
            let head = files::head(path);
            if Format::of(&head) != Format::Text && !is_linked_elf(&head) {
                self.pending.push((key.clone(), path.to_owned()));
            }
            None
        };
        self.known.entry(key).or_insert_with_key(note).clone()
    }

    pub fn prepare_pending(&mut self, options: &Options, linking: &Linking) -> Result<(), Failure> {
        let pending = std::mem::take(&mut self.pending);
        let variant = (options.target.to_string(), linking.reads_embedded, linking.reads_fat_lto);
        let results = parallel::map(&pending, |(_, path)| {
            let prepared =
                InputFile::process(path, options, |file| Ok(file.input().prepare_for_linker(options, linking)?))?;
            let copy = prepared.copy.map(|bytes| self.workspace.write(&place(path, &variant), &bytes)).transpose()?;
            Ok::<_, Failure>((copy, prepared.outcome, prepared.requests))
        });
        for ((key, path), result) in pending.into_iter().zip(results) {
            let (copy, outcome, requests) = result?;
            let warnings = outcome.report.losses().iter().filter(|loss| loss.kind == LossKind::Warning && !self.quiet);
            warnings.for_each(|loss| output::tell(format_args!("warning: {}: {}", outcome.name, loss.construct)));
            self.made.extend(copy.clone().map(|copy| (copy, path)));
            self.known.insert(key, copy);
            self.requests.append(requests);
        }
        Ok(())
    }

    /// Writes a file that names copies, such as a script, to stand for `original`.
    pub fn write_new(&mut self, original: &Path, contents: &[u8]) -> Result<PathBuf, Failure> {
        let copy = self.workspace.write(&place(original, contents), contents)?;
        self.made.push((copy.clone(), original.to_owned()));
        Ok(copy)
    }

    /// Puts the originals' paths in a file that the linker wrote. If that fails, the link is no worse for it.
    pub fn name_originals_in(&self, listing: &Path) {
        let Some(mut text) = listing.is_file().then(|| fs::read(listing).ok()).flatten() else { return };
        // Only a file for `make` starts with a target.
        let is_for_make = text.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b": \\"));
        // A copy has its original's name. The linker also names objects of its own after the folder.
        let folder = |file: &PathBuf| {
            let folder = file.with_file_name("").into_os_string();
            match is_for_make {
                true => {
                    folder.to_string_lossy().replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ").into_bytes()
                }
                false => folder.into_encoded_bytes(),
            }
        };
        let originals = self.made.iter().map(|(copy, original)| (folder(copy), folder(original)));
        let (copies, originals): (Vec<_>, Vec<_>) = originals.unzip();
        if let Ok(finder) = aho_corasick::AhoCorasick::new(copies) {
            text = finder.replace_all_bytes(&text, &originals);
            _ = fs::write(listing, text);
        }
    }
}
