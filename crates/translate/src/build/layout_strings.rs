//! Data layout strings, and what readers add to them.

use llconv_ir::{Release, Triple};

use crate::facts::layouts::{MIXED_POINTERS, O32_MANGLING, UPGRADES, Upgrade};

/// A layout string, split at its hyphens.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Specs(pub(crate) Vec<String>);

/// What a specification is about: `i128` for `i128:64`, and `S` for `S64`.
pub(crate) fn key(spec: &str) -> &str {
    match spec.as_bytes() {
        [b'n', b'i', ..] => "ni",
        [b'p', b'0', b':', ..] => "p",
        [b'S' | b'G' | b'A' | b'P' | b'F' | b'n', ..] => &spec[..1],
        _ => spec.split(':').next().unwrap_or(spec),
    }
}

impl Specs {
    /// DXIL aligns `i8` to 32 bits in name only, and some of it has `f:64:64`, a rule for floats of no width.
    /// Newer parsers refuse both.
    pub(crate) fn parse(layout: &[u8]) -> Specs {
        let layout = String::from_utf8_lossy(layout);
        let mend = |spec: &str| if spec == "i8:32" || spec.starts_with("i8:32:") { "i8:8" } else { spec }.to_owned();
        let says_something = |spec: &&str| !matches!(spec.as_bytes(), [] | [b'f' | b'i' | b'v', b':', ..]);
        Specs(layout.split('-').filter(says_something).map(mend).collect())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.0.join("-").into_bytes()
    }

    /// Of two specifications for one thing, the later counts.
    /// Later readers garble a layout for AMDGPU that ends in `ni:7` and has no `G1`, and then reject the module.
    /// No release minds the order.
    pub(crate) fn keep_upgradable(&mut self) {
        if self.get("G").is_none()
            && let [.., before, last] = &mut self.0[..]
            && last == "ni:7"
        {
            std::mem::swap(before, last);
        }
    }

    pub(crate) fn position(&self, wanted: &str) -> Option<usize> {
        self.0.iter().rposition(|spec| key(spec) == wanted)
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.position(wanted).map(|position| &*self.0[position])
    }

    /// Adds what the release's own reader would.
    pub(crate) fn upgrade(&mut self, triple: Triple, release: Release) {
        for &(_, _, upgrade) in UPGRADES.iter().filter(|row| release.has(row.0) && row.1(triple)) {
            if self.get("m") != Some(O32_MANGLING) {
                self.apply(upgrade);
            }
        }
    }

    fn apply(&mut self, upgrade: Upgrade) {
        let end = Some(self.0.len()).filter(|&count| count > 0);
        let (position, specs): (_, &[&str]) = match upgrade {
            Upgrade::Append(spec) => (end, &[spec]),
            Upgrade::AppendEvenAlone(spec) => (Some(self.0.len()), &[spec]),
            Upgrade::Insert(position, spec) => (end.and(Some(position)), &[spec]),
            Upgrade::After(other, spec) => (self.position(other).map(|position| position + 1), &[spec]),
            Upgrade::Before(other, spec) => (self.position(other).or(end), &[spec]),
            Upgrade::AfterIntegers(spec) => (self.after_integers(), &[spec]),
            Upgrade::MixedPointers => (self.after_mangling(), &MIXED_POINTERS),
            Upgrade::Replace(old, new) => {
                return self.0.iter_mut().filter(|spec| *spec == old).for_each(|spec| *spec = new.to_owned());
            }
        };
        if let Some(position) = position.filter(|_| self.position(key(specs[0])).is_none()) {
            self.0.splice(position..position, specs.iter().map(|&spec| spec.to_owned()));
        }
    }

    fn after_integers(&self) -> Option<usize> {
        let leads = |spec: &&String| spec.starts_with(['m', 'p', 'i']);
        let (_, rest) = self.0.split_first().filter(|(first, _)| *first == "e")?;
        let count = rest.iter().take_while(leads).count();
        (!rest[count..].iter().any(|spec| leads(&spec))).then_some(count + 1)
    }

    fn after_mangling(&self) -> Option<usize> {
        let position = 2 + usize::from(self.0.get(2)? == "p:32:32");
        (self.position("m") == Some(1) && position < self.0.len()).then_some(position)
    }
}

/// The layout with what the release's own bitcode reader adds to it.
pub(crate) fn as_loaded(layout: &[u8], triple: Triple, release: Release) -> Vec<u8> {
    let before = Specs::parse(layout);
    let mut specs = before.clone();
    specs.upgrade(triple, release);
    if specs == before { layout.to_vec() } else { specs.to_bytes() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `UpgradeDataLayoutString` returns in each release.
    #[test]
    fn layouts_are_upgraded_as_readers_do() {
        let rows = [
            "i686-pc-windows-msvc 14 e-m:x-p:32:32-f80:32 e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-f80:128",
            "i686-pc-windows-gnu 18 e-m:x-p:32:32-i64:64-f80:32 \
                e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:32",
            "x86_64-pc-windows-msvc 18 e-f80:32-i64:64 e-f80:32-i64:64",
            "x86_64 18 E-i64:64 E-i64:64",
            "x86_64 17 e-m:e-p:32:32 e-m:e-p:32:32",
            "i686-pc-elfiamcu 18 e-i64:32 e-i64:32",
            "aarch64 20 e-m:e-i64:64 e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-Fn32",
            "aarch64 20  ",
            "r600 22  m:e-G1",
            "amdgcn 21 e-G2 e-G2-ni:7:8:9-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32",
            "spir64 19  G1",
            "spirv 19 e e",
            "riscv64 16 e-n64 e-n32:64",
            "loongarch64 18 e-n64 e-n64",
            "loongarch64 19 e-n64 e-n32:64",
            "mips64 20 E-m:m-i64:64 E-m:m-i64:64",
            "mips64 20 E-i64:64-n64 E-i64:64-i128:128-n64",
            "sparc 20 E-i64:64 E-i64:64-i128:128",
            "wasm32 20 e-i64:64 e-i64:64-i128:128",
            "powerpc-ibm-aix 22 E-i64:64-n32 E-i64:64-n32-f64:32:64",
            "powerpc64-ibm-aix 22 E-i64:64-S128 E-i64:64-i128:128-f64:32:64-S128",
            "s390x 23 E-m:e E-S64-m:e",
            "s390x 23  ",
        ];
        for row in rows {
            let [triple, release, old, new] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let loaded =
                as_loaded(old.as_bytes(), Triple::parse(triple.as_bytes()), Release::from_version(release).unwrap());
            assert_eq!(str::from_utf8(&loaded), Ok(new), "{row}");
        }
    }

    #[test]
    fn what_only_dxil_has_is_mended() {
        assert_eq!(Specs::parse(b"e-i8:32-i8:32:32-i8:320-f:64:64-i16:32").to_bytes(), b"e-i8:8-i8:8-i8:320-i16:32");
    }

    #[test]
    fn a_key_is_what_a_specification_is_about() {
        let keys = ["ni:1:2", "n32:64", "p0:32:32", "p1:32:32", "S64", "i64:64", "ve"].map(key);
        assert_eq!(keys, ["ni", "n", "p", "p1", "S", "i64", "ve"]);
    }
}
