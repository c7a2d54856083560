//! The `registers!` declaration: parsed into blocks, checked as a whole, and turned into typed accessors.

mod check;
mod emit;
mod enums;
mod model;
mod names;
mod parse;

use proc_macro2::TokenStream;

/// Expands `CRATE_PATH; declarations`.
pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let mut declarations: model::Declarations = syn::parse2(input)?;
    check::lay_out(&mut declarations.blocks)?;
    Ok(emit::declarations(&declarations))
}

#[cfg(test)]
mod tests {
    /// The compile errors of a block with these members.
    fn errors(members: &str) -> String {
        let source = format!("krate; block Inner {{ 0 => A: u32, 4 => B: u16 }} block Outer {members}");
        let flaws = super::expand(source.parse().unwrap()).err().into_iter().flatten();
        flaws.map(|flaw| flaw.to_string()).collect()
    }

    #[test]
    fn each_flaw_is_named() {
        for (members, message) in [
            ("{ 0 => R: u32 { 0..=3 => A, 3 => B } }", "field `R.B` overlaps `R.A`"),
            ("{ 0 => R: u8 { 4..=8 => A } }", "field `R.A` does not fit its 8-bit register"),
            ("{ 0 => R: u8 { 4..=2 => A } }", "lowest bit first"),
            ("{ 0 => R: u8 { 0 => A { On = 2 } } }", "`On` does not fit the 1-bit field `R.A`"),
            ("{ 0 => R: u8 reset 256 }", "reset value of `R` does not fit"),
            ("{ 0 => R: u32, 2 => S: u16 }", "`Outer.S` overlaps `Outer.R`"),
            ("{ 0 => R: [u32; 3], 8 => S: u8 }", "`Outer.S` overlaps `Outer.R`"),
            ("{ 0 => R: Inner, 4 => S: u8 }", "`Outer.S` overlaps `Outer.R`"),
            ("{ 0 => R: [Inner; 2] stride 4 }", "elements of `Outer.R` overlap"),
            ("{ 2 => R: u32 }", "`Outer.R` is not aligned to 4 bytes"),
            ("{ 0 => R: [u32; 2] stride 6 }", "`Outer.R` is not aligned to 4 bytes"),
            ("size 4 { 4 => R: u8 }", "`Outer.R` ends past the 0x4 bytes"),
            ("{ 0 => R: u8, 1 => R: u8 }", "`R` is declared twice"),
            ("{ 0 => R: Outer }", "`Outer` contains itself"),
            ("{ 0 => R: Missing }", "neither u8, u16, u32, u64 nor a block"),
            ("{ 0 => R: u8 readonly }", "expected one of: read_write"),
            ("{ 0 => R: u8 read_only write_only }", "contradicts"),
            ("{ 0 => R: Inner read_only }", "does not apply"),
            ("{ 0 => R: [u8; 0] }", "1 to 65536 elements"),
        ] {
            assert!(errors(members).contains(message), "{members}: {}", errors(members));
        }
    }

    #[test]
    fn alternates_and_interleaved_arrays_are_accepted() {
        assert_eq!(errors("{ 0 => R: u32 { 0..=3 => A, 3 => B: alternate }, 0 => S: u8 alternate }"), "");
        assert_eq!(errors("{ 0 => R: [u32; 4] stride 8, 4 => S: [u32; 4] stride 8 }"), "");
    }
}
