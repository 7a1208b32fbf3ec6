//! The time of one call of `convert` within a process: `cargo bench --bench one_call -- FILE...`

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use llconv::Options;

const TARGETS: [&str; 3] = ["23", "14", "7"];
const CALLS: usize = 1001;

fn microseconds(bytes: &[u8], options: &Options) -> Result<f64, llconv::Error> {
    let start = Instant::now();
    llconv::convert(bytes, options)?;
    Ok(start.elapsed().as_secs_f64() * 1e6)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Module | Bytes | Target | First call, µs | Median, µs |\n| --- | ---: | --- | ---: | ---: |");
    for path in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let (bytes, name) = (std::fs::read(&path)?, Path::new(&path).file_stem().unwrap_or_default().display());
        for target in TARGETS {
            let options = Options::new(target.parse()?);
            let mut times = (0..CALLS).map(|_| microseconds(&bytes, &options)).collect::<Result<Vec<f64>, _>>()?;
            let first = times[0];
            times.sort_by(f64::total_cmp);
            println!("| {name} | {} | {target} | {first:.0} | {:.0} |", bytes.len(), times[CALLS / 2]);
        }
    }
    Ok(())
}
