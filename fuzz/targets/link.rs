#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| partiscope_fuzz::link(&String::from_utf8_lossy(bytes)));
