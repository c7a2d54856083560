//! Imports an SVD file and converts it to a map and to Rust. The map must agree with the device.
#![no_main]

use tintype_fuzz::mutate;
use tintype_std::svd::Device;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(data, size, max, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(device) = Device::parse(&String::from_utf8_lossy(data)) else { return };
    let table = device.table();
    let mut checks = 0..200;
    let _ = device.try_for_each_register(|path, address, _| {
        assert_eq!(table.map().locate(path).map(|place| place.address), Some(address), "{path}");
        checks.next().map(drop).ok_or(())
    });
    let _ = (device.rust(&[]), device.unmarked_flags(), device.loss_warning());
});
