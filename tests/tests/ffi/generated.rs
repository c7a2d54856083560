//! Seeded random signatures, held against the C compiler in calls and in callbacks.
//!
//! For each signature, C gets `callee_N`, which checks its arguments and returns a known result, and
//! `caller_N`, which passes those arguments to a callback and checks the result. The script does the converse.

use crate::Compiled;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::fmt::Write;
use std::rc::Rc;

const SIGNATURES: usize = 600;

/// The name in C, the name in ctypes, the bits, and whether it is a signed integer.
type Scalar = (&'static str, &'static str, u32, bool);

const INTEGERS: [Scalar; 8] = [
    ("int8_t", "c_int8", 8, true),
    ("uint8_t", "c_uint8", 8, false),
    ("int16_t", "c_int16", 16, true),
    ("uint16_t", "c_uint16", 16, false),
    ("int32_t", "c_int32", 32, true),
    ("uint32_t", "c_uint32", 32, false),
    ("int64_t", "c_int64", 64, true),
    ("uint64_t", "c_uint64", 64, false),
];

enum Type {
    Integer(Scalar),
    Real(&'static str, &'static str),
    Bool,
    Pointer,
    BitField(Scalar, u32),
    Array(Rc<Type>, usize),
    Record { name: String, union: bool, members: Vec<Rc<Type>> },
}

impl Type {
    /// The C declaration of `name`.
    fn declare(&self, name: &str) -> String {
        match self {
            Type::Integer((c, ..)) | Type::Real(c, _) => format!("{c} {name}"),
            Type::Bool => format!("_Bool {name}"),
            Type::Pointer => format!("char *{name}"),
            Type::BitField((c, ..), width) => format!("{c} {name} : {width}"),
            Type::Array(item, length) => item.declare(&format!("{name}[{length}]")),
            Type::Record { name: record, .. } => format!("{record} {name}"),
        }
    }

    fn in_ctypes(&self) -> String {
        match self {
            Type::Integer((_, name, ..)) | Type::Real(_, name) => name.to_string(),
            Type::Bool => "c_bool".into(),
            Type::Pointer => "c_void_p".into(),
            Type::BitField((_, name, ..), width) => format!("{name}, {width}"),
            Type::Array(item, length) => format!("{} * {length}", item.in_ctypes()),
            Type::Record { name, .. } => name.clone(),
        }
    }
}

/// A variable, and the value of each scalar in it.
struct Sample {
    name: String,
    of: Rc<Type>,
    /// A path, with its value in C and in Python.
    leaves: Vec<[String; 3]>,
}

impl Sample {
    fn make_in_c(&self) -> String {
        let stores = self.leaves.iter().map(|[path, c, _]| format!("{path} = {c}; "));
        format!("{}; {}", self.of.declare(&self.name), stores.collect::<String>())
    }

    fn make_in_python(&self) -> String {
        let stores: String =
            self.leaves.iter().map(|[path, _, value]| format!("{path} = {value}; ")).collect();
        match &*self.of {
            Type::Record { name, .. } => format!("{} = {name}(); {stores}", self.name),
            _ => stores,
        }
    }

    fn check_in_c(&self) -> String {
        self.leaves.iter().map(|[path, c, _]| format!("CHECK({path} == {c}); ")).collect()
    }

    fn check_in_python(&self) -> String {
        self.leaves.iter().map(|[path, _, value]| format!("assert {path} == {value}, '{path}'; ")).collect()
    }
}

struct Generator {
    random: TestRng,
    records: Vec<Rc<Type>>,
    c: String,
    python: String,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn scalar(&mut self) -> Type {
        match self.below(21) {
            index @ 0..8 => Type::Integer(INTEGERS[index]),
            8 => Type::Bool,
            9 => Type::Pointer,
            10 => Type::Real("long double", "c_longdouble"),
            11..17 => Type::Real("float", "c_float"),
            _ => Type::Real("double", "c_double"),
        }
    }

    fn member(&mut self, nested: &[Rc<Type>]) -> Rc<Type> {
        match self.below(10) {
            0 | 1 => {
                let integer = INTEGERS[self.below(8)];
                Rc::new(Type::BitField(integer, 1 + self.below(integer.2 as usize) as u32))
            }
            2 => Rc::new(Type::Array(Rc::new(self.scalar()), 1 + self.below(4))),
            3 | 4 if !nested.is_empty() => {
                let record = nested[self.below(nested.len())].clone();
                if self.below(3) == 0 { Rc::new(Type::Array(record, 1 + self.below(2))) } else { record }
            }
            _ => Rc::new(self.scalar()),
        }
    }

    fn define_record(&mut self, nested: &[Rc<Type>]) {
        let name = format!("R{}", self.records.len());
        let (union, count) = (self.below(4) == 0, [1, 1, 2, 2, 2, 3, 3, 4][self.below(8)]);
        let pack = [1, 2, 4, 0, 0, 0, 0, 0, 0, 0][self.below(10)];
        let align = if self.below(10) == 0 { [8, 16][self.below(2)] } else { 1 };
        let members: Vec<_> = (0..count).map(|_| self.member(nested)).collect();
        let (keyword, base) = if union { ("union", "Union") } else { ("struct", "Structure") };
        let (mut declarations, mut fields) = (String::new(), String::new());
        for (index, member) in members.iter().enumerate() {
            declarations += &(member.declare(&format!("m{index}")) + "; ");
            fields += &format!("('m{index}', {}), ", member.in_ctypes());
        }
        let pragma = if pack == 0 { String::new() } else { pack.to_string() };
        self.c += &format!(
            "#pragma pack({pragma})\ntypedef {keyword} {{ {declarations}}} __attribute__((aligned({align}))) {name};\n"
        );
        self.python +=
            &format!("class {name}({base}): _pack_ = {pack}; _align_ = {align}; _fields_ = [{fields}]\n");
        self.records.push(Rc::new(Type::Record { name, union, members }));
    }

    fn fill(&mut self, of: &Type, path: String, leaves: &mut Vec<[String; 3]>) {
        let bits = self.random.next_u64();
        let integer = |width: u32, signed| match (bits as i64 >> (64 - width), bits >> (64 - width)) {
            (value, _) if signed => (format!("{value}LL"), value.to_string()),
            (_, value) => (format!("{value}ULL"), value.to_string()),
        };
        let (c, python) = match *of {
            Type::Integer((.., width, signed)) | Type::BitField((.., signed), width) => {
                integer(width, signed)
            }
            Type::Bool => integer(1, false),
            Type::Pointer => (format!("(char *){}U", bits as u32 | 1), (bits as u32 | 1).to_string()),
            Type::Real(name, _) => {
                let value = f64::from(bits as i32) / 7.0;
                let text = format!("{:?}", if name == "float" { f64::from(value as f32) } else { value });
                (text.clone(), text)
            }
            Type::Array(ref item, length) => {
                return (0..length).for_each(|index| self.fill(item, format!("{path}[{index}]"), leaves));
            }
            Type::Record { union, ref members, .. } => {
                let chosen = self.below(members.len());
                let live = members.iter().enumerate().filter(|&(index, _)| !union || index == chosen);
                return live
                    .for_each(|(index, member)| self.fill(member, format!("{path}.m{index}"), leaves));
            }
        };
        leaves.push([path, c, python]);
    }

    fn sample(&mut self, name: String, records_in_ten: usize) -> Sample {
        let index = self.below(self.records.len());
        let of = if self.below(10) < records_in_ten {
            self.records[index].clone()
        } else {
            Rc::new(self.scalar())
        };
        let mut leaves = Vec::new();
        self.fill(&of, name.clone(), &mut leaves);
        Sample { name, of, leaves }
    }

    fn define_signature(&mut self, number: usize) -> std::fmt::Result {
        let records_in_ten = [0, 3, 7][self.below(3)];
        let arguments: Vec<_> =
            (0..number % 17).map(|index| self.sample(format!("a{index}"), records_in_ten)).collect();
        let result = self.sample("r".into(), 6);
        let each = |text: fn(&Sample) -> String, between| {
            arguments.iter().map(text).collect::<Vec<_>>().join(between)
        };
        let names = each(|argument| argument.name.clone(), ", ");
        let parameters = each(|argument| argument.of.declare(&argument.name), ", ");
        let parameters = if arguments.is_empty() { "void" } else { &parameters };

        let callee = result.of.declare(&format!("callee_{number}({parameters})"));
        writeln!(self.c, "{callee} {{ {}{}return r; }}", each(Sample::check_in_c, ""), result.make_in_c())?;
        let caller = format!("void caller_{number}({})", result.of.declare(&format!("(*f)({parameters})")));
        let call = format!("{} = f({names});", result.of.declare("r"));
        writeln!(self.c, "{caller} {{ {}{call} {}}}", each(Sample::make_in_c, ""), result.check_in_c())?;

        let types = each(|argument| argument.of.in_ctypes(), ", ");
        let (make, check) = (each(Sample::make_in_python, ""), each(Sample::check_in_python, ""));
        writeln!(self.python, "def caller(f): {make}r = f({names}); {}", result.check_in_python())?;
        writeln!(
            self.python,
            "def callee({names}): {check}{}ran.append(1); return r",
            result.make_in_python()
        )?;
        let leaves =
            result.leaves.len() + arguments.iter().map(|argument| argument.leaves.len()).sum::<usize>();
        writeln!(
            self.python,
            "check({number}, CFUNCTYPE({}, {types}), caller, callee, {leaves})",
            result.of.in_ctypes()
        )
    }
}

const C_PRELUDE: &str = "
#include <stdint.h>
const char *failure;
int passed;
#define CHECK(condition) if (condition) passed++; else failure = #condition
";

const PYTHON_PRELUDE: &str = "
failure, passed = c_char_p.in_dll(library, 'failure'), c_int.in_dll(library, 'passed')
ran, refused = [], []
def check(number, prototype, caller, callee, leaves):
    try:
        callback = prototype(callee)
    except TypeError as error:
        assert 'different C compilers' in str(error) or 'overlays a long double' in str(error), error
        return refused.append(number)
    passed.value = 0
    caller(prototype((f'callee_{number}', library)))
    library[f'caller_{number}'](callback)
    assert failure.value is None and passed.value == leaves, (number, failure.value)
";

/// Set `TINTYPE_SEED` for other signatures, and `CC` for another compiler.
#[test]
fn every_argument_and_result_arrives() {
    let seed: u8 = std::env::var("TINTYPE_SEED").map_or(5, |seed| seed.parse().unwrap());
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut generator =
        Generator { random, records: Vec::new(), c: C_PRELUDE.into(), python: PYTHON_PRELUDE.into() };
    for count in [150, 150, 50] {
        let nested = generator.records.clone();
        (0..count).for_each(|_| generator.define_record(&nested));
    }
    (0..SIGNATURES).try_for_each(|number| generator.define_signature(number)).unwrap();
    generator.python += "print(len(ran), len(refused))";

    let output = Compiled::new(&generator.c).run(&generator.python);
    let counts: Vec<usize> = output.split_whitespace().map(|count| count.parse().expect(&output)).collect();
    println!("{} signatures ran and {} were refused", counts[0], counts[1]);
    assert!(counts[0] >= 550 && counts[0] + counts[1] == SIGNATURES, "{output}");
}
