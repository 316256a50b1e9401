//! From a record to its access. Reads our records and those of GraalVM for JDK 17 to 25.

use base64::prelude::{BASE64_STANDARD, Engine};
use metadata::json::Value;
use metadata::{LinkerOptions, Method, TypeRef};

use super::{ARRAY_CLASS, PROXY_SERIALIZATION, UNKNOWN};
use crate::foreign::split_list;
use crate::{
    Call, Class, ClassApi, DescriptorApi, FieldApi, ForeignSignature, FoundBundle, Layout,
    MethodApi, NameApi, ProxyApi, ResourceApi, UpcallTarget, names,
};

/// A record, with the keys that all accesses have.
pub(super) struct Record<'a> {
    pub tracer: &'a str,
    pub function: &'a str,
    args: &'a [Value<'a>],
    whole: &'a Value<'a>,
}

impl<'a> Record<'a> {
    pub fn new(whole: &'a Value<'a>) -> Option<Self> {
        Some(Self {
            tracer: whole.get("tracer")?.as_str()?,
            function: whole.get("function")?.as_str()?,
            args: whole.get("args").map_or(Some(&[][..]), Value::as_array)?,
            whole,
        })
    }

    pub fn caller(&self) -> Option<&'a str> {
        self.whole.get("caller_class").and_then(known)
    }

    /// `None` if the function is unknown, or its arguments do not suit it.
    pub fn call(&self) -> Option<Call> {
        let (tracer, function) = (self.tracer, self.function);
        if let Some(api) = NameApi::from_trace(tracer, function) {
            // JNI may define a class without naming it.
            let unnamed = (api == NameApi::JniDefineClass).then(String::new);
            let name = self.text(0).or(unnamed)?;
            Some(Call::Name { api, name })
        } else if let Some(api) = ClassApi::from_trace(tracer, function) {
            self.whole_class(api)
        } else if let Some(api) = FieldApi::from_trace(tracer, function) {
            self.field(api)
        } else if let Some(api) = MethodApi::from_trace(tracer, function) {
            self.method(api)
        } else if let Some(api) = DescriptorApi::from_trace(tracer, function) {
            self.member(api)
        } else if let Some(api) = ProxyApi::from_trace(tracer, function) {
            let index = usize::from(api != ProxyApi::MethodHandleProxy);
            let interfaces = texts(self.args.get(index)?)?;
            Some(Call::Proxy { api, interfaces })
        } else if let Some(api) = ResourceApi::from_trace(tracer, function) {
            let (name, module) = self.args.split_last()?;
            Some(Call::Resource {
                api,
                module: module.first().and_then(known).map(String::from),
                name: name.as_str()?.into(),
            })
        } else {
            self.other()
        }
    }

    fn other(&self) -> Option<Call> {
        Some(match (self.tracer, self.function) {
            ("reflect", "methodTypeDescriptor") => Call::MethodType {
                types: texts(self.args.first()?)?,
            },
            ("reflect", "getBundleImpl" | "getBundleImplJDK11OrLater") => self.bundle()?,
            ("serialization", PROXY_SERIALIZATION) => Call::Class {
                api: ClassApi::Serialize,
                class: TypeRef::proxy(texts(self.args.first()?)?).into(),
            },
            ("classloading", "onClassFileLoadHook" | "onMethodHandleClassFileInit") => {
                Call::DefineClass {
                    name: self.text(0),
                    bytes: BASE64_STANDARD.decode(self.args.get(1)?.as_str()?).ok()?,
                }
            }
            ("foreign", "downcallHandle0") => Call::Downcall {
                signature: self.signature()?,
                options: options(&layouts_or_options(self.args.get(2)?)?)?,
            },
            ("foreign", "upcallStub") => Call::Upcall {
                signature: self.signature()?,
                target: self.args.get(3).and_then(known).and_then(upcall_target),
            },
            _ => return None,
        })
    }

    fn text(&self, index: usize) -> Option<String> {
        self.args.get(index).and_then(known).map(String::from)
    }

    fn class(&self, key: &str) -> Option<Class> {
        self.whole.get(key).and_then(class)
    }

    fn whole_class(&self, api: ClassApi) -> Option<Call> {
        let first = self.args.first();
        let makes_array = self.whole.get("class").and_then(known) == Some(ARRAY_CLASS);
        let (api, class) = match (api, first) {
            (ClassApi::Serialize, _) => return self.serialization(),
            (ClassApi::ReadLambda, _) => (api, class(first?)?),
            (ClassApi::NewInstance, Some(array)) if makes_array => {
                (ClassApi::NewArray, class(array)?)
            }
            _ => (api, self.class("class")?),
        };
        Some(Call::Class { api, class })
    }

    fn serialization(&self) -> Option<Call> {
        let name = self.args.first()?;
        if let Some(host) = known(name).and_then(names::lambda_host) {
            return Some(Call::Class {
                api: ClassApi::ReadLambda,
                class: class(&host.into())?,
            });
        }
        let constructor_class = self.args.get(1).or(self.whole.get("constructor_class"));
        Some(match constructor_class.and_then(known) {
            Some(constructor_class) => Call::SerializationConstructor {
                class: class(name)?,
                constructor_class: Some(constructor_class.into()),
            },
            None => Call::Class {
                api: ClassApi::Serialize,
                class: class(name)?,
            },
        })
    }

    fn field(&self, api: FieldApi) -> Option<Call> {
        let declaring = self.class("declaring_class");
        let class = match api {
            FieldApi::ObjectFieldOffsetByName => declaring.clone()?,
            _ => self.class("class")?,
        };
        Some(Call::Field {
            api,
            class,
            declaring,
            name: self.args.first()?.as_str()?.into(),
        })
    }

    fn method(&self, api: MethodApi) -> Option<Call> {
        let (name, parameters) = match self.args {
            [parameters] if self.function.contains("Constructor") => {
                (Method::CONSTRUCTOR, parameters)
            }
            [name, parameters] => (name.as_str()?, parameters),
            _ => return None,
        };
        Some(Call::Method {
            api,
            class: self.class("class")?,
            declaring: self.class("declaring_class"),
            name: name.into(),
            parameters: texts(parameters)?,
        })
    }

    fn member(&self, api: DescriptorApi) -> Option<Call> {
        if self.tracer == "jni" {
            return Some(Call::Member {
                api,
                class: self.class("class")?,
                declaring: self.class("declaring_class"),
                name: self.args.first()?.as_str()?.into(),
                descriptor: self.text(1).unwrap_or_default(),
            });
        }
        // The result is `a.B.name(descriptor)`, and only the class's name has dots.
        let (holder, method) = self.whole.get("result")?.as_str()?.rsplit_once('.')?;
        let (name, descriptor) = method.split_at(method.find('(')?);
        Some(Call::Member {
            api,
            class: class(&holder.into())?,
            declaring: class(&holder.into()),
            name: name.into(),
            descriptor: descriptor.into(),
        })
    }

    fn bundle(&self) -> Option<Call> {
        // Up to JDK 21 the bundles that were found follow the arguments.
        let found = |index, key| {
            let list = self.args.get(index).or(self.whole.get(key));
            list.and_then(texts).unwrap_or_default().into_iter()
        };
        let classes = found(5, "bundle_classes").map(FoundBundle::Class);
        let locales = found(6, "bundle_locales").map(FoundBundle::Locale);
        Some(Call::Bundle {
            name: self.text(2)?,
            locale: self.text(3).unwrap_or_default(),
            found: classes.chain(locales).collect(),
        })
    }

    fn signature(&self) -> Option<ForeignSignature> {
        let parameters = layouts_or_options(self.args.get(1)?)?;
        let parameters = parameters.iter().map(|text| Layout::parse(text));
        Some(ForeignSignature {
            returns: match self.args.first()?.as_str()? {
                "void" => None,
                layout => Some(Layout::parse(layout)?),
            },
            parameters: parameters.collect::<Option<_>>()?,
        })
    }
}

fn known<'a>(value: &'a Value) -> Option<&'a str> {
    value.as_str().filter(|&text| text != UNKNOWN)
}

fn class(value: &Value) -> Option<Class> {
    Some(if let Some(interfaces) = value.get("proxy") {
        TypeRef::proxy(texts(interfaces)?).into()
    } else if let Some(lambda) = value.get("lambda") {
        let host = lambda.get("declaringClass")?.as_str()?;
        TypeRef::lambda(host, None, texts(lambda.get("interfaces")?)?).into()
    } else {
        match known(value)? {
            name if names::is_hidden(name) => Class::Hidden(name.into()),
            name => TypeRef::named(name).into(),
        }
    })
}

/// GraalVM writes some lists as one string, the way Java prints a list.
fn printed_list<'a>(value: &'a Value) -> Option<&'a str> {
    value.as_str()?.strip_prefix('[')?.strip_suffix(']')
}

/// A list of class names. What is no name in it becomes the empty one, which no rule accepts.
fn texts(value: &Value) -> Option<Vec<String>> {
    Some(match value {
        Value::Null => Vec::new(),
        Value::Array(elements) => {
            let name = |element| known(element).unwrap_or_default().into();
            elements.iter().map(name).collect()
        }
        _ => (printed_list(value)?.split_terminator(", "))
            .map(String::from)
            .collect(),
    })
}

/// A list whose elements may hold commas, inside brackets.
fn layouts_or_options(value: &Value) -> Option<Vec<String>> {
    match printed_list(value) {
        Some(list) => Some(split_list(list).into_iter().map(String::from).collect()),
        None => texts(value),
    }
}

fn options(texts: &[String]) -> Option<LinkerOptions> {
    let mut options = LinkerOptions::default();
    for text in texts {
        let (name, detail) = text.split_once('[').unwrap_or((text, ""));
        let value = detail.trim_end_matches(']').rsplit('=').next()?;
        match name {
            "FirstVariadicArg" => options.first_variadic_arg = Some(value.parse().ok()?),
            "CaptureCallState" => options.capture_call_state = true,
            "Critical" => options.critical = Some(value.parse().ok()?),
            "ALLOW_HEAP" => options.critical = Some(true),
            "DONT_ALLOW_HEAP" => options.critical = Some(false),
            _ => {}
        }
    }
    Some(options)
}

/// Reads `La/B;::method`.
fn upcall_target(text: &str) -> Option<UpcallTarget> {
    let (class, method) = text.strip_prefix('L')?.split_once(";::")?;
    Some(UpcallTarget {
        class: class.replace('/', "."),
        method: method.into(),
    })
}
