//! From an access to its record.

use base64::prelude::{BASE64_STANDARD, Engine};
use metadata::json::Value;
use metadata::{LinkerOptions, Method, Name, TypeRef, binary_name};

use super::{ARRAY_CLASS, PROXY_SERIALIZATION, UNKNOWN};
use crate::{
    Access, Call, Class, ClassApi, FieldApi, ForeignSignature, FoundBundle, NameApi, Outcome,
    ProxyApi, ResourceApi,
};

/// The keys and values of a record, in order.
pub(super) type Fields<'a> = Vec<(&'static str, Value<'a>)>;

/// The functions whose records name the declaring class even if it is the class that was asked.
const ALWAYS_DECLARING: [&str; 5] = [
    "getField",
    "getMethod",
    "accessField",
    "invokeMethod",
    "invokeConstructor",
];

#[derive(Default)]
struct Record<'a> {
    function: &'static str,
    class: Option<Value<'a>>,
    declaring: Option<Value<'a>>,
    result: Option<Value<'a>>,
    args: Vec<Value<'a>>,
    more: Fields<'a>,
}

pub(super) fn record<'a>(access: &'a Access, caller: Option<&'a str>) -> Fields<'a> {
    let api = access.api();
    let counts = access.outcome != Outcome::Failed || access.counts_when_failed();
    let mut record = Record {
        function: api.function,
        result: Some(counts.into()),
        ..Record::default()
    };
    record.describe(access);
    let caller = caller.filter(|_| matches!(api.tracer, "reflect" | "jni"));
    let fields = [
        ("tracer", Some(api.tracer.into())),
        ("function", Some(record.function.into())),
        ("class", record.class),
        ("declaring_class", record.declaring),
        ("caller_class", caller.map(Value::from)),
        ("result", record.result),
        ("args", Some(Value::Array(record.args))),
    ];
    let present = fields.into_iter().filter_map(|(k, v)| Some((k, v?)));
    present.chain(record.more).collect()
}

impl<'a> Record<'a> {
    fn describe(&mut self, access: &'a Access) {
        let unknown = || Value::from(UNKNOWN);
        self.args = match &access.call {
            Call::Name { api, name } => {
                self.class = owner(*api).map(Value::from);
                self.result.take_if(|_| self.function == "forName");
                vec![text(name)]
            }
            Call::Class { api, class } => self.whole_class(*api, class),
            Call::Field {
                api: FieldApi::ObjectFieldOffsetByName,
                class,
                name,
                ..
            } => {
                self.class = Some("jdk.internal.misc.Unsafe".into());
                self.declaring = Some(descriptor(class));
                vec![text(name)]
            }
            Call::Field {
                class,
                declaring,
                name,
                ..
            } => {
                self.member(access, class, declaring.as_ref());
                vec![text(name)]
            }
            Call::Method {
                class,
                declaring,
                name,
                parameters,
                ..
            } => {
                self.member(access, class, declaring.as_ref());
                let is_named =
                    name != Method::CONSTRUCTOR || !self.function.contains("Constructor");
                let name = is_named.then(|| text(name));
                name.into_iter().chain([list(parameters)]).collect()
            }
            Call::Member {
                class,
                declaring,
                name,
                descriptor,
                ..
            } if access.is_jni() => {
                self.member(access, class, declaring.as_ref());
                vec![text(name), text(descriptor)]
            }
            Call::Member { .. } => {
                self.result = Some(access.subject().into());
                vec![]
            }
            Call::Proxy { api, interfaces } => match api {
                ProxyApi::NewProxyInstance => vec![unknown(), list(interfaces), unknown()],
                ProxyApi::GetProxyClass => vec![unknown(), list(interfaces)],
                ProxyApi::MethodHandleProxy => vec![list(interfaces)],
            },
            Call::MethodType { types } => vec![list(types)],
            Call::Resource { api, module, name } => {
                if module.is_none() && self.function.starts_with("find") {
                    // GraalVM's tool insists on a module for these.
                    self.function = ResourceApi::GetResource.names().function;
                } else if module.is_some() && *api != ResourceApi::FindResourceAsStream {
                    self.function = ResourceApi::FindResource.names().function;
                }
                module.iter().chain([name]).map(|s| text(s)).collect()
            }
            Call::Bundle {
                name,
                locale,
                found,
            } => {
                self.found_bundles(found);
                vec![unknown(), unknown(), text(name), text(locale), unknown()]
            }
            Call::SerializationConstructor {
                class,
                constructor_class,
            } => {
                let named = constructor_class.iter();
                self.more
                    .extend(named.map(|c| ("constructor_class", text(c))));
                self.whole_class(ClassApi::Serialize, class)
            }
            Call::DefineClass { name, bytes } => {
                self.result = None;
                let name = name.as_deref().map_or(Value::Null, text);
                vec![name, BASE64_STANDARD.encode(bytes).into()]
            }
            Call::Downcall { signature, options } => foreign(signature, *options).into(),
            Call::Upcall { signature, target } => {
                let target = target.as_ref().map_or_else(unknown, |target| {
                    format!("L{};::{}", target.class.replace('.', "/"), target.method).into()
                });
                let call = foreign(signature, LinkerOptions::default());
                call.into_iter().chain([target]).collect()
            }
        };
    }

    fn whole_class(&mut self, api: ClassApi, class: &'a Class) -> Vec<Value<'a>> {
        match (api, class) {
            (ClassApi::Serialize, Class::Type(TypeRef::Proxy(interfaces))) => {
                self.function = PROXY_SERIALIZATION;
                return vec![names(interfaces)];
            }
            (ClassApi::Serialize | ClassApi::ReadLambda, _) => return vec![name(class)],
            (ClassApi::NewArray, _) => {
                self.class = Some(ARRAY_CLASS.into());
                return vec![name(class)];
            }
            _ => self.class = Some(descriptor(class)),
        }
        self.result.take_if(|_| self.function.starts_with("get"));
        match api {
            ClassApi::JniThrowNew => vec![UNKNOWN.into()],
            _ => vec![],
        }
    }

    fn member(&mut self, access: &Access, class: &'a Class, declaring: Option<&'a Class>) {
        let always = access.is_jni() || ALWAYS_DECLARING.contains(&self.function);
        self.class = Some(descriptor(class));
        self.declaring = declaring.filter(|&d| always || d != class).map(descriptor);
    }

    fn found_bundles(&mut self, found: &'a [FoundBundle]) {
        if found.is_empty() {
            return;
        }
        let (mut classes, mut locales) = (Vec::new(), Vec::new());
        for bundle in found {
            match bundle {
                FoundBundle::Class(class) => classes.push(text(class)),
                FoundBundle::Locale(tag) => locales.push(text(tag)),
            }
        }
        self.more.push(("bundle_classes", Value::Array(classes)));
        self.more.push(("bundle_locales", Value::Array(locales)));
    }
}

/// The class that declares the API, which GraalVM's tool expects in these records.
fn owner(api: NameApi) -> Option<&'static str> {
    match api {
        NameApi::ForName | NameApi::ArrayType => Some("java.lang.Class"),
        NameApi::LookupFindClass => Some("java.lang.invoke.MethodHandles$Lookup"),
        NameApi::LoadClass | NameApi::FindSystemClass => Some("java.lang.ClassLoader"),
        NameApi::ResolveClass | NameApi::JniFindClass | NameApi::JniDefineClass => None,
    }
}

fn text(text: &str) -> Value<'_> {
    text.into()
}

fn list(texts: &[String]) -> Value<'_> {
    texts.iter().map(String::as_str).collect()
}

fn names(names: &[Name]) -> Value<'_> {
    names.iter().map(|name| &**name).collect()
}

/// A class as it stands under `class` and `declaring_class`.
fn descriptor(class: &Class) -> Value<'_> {
    let tagged = |tag: &'static str, value| Value::Object(vec![(tag.into(), value)]);
    match class {
        Class::Hidden(name) => text(name),
        Class::Type(TypeRef::Named(name)) => text(name),
        Class::Type(TypeRef::Proxy(interfaces)) => tagged("proxy", names(interfaces)),
        Class::Type(TypeRef::Lambda(lambda)) => {
            let host = ("declaringClass".into(), text(&lambda.declaring_class));
            let interfaces = ("interfaces".into(), names(&lambda.interfaces));
            tagged("lambda", Value::Object(vec![host, interfaces]))
        }
    }
}

/// A class as it stands among the arguments, where there are only names.
fn name(class: &Class) -> Value<'_> {
    match class {
        Class::Type(TypeRef::Named(name)) => Value::String(binary_name(name)),
        Class::Type(TypeRef::Lambda(lambda)) => {
            format!("{}$$Lambda", lambda.declaring_class).into()
        }
        Class::Type(TypeRef::Proxy(_)) | Class::Hidden(_) => descriptor(class),
    }
}

fn foreign(signature: &ForeignSignature, options: LinkerOptions) -> [Value<'static>; 3] {
    let variadic = options.first_variadic_arg;
    let options = [
        variadic.map(|index| format!("FirstVariadicArg[index={index}]")),
        (options.capture_call_state).then(|| "CaptureCallState[]".into()),
        (options.critical).map(|heap| format!("{}ALLOW_HEAP", if heap { "" } else { "DONT_" })),
    ];
    [
        signature.return_type().into(),
        signature.parameter_types().into_iter().collect(),
        options.into_iter().flatten().collect(),
    ]
}
