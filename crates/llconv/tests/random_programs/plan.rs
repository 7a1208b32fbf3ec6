//! All that a seed decides beside the program's text: where it comes from, and its way through the releases.

use fastrand::Rng;
use llconv_ir::Release;
use serde_json::{Value, json};

use crate::tools::Tools;

pub struct Plan {
    pub seed: u64,
    pub is_csmith: bool,
    pub source: Release,
    /// For clang or `opt`. Without any, llconv reads the generator's own text.
    pub source_flags: String,
    /// One or two. The last has an `llc`.
    pub hops: Vec<Hop>,
    /// Whether the last release's `opt -O2` runs before its `llc`.
    pub optimises: bool,
    pub llc_level: String,
}

pub struct Hop {
    pub release: Release,
    /// For llconv.
    pub flags: String,
}

fn pick(dice: &mut Rng, choices: &[&str]) -> String {
    dice.choice(choices).unwrap().to_string()
}

impl Hop {
    fn draw(release: Release, dice: &mut Rng) -> Hop {
        let flags = [pick(dice, &["", "", "-S"]), pick(dice, &["", "", "", "", "", "--expand=llvm.*"])];
        Hop { release, flags: flags.join(" ").trim().to_owned() }
    }
}

impl Plan {
    pub fn draw(seed: u64, with_csmith: bool, tools: &Tools) -> Result<Plan, String> {
        let (dice, is_csmith) = (&mut Rng::with_seed(!seed).fork(), with_csmith && seed % 8 == 7);
        let compilers = tools.releases_with(&["llc", "opt"]);
        let (source, source_flags) = if is_csmith {
            let source = dice.choice(tools.releases_with(&["llc", "opt", "clang"])).ok_or("Csmith needs a clang")?;
            let level = pick(dice, &["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"]);
            (source, level + &pick(dice, &["", "", " -g"]))
        } else {
            let mut sources = vec![Release::V22, Release::V23];
            sources.retain(|release| compilers.contains(release));
            let source = dice.choice(sources).ok_or("the generator needs LLVM 22 or 23")?;
            (source, pick(dice, &["", "", "-O0", "-O1", "-O2", "-O3"]))
        };
        let (detour, target) = (dice.choice(Release::ALL.iter().copied()), dice.choice(compilers));
        let releases = detour.filter(|_| dice.bool()).into_iter().chain(target);
        let hops = releases.map(|release| Hop::draw(release, dice)).collect();
        let (optimises, llc_level) = (dice.u8(..5) == 0, pick(dice, &["-O0", "-O0", "-O2"]));
        Ok(Plan { seed, is_csmith, source, source_flags, hops, optimises, llc_level })
    }

    pub fn target(&self) -> Release {
        self.hops.last().map_or(self.source, |hop| hop.release)
    }

    pub fn summary(&self) -> String {
        let hops: String = self.hops.iter().map(|hop| format!(" to {} {}", hop.release, hop.flags)).collect();
        let (origin, opt) =
            (if self.is_csmith { "Csmith" } else { "generator" }, if self.optimises { "opt, " } else { "" });
        let summary = format!("{origin} {} {}{hops} ({opt}llc {})", self.source, self.source_flags, self.llc_level);
        summary.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn to_json(&self) -> Value {
        let hops = self.hops.iter().map(|hop| json!({ "release": hop.release.to_string(), "flags": hop.flags }));
        json!({
            "seed": self.seed,
            "is_csmith": self.is_csmith,
            "source": self.source.to_string(),
            "source_flags": self.source_flags,
            "hops": hops.collect::<Vec<_>>(),
            "optimises": self.optimises,
            "llc_level": self.llc_level,
        })
    }

    pub fn from_json(json: &Value) -> Option<Plan> {
        let (text, release) =
            (|text: &Value| text.as_str().map(str::to_owned), |name: &Value| Release::from_version(name.as_str()?));
        let hop = |hop: &Value| Some(Hop { release: release(&hop["release"])?, flags: text(&hop["flags"])? });
        Some(Plan {
            seed: json["seed"].as_u64()?,
            is_csmith: json["is_csmith"].as_bool()?,
            source: release(&json["source"])?,
            source_flags: text(&json["source_flags"])?,
            hops: json["hops"].as_array()?.iter().map(hop).collect::<Option<_>>()?,
            optimises: json["optimises"].as_bool()?,
            llc_level: text(&json["llc_level"])?,
        })
    }
}
