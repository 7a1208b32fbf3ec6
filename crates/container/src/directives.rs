//! What an object file asks of the linker.

use object::read::macho::{MachHeader, MachOFile};
use object::{File, Object, ObjectSection};

/// None for a file that is damaged, or no object.
pub fn linker_directives(bytes: &[u8]) -> Vec<Directives<'_>> {
    fn of_commands<'a, Header: MachHeader>(file: &MachOFile<'a, Header>) -> Vec<Directives<'a>> {
        let commands = file.macho_load_commands().into_iter().flatten().map_while(Result::ok);
        let options = commands.filter(|command| command.cmd() == object::macho::LC_LINKER_OPTION);
        options.filter_map(|command| command.raw_data().get(12..)).map(Directives::Options).collect()
    }
    let section = |file: &File<'_>, name| file.section_by_name(name).and_then(|section| section.file_range());
    let data = |range: Option<(u64, u64)>| range.and_then(|(offset, size)| crate::bytes::slice_at(bytes, offset, size));
    match &File::parse(bytes) {
        Ok(File::MachO32(file)) => of_commands(file),
        Ok(File::MachO64(file)) => of_commands(file),
        Ok(file @ (File::Elf32(_) | File::Elf64(_))) => {
            Vec::from_iter(data(section(file, ".deplibs")).map(Directives::Libraries))
        }
        Ok(file) => Vec::from_iter(data(section(file, ".drectve")).map(Directives::Options)),
        Err(_) => Vec::new(),
    }
}

/// Strings that each end in a zero, or at the end.
pub enum Directives<'a> {
    Options(&'a [u8]),
    Libraries(&'a [u8]),
}
