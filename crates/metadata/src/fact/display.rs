//! Facts in words.

use std::fmt::{Display, Formatter, Result};

use super::{
    Bundle, BundlePart, Condition, Fact, ForeignCall, ForeignTarget, Kind, Method, Part, TypeRef,
};

impl Display for Fact {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Fact::Reflection(subject, part) => write_part(f, subject, part),
            Fact::Jni(subject, part) => {
                f.write_str("JNI ")?;
                write_part(f, subject, part)
            }
            Fact::Serializable(subject) => write!(f, "serializable {subject}"),
            Fact::LambdaCapturing(class) => write!(f, "serializable lambdas of {class}"),
            Fact::CustomConstructor {
                class,
                constructor_class,
            } => write!(
                f,
                "serializable {class} with the constructor of {constructor_class}"
            ),
            Fact::Resource { module, glob } => {
                write!(f, "resource {glob}")?;
                write_module(f, module.as_deref())
            }
            Fact::ResourceRegex(regex) => write!(f, "resources matching {regex}"),
            Fact::ExcludedResources(regex) => write!(f, "no resources matching {regex}"),
            Fact::Bundle(bundle) => bundle.fmt(f),
            Fact::Foreign(call) => call.fmt(f),
            Fact::PredefinedClass { hash, name: None } => write!(f, "predefined class {hash}"),
            Fact::PredefinedClass {
                hash,
                name: Some(name),
            } => write!(f, "predefined class {name} ({hash})"),
        }
    }
}

fn write_part(f: &mut Formatter, subject: &TypeRef, part: &Part) -> Result {
    match part {
        Part::Type | Part::Name if subject.name().is_none() => subject.fmt(f),
        Part::Type => write!(f, "type {subject}"),
        Part::Name => write!(f, "class {subject}"),
        Part::Flag(flag) => write!(f, "{} of {subject}", flag.key()),
        Part::Field(name) => write!(f, "field {subject}.{name}"),
        Part::WritableField(name) => write!(f, "writable field {subject}.{name}"),
        Part::Method(method) => write!(f, "method {subject}.{method}"),
        Part::QueriedMethod(method) => write!(f, "queried method {subject}.{method}"),
    }
}

fn write_module(f: &mut Formatter, module: Option<&str>) -> Result {
    module.map_or(Ok(()), |module| write!(f, " in module {module}"))
}

impl Display for TypeRef {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            TypeRef::Named(name) => f.write_str(name),
            TypeRef::Proxy(interfaces) => write!(f, "proxy({})", interfaces.join(", ")),
            TypeRef::Lambda(lambda) => {
                let interfaces = lambda.interfaces.join(", ");
                write!(f, "lambda({interfaces} in {}", lambda.declaring_class)?;
                if let Some(method) = &lambda.declaring_method {
                    write!(f, ".{method}")?;
                }
                f.write_str(")")
            }
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.parameters {
            Some(parameters) => write!(f, "{}({})", self.name, parameters.join(", ")),
            None => write!(f, "{}(*)", self.name),
        }
    }
}

impl Display for Bundle {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "bundle {}", self.name)?;
        write_module(f, self.module.as_deref())?;
        match &self.part {
            BundlePart::Whole => Ok(()),
            BundlePart::Locale(tag) if tag.is_empty() => f.write_str(" for the root locale"),
            BundlePart::Locale(tag) => write!(f, " for locale {tag}"),
            BundlePart::Class(class) => write!(f, " as class {class}"),
        }
    }
}

impl Display for ForeignCall {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.target {
            ForeignTarget::Downcall => f.write_str("downcall ")?,
            ForeignTarget::Upcall => f.write_str("upcall ")?,
            ForeignTarget::DirectUpcall { class, method } => write!(f, "upcall {class}.{method}")?,
        }
        if let Some(descriptor) = &self.descriptor {
            let parameters = descriptor.parameter_types.join(", ");
            write!(f, "({parameters}) -> {}", descriptor.return_type)?;
        }
        if let Some(index) = self.options.first_variadic_arg {
            write!(f, ", variadic from {index}")?;
        }
        if self.options.capture_call_state {
            f.write_str(", capturing call state")?;
        }
        f.write_str(match self.options.critical {
            Some(true) => ", critical with heap access",
            Some(false) => ", critical",
            None => "",
        })
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.type_name() {
            Some(name) => write!(f, "if {name} is reached"),
            None => f.write_str("always"),
        }
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(self.name())
    }
}
