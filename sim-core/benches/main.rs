//! Times the files in `scenarios/`, from their text to finished runs. `cargo xtask bench` runs it,
//! and an argument picks the files whose names contain it.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

use cpu_time::ProcessTime;
use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;

const REPEATS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench` to the arguments.
    let wanted = env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or_default();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenarios");
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().replace(".toml", ""));
    }
    names.retain(|name| name.contains(&wanted));
    names.sort();
    if names.is_empty() {
        return Err(format!("no file in {folder} has `{wanted}` in its name").into());
    }

    println!("{:<44} {:>10} {:>10}", format!("median of {REPEATS}"), "CPU", "wall");
    for name in names {
        let text = fs::read_to_string(format!("{folder}/{name}.toml"))?;
        // A comparison is waited for as a whole, and other variants are separate questions.
        if name == "comparison" {
            report("comparison: 5 modes, 4 seeds", || {
                (1..=4).for_each(|seed| play(&text, seed, None))
            });
            continue;
        }
        for variant in scenario::read(&text)?.variants {
            report(&format!("{name}: {}", variant.name), || play(&text, 1, Some(&variant.name)));
        }
    }
    Ok(())
}

fn play(text: &str, seed: u64, only: Option<&str>) {
    let file = scenario::read_with(text, &[("seed", &seed.to_string())]).expect("a valid scenario");
    for variant in file.variants.iter().filter(|each| only.is_none_or(|name| name == each.name)) {
        let run = Run::new(variant.scenario.clone(), Options::default()).expect("a run that ends");
        assert_eq!(variant.expect.check(&black_box(run).summary.tree()), [], "{}", variant.name);
    }
}

fn report(label: &str, job: impl Fn()) {
    let (mut cpu, mut wall) = (Vec::new(), Vec::new());
    for _ in 0..REPEATS {
        let began = (ProcessTime::now(), Instant::now());
        job();
        cpu.push(began.0.elapsed());
        wall.push(began.1.elapsed());
    }
    println!("{label:<44} {:>7} ms {:>7} ms", median_millis(cpu), median_millis(wall));
}

fn median_millis(mut times: Vec<Duration>) -> u128 {
    times.sort();
    times[times.len() / 2].as_millis()
}
