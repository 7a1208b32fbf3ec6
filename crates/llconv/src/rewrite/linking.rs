//! What `llconv link` needs of one input.

use llconv_container::{Directives, Role};
use llconv_ir::Module;

use crate::input::Input;
use crate::outcome::Outcome;
use crate::{Error, Options, Report};

/// What a linker reads, beside bitcode files.
#[derive(Clone, Debug, Default)]
pub struct Linking {
    pub reads_embedded: bool,
    pub reads_fat_lto: bool,
    /// The error for any bitcode, if the linker's release is not known.
    pub lacks_release: Option<String>,
}

impl Linking {
    pub(super) fn reads(&self, role: Role) -> bool {
        match role {
            Role::Embedded => self.reads_embedded,
            Role::FatLto => self.reads_fat_lto,
            Role::Offloading | Role::XarBundle => false,
            Role::File => true,
        }
    }
}

/// What inputs ask of the linker themselves, as `#pragma comment(lib, ...)` does.
#[derive(Debug, Default)]
pub struct Requests {
    pub options: Vec<String>,
    pub libraries: Vec<String>,
}

impl Requests {
    pub fn append(&mut self, mut other: Requests) {
        self.options.append(&mut other.options);
        self.libraries.append(&mut other.libraries);
    }

    pub(super) fn of_object(bytes: &[u8]) -> Requests {
        let mut requests = Requests::default();
        for directives in llconv_container::linker_directives(bytes) {
            let (list, strings) = match directives {
                Directives::Options(strings) => (&mut requests.options, strings),
                Directives::Libraries(strings) => (&mut requests.libraries, strings),
            };
            let strings = strings.split(|&byte| byte == 0).filter(|string| !string.is_empty());
            list.extend(strings.map(|string| String::from_utf8_lossy(string).into_owned()));
        }
        requests
    }

    pub(super) fn of_module(module: &Module) -> Requests {
        let (metadata, mut room) = (&module.metadata, module.allowance);
        let mut strings = |name: &[u8]| {
            let tuples = metadata.find_named(name).into_iter().flat_map(|named| named.operands.iter().flatten());
            let strings = tuples.flat_map(|&tuple| metadata.elements(tuple)).map(|&id| metadata.string(id?));
            let within_limit = strings.map(Option::unwrap_or_default).take_while(|string| {
                room.spend(size_of::<String>() + string.len());
                !room.is_exceeded()
            });
            within_limit.map(|string| String::from_utf8_lossy(string).into_owned()).collect()
        };
        Requests { options: strings(b"llvm.linker.options"), libraries: strings(b"llvm.dependent-libraries") }
    }
}

pub struct Prepared {
    /// None if the linker can read the input as it is.
    pub copy: Option<Vec<u8>>,
    pub outcome: Outcome,
    pub requests: Requests,
}

impl Input<'_> {
    /// Translates the modules that the linker reads and that are newer than the target.
    pub fn prepare_for_linker(self, options: &Options, linking: &Linking) -> Result<Prepared, Error> {
        let rewritten = super::rewrite(self.bytes, options, Some(linking), &mut |path| (self.load)(path));
        let super::Rewritten { bytes, losses, requests, .. } = rewritten.map_err(|error| self.blame(error))?;
        Ok(Prepared {
            copy: bytes,
            outcome: Outcome::new(self.label(), options.target, Report::merged(losses)),
            requests,
        })
    }
}
