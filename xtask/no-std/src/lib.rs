//! A program has one panic handler, and `std` brings its own. So if the simulator or anything
//! beneath it links `std`, this crate fails with "found duplicate lang item `panic_impl`".

#![no_std]

use partiscope_sim as _;

#[cfg(feature = "panic-handler")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
