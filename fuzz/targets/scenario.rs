#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use partiscope_fuzz::extremes;

fuzz_target!(|bytes: &[u8]| partiscope_fuzz::scenario(&String::from_utf8_lossy(bytes)));

// Half of the changes are libFuzzer's own.
fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| seed.is_multiple_of(2));
    match text.and_then(|text| extremes::change(text, seed)).filter(|new| new.len() <= room) {
        Some(new) => {
            bytes[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => fuzzer_mutate(bytes, size, room),
    }
});
