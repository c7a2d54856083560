//! Runs the Python in the manual's pages on registers, against the built-in chip.

use tintype_core::registers;
use tintype_script::Interpreter;
use tintype_std::sim::{SIM, Simulator};
use tintype_std::svd::Device;
use tintype_test_support::check;

#[test]
fn the_examples_run() {
    for page in [include_str!("../../../docs/registers.md"), include_str!("../../../docs/host-tests.md")] {
        let blocks =
            Vec::from_iter(page.split("```python\n").skip(1).filter_map(|rest| rest.split("```").next()));
        assert!(!blocks.is_empty());
        for block in blocks {
            check(|rt| {
                Simulator::new(Device::builtin().table().leak()).attach(rt)?;
                let interpreter = Interpreter::new(rt)?;
                interpreter.add_module("chip", registers::chip())?;
                interpreter.add_module("mmio", registers::MMIO.instantiate(rt)?)?;
                interpreter.add_module("sim", SIM.instantiate(rt)?)?;
                interpreter.run(block, "page.py")
            });
        }
    }
}
