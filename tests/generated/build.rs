//! Generates both forms of one chip.

fn main() {
    tintype_std::svd::build::map("chip.svd");
    tintype_std::svd::build::rust("chip.svd", &[]);
}
