//! `info`. The facts are gathered as JSON, and the form for people is made from that.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use llconv_ir::parallel;
use serde_json::{Value, json};

use crate::android::{Precision, Script};
use crate::guest::supervise;
use crate::input::{Found, Input, Part};
use crate::printable::printable;
use crate::{Contents, Error, Format, LazyModule, Module, Options, Wrapper};

/// Does all that `llconv info` does. Of the options, those about the input and the limits count.
pub fn info(bytes: &[u8], options: &Options) -> Result<Info, Error> {
    Input::new(bytes, options).info(options)
}

/// What an input holds. It displays as the command shows it to people.
#[derive(Clone, Debug)]
pub struct Info {
    container: Option<&'static str>,
    modules: Vec<Value>,
    errors: Vec<Error>,
    warnings: Vec<String>,
}

impl Info {
    /// What `llconv info --json` prints.
    pub fn json(&self) -> String {
        crate::json::text(&json!({ "container": self.container, "modules": self.modules }))
    }

    /// What is wrong with each module of a container that could not be read, and so is left out.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// What the command would print on standard error, without the last newline.
    pub fn messages(&self) -> String {
        self.warnings.iter().cloned().chain(self.errors.iter().map(Error::diagnostic)).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&for_people(self.container, &self.modules))
    }
}

impl Input<'_> {
    /// As [`info`].
    pub fn info(self, options: &Options) -> Result<Info, Error> {
        supervise(options, || self.describe(options)).map_err(|error| self.blame(error))?
    }

    /// An error if no module can be read.
    pub(crate) fn describe(self, options: &Options) -> Result<Info, Error> {
        let container = if let Format::Container(kind) = Format::of(self.bytes) { Some(kind) } else { None };
        let Found { found: parts, warnings } = self.parts(options)?;
        let mut info = Info { container, modules: Vec::new(), errors: Vec::new(), warnings };
        for facts in parallel::map(parts, |part| part_facts(&part, options)) {
            match facts {
                Ok(facts) => info.modules.push(facts),
                Err(error) => info.errors.push(error),
            }
        }
        if info.modules.is_empty() {
            let first = info.errors.remove(0);
            return Err(first.noting(info.messages().lines().map(str::to_owned)));
        }
        Ok(info)
    }
}

fn wrapper_facts(wrapper: &Wrapper) -> Value {
    match wrapper.target_api() {
        None => json!({ "kind": "apple", "cpu_type": wrapper.cpu_type() }),
        Some(target_api) => json!({
            "kind": "android",
            "header_version": wrapper.header_version(),
            "target_api": target_api,
            "compiler_version": wrapper.compiler_version(),
            "optimization_level": wrapper.optimization_level(),
        }),
    }
}

fn script_facts(script: &Script) -> Value {
    let for_each = script
        .for_each
        .iter()
        .map(|k| json!({ "name": k.name, "signature": k.signature, "input_count": k.input_count }));
    let reduce = script.reduce.iter().map(|kernel| {
        json!({
            "name": kernel.name,
            "signature": kernel.signature,
            "input_count": kernel.input_count,
            "accumulator_size": kernel.accumulator_size,
            "initializer": kernel.initializer,
            "accumulator": kernel.accumulator,
            "combiner": kernel.combiner,
            "out_converter": kernel.out_converter,
            "halter": kernel.halter,
        })
    });
    json!({
        "variables": script.variables,
        "functions": script.functions,
        "for_each": for_each.collect::<Value>(),
        "reduce": reduce.collect::<Value>(),
        "object_slots": script.object_slots,
        "pragmas": script.pragmas.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect::<Value>(),
        "precision": if script.precision == Precision::Full { "full" } else { "relaxed" },
        "threadable": script.is_threadable,
        "build_checksum": script.build_checksum,
    })
}

/// `text` is the module if it was read from text.
fn module_facts(part: &Part<'_>, contents: Contents<'_>, text: Option<&Module>) -> Result<Value, Error> {
    let counts = contents.counts();
    let fits = text.and_then(Module::releases_that_fit);
    Ok(json!({
        "member": part.member,
        "format": if text.is_some() { "text" } else { "bitcode" },
        "wrapper": contents.wrapper().map(wrapper_facts),
        "producer": contents.producer(),
        "compilers": contents.compilers(),
        "release": contents.release().to_string(),
        "release_is_guess": text.is_some_and(Module::release_is_guessed),
        "fits": fits.map(|range| json!({ "first": range.start().to_string(), "last": range.end().to_string() })),
        "triple": contents.triple(),
        "data_layout": contents.data_layout(),
        "source_filename": contents.source_filename(),
        "debug_info": contents.has_debug_info(),
        "counts": {
            "functions": counts.functions,
            "defined_functions": counts.defined_functions,
            "variables": counts.variables,
            "aliases": counts.aliases,
        },
        "renderscript": contents.is_render_script().then(|| contents.render_script()).transpose()?.as_ref().map(script_facts),
    }))
}

fn part_facts(part: &Part<'_>, options: &Options) -> Result<Value, Error> {
    let facts = match Format::of(&part.bytes) {
        Format::Text => Module::read_as(&part.bytes, options.from)
            .and_then(|module| module_facts(part, module.contents(), Some(&module))),
        _ => LazyModule::open_as(&part.bytes, options.from)
            .and_then(|module| module_facts(part, module.contents(), None)),
    };
    facts.map_err(|error| part.blame(error))
}

/// A value on one line. None if it says nothing.
fn inline(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => String::new(),
        Value::Bool(answer) => (if *answer { "yes" } else { "no" }).to_owned(),
        Value::String(text) => printable(text),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => items.iter().filter_map(inline).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| Some(format!("{} {}", key.replace('_', " "), inline(value)?));
            fields.iter().filter_map(field).collect::<Vec<_>>().join(", ")
        }
    };
    (!text.is_empty()).then_some(text)
}

fn describe(facts: &Value, indent: usize, out: &mut String) {
    for (key, value) in facts.as_object().into_iter().flatten() {
        let lines = match (key.as_str(), value) {
            ("release_is_guess", _) => continue,
            ("renderscript", Value::Object(_)) => {
                out.push_str("renderscript:\n");
                describe(value, indent + 2, out);
                continue;
            }
            ("release", Value::String(release)) if facts["release_is_guess"] == true => {
                vec![format!("{release} (a guess)")]
            }
            ("fits", Value::Object(range)) => vec![range.values().filter_map(inline).collect::<Vec<_>>().join(" to ")],
            ("pragmas", Value::Array(pragmas)) => pragmas
                .iter()
                .filter_map(Value::as_object)
                .map(|pragma| pragma.values().filter_map(inline).collect::<Vec<_>>().join(" "))
                .collect(),
            ("for_each" | "reduce", Value::Array(kernels)) => kernels.iter().filter_map(inline).collect(),
            _ => inline(value).into_iter().collect(),
        };
        let label = format!("{:indent$}{}:", "", key.replace('_', " "));
        lines.iter().for_each(|line| _ = writeln!(out, "{label:<18}{line}"));
    }
}

fn for_people(container: Option<&str>, modules: &[Value]) -> String {
    let mut out = String::new();
    if let Some(container) = container {
        let mut producers: BTreeMap<String, usize> = BTreeMap::new();
        for module in modules {
            let producer = inline(&module["producer"]).or(inline(&module["compilers"])).unwrap_or("unnamed".to_owned());
            *producers
                .entry(format!("{producer} (LLVM {})", inline(&module["release"]).unwrap_or_default()))
                .or_default() += 1;
        }
        _ = writeln!(out, "{:<18}{container}\n{:<18}{}", "container:", "modules:", modules.len());
        producers.iter().for_each(|(producer, count)| _ = writeln!(out, "{:<18}{producer}: {count}", "producer:"));
    }
    for module in modules {
        out.push_str(if out.is_empty() { "" } else { "\n" });
        describe(module, 0, &mut out);
    }
    out
}
