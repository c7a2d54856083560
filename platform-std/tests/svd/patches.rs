//! `svdtools` patches.

use tintype_core::registers::{Access, ReadAction, WriteEffect};

use crate::*;

const MARK: &str = "P:\n  SR:\n    _modify:\n      DONE:\n        modifiedWriteValues: oneToClear\n";

/// A file that `svd-parser` refuses as it stands.
fn vendor_file() -> String {
    let done = field("DONE", "[4:4]", "<description>Write 1 to clear</description>");
    let go = field("GO", "[0:0]", "<access>write</access>");
    let moved = "<field derivedFrom='GO'><name>MOVED</name><bitOffset>1</bitOffset></field>".into();
    file(&register("SR", 0, &fields(&[done, go, moved])))
}

fn patched(patch: &[u8]) -> Result<Device, Error> {
    open(&[("fix.yaml", patch), ("chip.svd", vendor_file().as_bytes())])
}

#[test]
fn a_patch_marks_a_flag_in_a_vendor_spelt_file() {
    assert_eq!(Device::parse(&vendor_file()).unwrap().unmarked_flags(), ["P.SR.DONE"]);
    let patch = format!("_svd: chip.svd\n{MARK}");
    for patch in [
        patch.clone(),
        format!("\u{feff}{}", patch.replace('\n', "\r\n")),
        format!("# é\n{}", patch.trim_end()),
    ] {
        let device = patched(patch.as_bytes()).unwrap();
        assert_eq!(outline(&device), "P.SR@1000/32 DONE:4+1 GO:0+1 MOVED:1+1");
        let found = find(&device, "P.SR");
        assert_eq!(found.fields[0].behavior.write, WriteEffect::OneToClear);
        assert_eq!(found.fields[2].behavior.access, Access::WriteOnly);
        assert_eq!(device.unmarked_flags(), [""; 0]);
    }
}

#[test]
fn no_mark_is_lost() {
    let rules = "P:\n  _modify:\n    SR: {modifiedWriteValues: zerotoclear, readAction: clear}\n  SR:\n    DONE: {_W1C: {}}";
    let found = find(&patched(format!("_svd: chip.svd\n{rules}").as_bytes()).unwrap(), "P.SR");
    assert_eq!((found.behavior.write, found.behavior.read), (WriteEffect::ZeroToClear, ReadAction::Clear));
    assert_eq!(found.fields[0].behavior.write, WriteEffect::OneToClear);

    let unknown = format!("_svd: chip.svd\n{}", MARK.replace("oneToClear", "sticky"));
    assert_eq!(patched(unknown.as_bytes()).unwrap_err().cause, "modifiedWriteValues `sticky` is unknown");

    let svd = vendor_file()
        .replace("</peripherals>", "<peripheral derivedFrom='P'><name>Q</name></peripheral></peripherals>");
    let patch = format!("_svd: chip.svd\n{}", MARK.replace("P:", "Q:"));
    let error = open(&[("fix.yaml", patch.as_bytes()), ("chip.svd", svd.as_bytes())]).unwrap_err();
    assert_eq!(error.cause, "Q is derived from P: put its marks on P");
}

#[test]
fn a_mark_on_a_misspelt_name_is_refused() {
    let short = |name: &str| format!("P:\n  SR:\n    {name}: {{_W1C: {{}}}}");
    for (rules, missing) in [
        (short("DOEN"), "DOEN"),
        (short("'DONE,ERR*'"), "ERR*"),
        (short("done"), "done"),
        (MARK.replace("DONE", "DONE,BUZY"), "BUZY"),
    ] {
        let patch = format!("_svd: chip.svd\n{rules}");
        let cause = patched(patch.as_bytes()).unwrap_err().cause;
        assert_eq!(cause, format!("`{missing}` is marked, but nothing has that name"));
    }
}

#[test]
fn a_pattern_may_match_nothing_if_it_says_so() {
    let patch = "_svd: chip.svd\nP:\n  SR:\n    'D?N*': {_W1C: {}}\n    '?~ERR*': {_W1C: {}}";
    assert_eq!(patched(patch.as_bytes()).map(drop).map_err(|error| error.cause), Ok(()));
}

#[test]
fn a_misspelt_property_is_refused() {
    for name in ["modifiedWriteValue", "ModifiedWriteValues", "modified_write_values"] {
        let patch = format!("_svd: chip.svd\n{}", MARK.replace("modifiedWriteValues", name));
        let cause = patched(patch.as_bytes()).unwrap_err().cause;
        assert_eq!(cause, format!("`{name}` is not a property: write `modifiedWriteValues`"));
    }
}

#[test]
fn included_patches_merge_and_the_including_one_wins() {
    let top = "_svd: chip.svd\n_include: [parts/a.yaml]\nP:\n  _modify:\n    SR: {resetValue: 1}\n";
    let a = "_include: b.yaml\nP:\n  _modify:\n    SR: {resetValue: 2, size: 16}\n";
    let files = [("fix.YML", top), ("parts/a.yaml", a), ("parts/b.yaml", MARK), ("chip.svd", &vendor_file())];
    let device = open(&files.map(|(name, text)| (name, text.as_bytes()))).unwrap();
    let found = find(&device, "P.SR");
    assert_eq!((found.reset, found.bits, found.fields[0].behavior.write), (1, 16, WriteEffect::OneToClear));
    assert_eq!(device.files.len(), 4);
}

#[test]
fn a_bad_patch_gives_its_name_and_cause() {
    for (patch, expected) in [
        (&b"P: {}"[..], "fix.yaml: a patch needs an `_svd:` line"),
        (b"", "fix.yaml: a patch needs an `_svd:` line"),
        (b"_svd: gone.svd", "gone.svd: "),
        (b"_svd: chip.svd\nP: [\n  a: b: c", "fix.yaml:3: malformed YAML"),
        (b"_svd: chip.svd\n# \xe9", "fix.yaml:2: a patch's encoding must be UTF-8"),
        (b"_svd: chip.svd\nNOPE:\n  _delete: [SR]", "NOPE"),
        (b"_svd: chip.svd\n_include: [fix.yaml]", "fix.yaml: `_include` goes in a loop"),
        (b"_svd: chip.svd\n'P[':\n  _delete: [SR]", "fix.yaml: pattern `P[`: unclosed character class"),
    ] {
        let message = patched(patch).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
