//! All that is known about a function before its arguments are: prepared once, used by every call.

use super::argument::Parameter;
use super::form::{Form, Reading, refuse};
use super::raw::{CType, Gate, Interface, Registers};
use super::state::{State, require_permission};
use std::cell::RefCell;
use std::sync::Arc;
use tintype_core::ctypes::{Scalar, StgInfo};
use tintype_core::{Native, Obj, Result, Rt, Type, Value, Vec, name};

/// The bits of `_flags_`.
pub const CDECL: usize = 1;
pub const USE_ERRNO: usize = 8;

/// What a prototype says, or a function with attributes of its own.
pub struct Declaration<'r> {
    pub result: Value<'r>,
    /// A sequence, or `None`.
    pub arguments: Value<'r>,
    pub flags: usize,
    pub errcheck: Option<Value<'r>>,
    pub paramflags: Option<Value<'r>>,
    /// Whether the function is known to end in `...` although it has no argument types.
    pub is_variadic: bool,
}

impl<'r> Declaration<'r> {
    pub fn of_prototype(rt: Rt<'r>, class: &Type<'r>) -> Result<Self> {
        Ok(Declaration {
            result: class
                .lookup(rt, name!("_restype_"))
                .unwrap_or_else(|| Scalar::Int.class(rt).to_value(rt)),
            arguments: class.lookup(rt, name!("_argtypes_")).unwrap_or_default(),
            flags: class.lookup(rt, name!("_flags_")).map_or(Ok(CDECL), |flags| flags.extract(rt))?,
            errcheck: None,
            paramflags: None,
            is_variadic: false,
        })
    }
}

/// A prepared [`Declaration`]. That one exists proves that the runtime may run foreign code.
#[derive(Native)]
pub struct Signature<'r> {
    pub parameters: Vec<'r, Parameter<'r>>,
    /// `None` for `void`.
    pub result: Option<Form<'r>>,
    /// A `restype` that is a mere callable, or a type's `_check_retval_`.
    pub after: Option<Value<'r>>,
    pub errcheck: Option<Value<'r>>,
    pub paramflags: Option<Value<'r>>,
    pub uses_errno: bool,
    pub is_variadic: bool,
    /// The interface for exactly the declared types, if all of them are C types.
    pub declared: Option<Arc<Interface>>,
    /// Present if each parameter has a shortcut and a register, and the result needs only reading.
    pub simple: Option<Registers>,
    /// The interface of the latest call whose arguments had other types.
    recent: RefCell<Option<Arc<Interface>>>,
    pub gate: Arc<Gate>,
}

impl<'r> Signature<'r> {
    /// The signature of a prototype, which its [`StgInfo`] keeps.
    pub fn of_prototype(rt: Rt<'r>, class: &Type<'r>) -> Result<Obj<'r, Self>> {
        let field = StgInfo::require(rt, class)?.call_interface();
        if let Some(signature) = field.and_then(|field| field.get()?.into_obj().ok()) {
            return Ok(signature);
        }
        let signature = Self::new(rt, Declaration::of_prototype(rt, class)?)?;
        field.inspect(|field| field.set(signature.clone().into()));
        Ok(signature)
    }

    pub fn new(rt: Rt<'r>, declaration: Declaration<'r>) -> Result<Obj<'r, Self>> {
        require_permission(rt)?;
        let Declaration { result, arguments, flags, errcheck, paramflags, is_variadic } = declaration;
        let (result, after) = match result.as_type().and_then(|class| StgInfo::of(rt, class)) {
            Some(info) => (Some(Form::new(rt, &info)?), rt.getattr_if_any(&result, name!("_check_retval_"))?),
            None if result.is_none() => (None, None),
            None => (Some(Form::new(rt, &StgInfo::require(rt, Scalar::Int.class(rt))?)?), Some(result)),
        };
        if let Some(array) = result.as_ref().filter(|form| form.reading == Reading::View) {
            return Err(refuse(rt, &array.class, "is an array, which no C function returns"));
        }
        let mut parameters = Vec::new();
        if !arguments.is_none() {
            for item in rt.collect_items(&arguments)?.iter() {
                parameters.push(rt, Parameter::new(rt, item)?)?;
            }
        }

        let result_type = result.as_ref().map_or(CType::Void, |form| form.ctype);
        let types = parameters.iter().map(|parameter| Some(parameter.form.as_ref()?.ctype));
        let types = types.collect::<Option<std::vec::Vec<_>>>();
        let declared = types.map(|types| State::interface(rt, result_type, &types, None)).transpose()?;
        let is_plain = after.is_none() && errcheck.is_none() && paramflags.is_none();
        let simple = declared.as_ref().and_then(|declared| declared.registers());
        let simple = simple.filter(|_| is_plain && parameters.iter().all(Parameter::has_shortcut)).map(
            |(registers, places)| {
                parameters.iter_mut().zip(places).for_each(|(parameter, &place)| parameter.register = place);
                registers
            },
        );
        rt.new_opaque(Signature {
            declared,
            recent: RefCell::default(),
            gate: rt.state::<State>()?.gate.clone(),
            uses_errno: flags & USE_ERRNO != 0,
            parameters,
            result,
            after,
            errcheck,
            paramflags,
            is_variadic,
            simple,
        })
    }

    /// The forms of the parameters. A callback's signature has all of them.
    #[inline(always)]
    pub fn forms(&self) -> impl Iterator<Item = &Form<'r>> {
        self.parameters.iter().map_while(|parameter| parameter.form.as_ref())
    }

    pub fn result_type(&self) -> CType {
        self.result.as_ref().map_or(CType::Void, |form| form.ctype)
    }

    /// The interface for arguments of these types.
    pub fn interface(&self, rt: Rt<'r>, arguments: &[CType], fixed: Option<usize>) -> Result<Arc<Interface>> {
        let suits =
            |interface: &&Arc<Interface>| interface.arguments == arguments && interface.fixed == fixed;
        if let Some(interface) = self.declared.iter().chain(&*self.recent.borrow()).find(suits) {
            return Ok(interface.clone());
        }
        let interface = State::interface(rt, self.result_type(), arguments, fixed)?;
        self.recent.replace(Some(interface.clone()));
        Ok(interface)
    }
}
