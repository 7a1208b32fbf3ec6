//! Systems that older releases know by another name. They would take the new one for an unknown system with ELF.

use llconv_ir::Release;

pub(super) fn spelled_for(triple: &[u8], target: Release) -> Vec<u8> {
    let text = String::from_utf8_lossy(triple);
    let parts: Vec<&str> = text.split('-').collect();
    let system = match parts[..] {
        [_, _, "windows", "gnu"] if target < Release::V3_5 => "mingw32".to_owned(),
        [_, _, "windows", "cygnus"] if target < Release::V3_5 => "cygwin".to_owned(),
        [_, _, "windows", environment] if target < Release::V3_5 && environment.starts_with("msvc") => {
            "win32".to_owned()
        }
        [_, "apple", system] if target < Release::V3_0 && !system.starts_with("darwin") => darwin(system),
        _ => return triple.to_vec(),
    };
    [parts[0], parts[1], &system].join("-").into_bytes()
}

/// Mac OS X 10.N ran on Darwin N + 4. The newest that these releases know is 11.
fn darwin(system: &str) -> String {
    let minor = system.strip_prefix("macosx10.").and_then(|version| version.split('.').next()?.parse::<u8>().ok());
    format!("darwin{}", minor.unwrap_or(7).min(7) + 4)
}
