//! The `bcinfo` command, with the flags, output and exit statuses of Android's.

use std::ffi::OsString;
use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use super::files;
use crate::android::{self, Precision, Reduce, Script};
use crate::{LazyModule, Module, Options, Wrapper};

/// The exit statuses, by the step that failed.
const USAGE: u8 = 1;
const TRANSLATING: u8 = 3;
const EXTRACTING: u8 = 4;
const PRINTING: u8 = 5;
const WRITING_INFO: u8 = 6;

/// The API level that `-t` gives bitcode without a wrapper.
const UNWRAPPED_API: u32 = 12;

const HELP: &str = "\
usage: bcinfo [-i] [-t] [-v] FILE

Prints what a RenderScript bitcode file exports, and writes its module beside it as LLVM 3.8 text (FILE.ll).
  -i  write FILE.bcinfo instead
  -t  take bitcode without a wrapper to be for API 12
  -v  print and write the text after all, if it follows -i";

struct Arguments {
    file: PathBuf,
    translates: bool,
    writes_info: bool,
    verbose: bool,
}

type Failure = (u8, String);

fn failure<E: Display>(status: u8, step: &str) -> impl FnOnce(E) -> Failure {
    move |error| (status, format!("{step}: {error}"))
}

/// As `getopt` reads them: flags may be joined or follow the file, and unknown ones are ignored.
fn parse_arguments(arguments: Vec<OsString>) -> Result<Arguments, Failure> {
    let (mut file, mut flags, mut takes_flags) = (None, String::new(), true);
    for argument in arguments.into_iter().skip(1) {
        match argument.to_str().filter(|_| takes_flags).and_then(|text| text.strip_prefix('-')) {
            Some("-") => takes_flags = false,
            Some("h" | "-help") => return Err((0, HELP.to_owned())),
            Some(letters) if !letters.is_empty() => flags.push_str(letters),
            _ => file = file.or(Some(argument)),
        }
    }
    Ok(Arguments {
        file: file.ok_or((USAGE, format!("input file required\n{HELP}")))?.into(),
        translates: flags.contains('t'),
        writes_info: flags.contains('i'),
        verbose: flags.rfind('i') <= flags.rfind('v'),
    })
}

/// A line with the count, and then each item.
fn section<T>(out: &mut String, title: &str, items: &[T], line: impl Fn(usize, &T) -> String) {
    _ = writeln!(out, "{title}: {}", items.len());
    items.iter().enumerate().for_each(|(index, item)| _ = writeln!(out, "{}", line(index, item)));
}

fn reduce_functions(kernel: &Reduce) -> String {
    let roles = [
        ("initializer", kernel.initializer.as_ref()),
        ("accumulator", Some(&kernel.accumulator)),
        ("combiner", kernel.combiner.as_ref()),
        ("outconverter", kernel.out_converter.as_ref()),
        ("halter", kernel.halter.as_ref()),
    ];
    roles.iter().filter_map(|(role, name)| Some(format!("\n  {role}({})", (*name)?))).collect()
}

fn listing(script: &Script) -> String {
    let mut out =
        format!("RSFloatPrecision: {}\n", if script.precision == Precision::Full { "Full" } else { "Relaxed" });
    section(&mut out, "\nexportVarCount", &script.variables, |index, name| format!("var[{index}]: {name}"));
    section(&mut out, "\nexportFuncCount", &script.functions, |index, name| format!("func[{index}]: {name}"));
    section(&mut out, "\nexportForEachSignatureCount", &script.for_each, |index, kernel| {
        format!(
            "exportForEachSignatureList[{index}]: {} - {:#010x} - {}",
            kernel.name, kernel.signature, kernel.input_count
        )
    });
    section(&mut out, "\nexportReduceCount", &script.reduce, |index, kernel| {
        let Reduce { name, signature, input_count, accumulator_size, .. } = kernel;
        format!(
            "exportReduceList[{index}]: {name} - {signature:#010x} - {input_count} - {accumulator_size}{}",
            reduce_functions(kernel)
        )
    });
    section(&mut out, "\npragmaCount", &script.pragmas, |index, (key, value)| {
        format!("pragma[{index}]: {key} - {value}")
    });
    section(&mut out, "\nobjectSlotCount", &script.object_slots, |index, slot| {
        format!("objectSlotList[{index}]: {slot}")
    });
    out + "\n"
}

fn info_file(script: &Script) -> String {
    let mut out = String::new();
    section(&mut out, "exportVarCount", &script.variables, |_, name| name.clone());
    section(&mut out, "exportFuncCount", &script.functions, |_, name| name.clone());
    section(&mut out, "exportForEachCount", &script.for_each, |_, kernel| {
        format!("{} - {} - {}", kernel.signature, kernel.name, kernel.input_count)
    });
    section(&mut out, "exportReduceCount", &script.reduce, |_, kernel| {
        let Reduce { name, signature, input_count, accumulator_size, .. } = kernel;
        format!("{signature} - {name} - {input_count} - {accumulator_size}{}", reduce_functions(kernel))
    });
    section(&mut out, "objectSlotCount", &script.object_slots, |_, slot| slot.to_string());
    out
}

/// Names come from the input, so control characters are kept off the terminal. A closed pipe is no failure.
fn print(text: &str) {
    _ = io::stdout().write_all(text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}").as_bytes());
}

fn write_text(module: Module, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (module, _) = module.translate(&Options::new("3.8".parse()?))?;
    Ok(files::write(&files::beside(file, "bc", "ll"), |out| module.write_text(&file.to_string_lossy(), out))?)
}

fn run(arguments: Vec<OsString>) -> Result<(), Failure> {
    const NOT_TRANSLATED: &str = "failed to translate bitcode";
    const NO_METADATA: &str = "failed to get metadata";
    let arguments = parse_arguments(arguments)?;
    let bytes = files::read(&arguments.file).map_err(failure(TRANSLATING, "could not read the input file"))?;
    let wrapper = Wrapper::split(&bytes).map_err(failure(TRANSLATING, NOT_TRANSLATED))?.0;
    let api = wrapper.as_ref().and_then(Wrapper::target_api).or(arguments.translates.then_some(UNWRAPPED_API));
    if arguments.verbose {
        let (found, header) = wrapper.map_or(("", Wrapper::android(0)), |wrapper| ("Found bitcodeWrapper\n", wrapper));
        let (api, version, level) = (api.unwrap_or(0), header.compiler_version(), header.optimization_level());
        print(&format!("{found}targetAPI: {api}\ncompilerVersion: {version}\noptimizationLevel: {level}\n\n"));
    }

    // Bitcode that names no API level needs none here: its records tell its format.
    let translated =
        api.map(|api| android::translate(&bytes, api)).transpose().map_err(failure(TRANSLATING, NOT_TRANSLATED))?;
    let module = LazyModule::open(translated.as_ref().map_or(&bytes, |translation| &translation.bitcode));
    let module = module.and_then(LazyModule::finish).map_err(failure(EXTRACTING, NO_METADATA))?;
    let script = module.contents().render_script().map_err(failure(EXTRACTING, NO_METADATA))?;
    if arguments.verbose {
        print(&listing(&script));
        write_text(module, &arguments.file).map_err(failure(PRINTING, "error"))?;
    }
    if arguments.writes_info {
        files::write(&files::beside(&arguments.file, "bc", "bcinfo"), |out| {
            out.write_all(info_file(&script).as_bytes())
        })
        .map_err(failure(WRITING_INFO, "error dumping info file"))?;
    }
    Ok(())
}

/// Runs `bcinfo`, and gives its exit status. The first argument is the program's name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    match run(arguments) {
        Ok(()) => 0,
        Err((0, help)) => {
            print(&format!("{help}\n"));
            0
        }
        Err((status, message)) => {
            _ = writeln!(io::stderr(), "{message}");
            status
        }
    }
}
