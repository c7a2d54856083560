//! The `tintype svd` commands.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

const CHIP: &str = "<device><name>T</name><peripherals><peripheral><name>UART</name><baseAddress>0x1000</baseAddress>
<registers><register><name>CTRL</name><description>Settings</description><addressOffset>2</addressOffset>
  <size>16</size><resetValue>0x300</resetValue><fields>
  <field><name>PARITY</name><bitRange>[2:1]</bitRange><enumeratedValues>
    <enumeratedValue><name>Odd</name><value>3</value></enumeratedValue></enumeratedValues></field>
  <field><name>DONE</name><description>Write 1 to clear</description><bitRange>[4:4]</bitRange></field>
  <field><name>DIV</name><bitRange>[15:8]</bitRange><access>read</access></field>
</fields></register>
<register><dim>2</dim><dimIncrement>4</dimIncrement><name>FIFO[%s]</name><addressOffset>4</addressOffset></register>
</registers></peripheral></peripherals></device>";

fn save(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn command(verb: &str, file: &NamedTempFile) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tintype"));
    command.args(["svd", verb]).arg(file.path());
    command
}

/// The exit status, stdout and stderr, with `FILE` for the file's name.
fn run(verb: &str, text: &str, arguments: &[&str]) -> (i32, String, String) {
    let file = save(text);
    let output = command(verb, &file).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().replace(file.path().to_str().unwrap(), "FILE");
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn list() {
    let expected = "path address bits lsb width access reset
UART.CTRL 0x00001002 16   read-write 0x0300
UART.CTRL.PARITY 0x00001002 16 1 2 read-write 0x0
UART.CTRL.DONE 0x00001002 16 4 1 read-write 0x0
UART.CTRL.DIV 0x00001002 16 8 8 read-only 0x3
UART.FIFO[0] 0x00001004 32   read-write 0x00000000
UART.FIFO[1] 0x00001008 32   read-write 0x00000000
";
    assert_eq!(run("list", CHIP, &[]), (0, expected.replace(' ', "\t"), String::new()));
}

#[test]
fn list_warns_of_what_is_left_out() {
    let (status, _, warning) = run("list", &CHIP.replace("[15:8]", "[16:8]"), &[]);
    let expected = "warning: FILE:7: UART.CTRL.DIV: bits 16:8 overflow the 16-bit register; left out\n";
    assert_eq!((status, &*warning), (0, expected));
}

#[test]
fn list_is_quiet_on_a_closed_pipe() {
    let file = save(&CHIP.replace("<dim>2<", "<dim>100000<"));
    let mut child = command("list", &file).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn a_malformed_file_gives_one_message() {
    let message = "error: FILE:8: malformed XML: expected 'fields' tag, not 'register'\n";
    assert_eq!(run("list", &CHIP.replace("</fields>", ""), &[]), (1, String::new(), message.into()));
}

#[test]
fn check() {
    let expected = "FILE:7: UART.CTRL.DIV: <access> `read` is read as `read-only`
FILE: UART.CTRL.DONE: described as write-1-to-clear, but not marked oneToClear
flaws: 1, unmarked flags: 1
";
    assert_eq!(run("check", CHIP, &[]), (0, expected.into(), String::new()));
}

#[test]
fn show_decodes_a_value() {
    let expected = "UART.CTRL at 0x00001002: 16 bits, read-write, reset 0x0300
Settings

15     8 7      0
AAAAAAAA ...B.CC.
00010000 10000110 = 0x1086

A  15:8  DIV = 16 = 0x10   read-only
B  4     DONE = 0          read-write  Write 1 to clear
C  2:1   PARITY = 3 (Odd)  read-write
           3: Odd

Set outside any field: 0x0080
";
    assert_eq!(run("show", CHIP, &["UART.CTRL", "0x1086"]), (0, expected.into(), String::new()));
}

#[test]
fn mistakes_are_explained() {
    for (verb, arguments, message) in [
        ("show", &["uart.CTRL"][..], "the chip has no peripheral `uart`; did you mean `UART`?"),
        ("show", &["UART.CTLR.DIV"], "UART has no `CTLR`; did you mean `CTRL`?"),
        ("show", &["UART.CTRL.PARTY"], "UART.CTRL has no `PARTY`; did you mean `PARITY`?"),
        ("show", &["UART.ELSEWHERE"], "UART has no `ELSEWHERE`"),
        ("show", &["UART.FIFO[2]"], "UART.FIFO[2] is no element: the indexes are 0 to 1"),
        ("show", &["UART.CTRL[0]"], "UART.CTRL is not an array"),
        ("show", &["UART.CTRL", "65536"], "0x10000 does not fit the 16 bits of CTRL"),
        ("show", &["UART", "1"], "UART is not a register, so it has no value to decode"),
        ("rust", &["USART"], "the chip has no peripheral `USART`; did you mean `UART`?"),
    ] {
        assert_eq!(run(verb, CHIP, arguments), (1, String::new(), format!("error: {message}\n")));
    }
}
