//! What the web page needs beyond the public API.

use crate::input::Input;
use crate::{Error, Options, Release, Target};

/// What `check --to all --json` prints. `progress` is told how many translations are done, and how many there are.
pub fn survey(bytes: &[u8], options: &Options, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<String, Error> {
    let targets: Vec<Target> = Release::all().map(Target::from).collect();
    Ok(Input::new(bytes, options).survey(&targets, options, progress)?.found.json())
}

/// Whether [`convert`](crate::convert) gives the same kind of file, with all of its modules translated.
pub fn is_rewritable(bytes: &[u8]) -> bool {
    let options = Options::new(Release::LATEST.into());
    Input::new(bytes, &options).is_translated_whole(&options)
}

/// What `dis` prints.
pub fn disassemble(bytes: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    let (input, mut text) = (Input::new(bytes, options), Vec::new());
    let part = input.part(options)?.found;
    part.read(options)?
        .write_text(&input.label(), &mut text)
        .map_err(|reason| part.blame(Error::unprintable(reason)))?;
    Ok(text)
}
