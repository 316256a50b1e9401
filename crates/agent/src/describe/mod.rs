//! From the objects that a probe passes to the [`Access`] that they amount to.
//!
//! Nothing here runs the program's code, or loads or initialises one of its classes.

mod bundles;
mod classes;
mod foreign;
pub mod jni;

use access::{
    Access, Call, ClassApi, DescriptorApi, FieldApi, MethodApi, NameApi, Outcome, ProxyApi,
    ResourceApi, Warning,
};
use classfile::{MethodDescriptor, Text};
use jvmti::{Class, Env, Error, Object, ObjectArray, Result};
use probes::Meaning;

use self::classes::{CONSTRUCTOR, Reflected, class};
use crate::java::{CLASS, Field};
use crate::site::Site;

/// The API of a group that has the same name as a probed method.
macro_rules! api {
    ($group:ident, $method:expr) => {
        $group::ALL
            .iter()
            .copied()
            .find(|api| {
                api.names()
                    .label
                    .strip_suffix($method)
                    .is_some_and(|class| class.ends_with('.'))
            })
            .ok_or_else(|| format!("no {} is called {}", stringify!($group), $method))?
    };
}

/// What `ReachtraceProbe.observe` is given. Which parts are there depends on the row's operands.
pub struct Report<'l> {
    pub site: Site,
    pub result: Option<Object<'l>>,
    pub subject: Option<Object<'l>>,
    pub name: Option<String>,
    pub detail: Option<Object<'l>>,
    pub types: Option<ObjectArray<'l>>,
    pub extra: Option<Object<'l>>,
}

impl<'l> Report<'l> {
    /// The accesses of the call: as a rule one, and none if its arguments name nothing.
    ///
    /// `is_wanted` says whether the call may be kept, and so deserves a search for the class that
    /// declares its member.
    pub fn accesses(&self, env: Env<'l>, is_wanted: bool) -> Result<Vec<Access>> {
        let outcome = match (self.site.is_exit(), self.result) {
            (false, _) => Outcome::Unknown,
            (true, Some(_)) => Outcome::Found,
            (true, None) => Outcome::Failed,
        };
        let subject: Option<Class> = self.subject.and_then(|subject| env.cast(subject));
        let calls = match (self.site.probe().meaning, subject) {
            (Meaning::Serializable, Some(subject)) => serialized_classes(env, subject)?,
            (_, Some(subject)) => self
                .on_class(env, subject, is_wanted)?
                .into_iter()
                .collect(),
            (_, None) => self.without_class(env)?.into_iter().collect(),
        };
        Ok(calls
            .into_iter()
            .map(|call| Access { call, outcome })
            .collect())
    }

    fn on_class(&self, env: Env<'l>, subject: Class<'l>, is_wanted: bool) -> Result<Option<Call>> {
        let probe = self.site.probe();
        let whole = |api| class(env, subject).map(|class| Call::Class { api, class });
        Ok(Some(match (probe.meaning, self.extra) {
            (Meaning::Query | Meaning::Allocate | Meaning::HandleProxy, _) => {
                whole(api!(ClassApi, probe.method))?
            }
            (Meaning::NewInstance, _) => whole(ClassApi::NewInstance)?,
            (Meaning::Array, _) => whole(ClassApi::NewArray)?,
            (Meaning::SerializedLambda, _) => whole(ClassApi::ReadLambda)?,
            (Meaning::ArrayOf, _) => match classes::array_name(env, subject)? {
                None => return Ok(None),
                Some(name) if probe.method == "arrayType" => Call::Name {
                    api: NameApi::ArrayType,
                    name,
                },
                Some(name) => Call::Class {
                    api: ClassApi::NewArray,
                    class: classes::named(name),
                },
            },
            (Meaning::Enclosing, _) => {
                return self
                    .result
                    .map(|found| enclosing(env, probe.method, found))
                    .transpose();
            }
            (Meaning::SerializationConstructor, constructor) => Call::SerializationConstructor {
                class: class(env, subject)?,
                constructor_class: match constructor.or(self.result) {
                    Some(constructor) => {
                        Some(env.class_name(Reflected::read(env, constructor)?.class)?)
                    }
                    None => None,
                },
            },
            (_, Some(member)) => self.reflected(env, Reflected::read(env, member)?)?,
            (Meaning::MethodLookup | Meaning::MethodHandle, _) => {
                return self.method_by_name(env, subject, is_wanted);
            }
            _ => return self.field_by_name(env, subject, is_wanted),
        }))
    }

    fn reflected(&self, env: Env<'l>, member: Reflected<'l>) -> Result<Call> {
        let method = self.site.probe().method;
        let Some(parameters) = member.parameters else {
            // `getInt` and its like count as `get`.
            let method = if self.site.probe().meaning == Meaning::Use {
                &method[..3]
            } else {
                method
            };
            return declared_field(env, api!(FieldApi, method), member.class, member.name);
        };
        let class = class(env, member.class)?;
        Ok(Call::Method {
            api: api!(MethodApi, method.trim_end_matches("Default")),
            declaring: Some(class.clone()),
            class,
            name: member.name,
            parameters: classes::names(env, &parameters)?,
        })
    }

    fn method_by_name(
        &self,
        env: Env<'l>,
        subject: Class<'l>,
        is_wanted: bool,
    ) -> Result<Option<Call>> {
        let probe = self.site.probe();
        let name = if probe.method.ends_with("Constructor") {
            Some(CONSTRUCTOR)
        } else {
            self.name.as_deref()
        };
        let Some(name) = name else {
            return Ok(None);
        };
        // No method has a null parameter type, but the class has been asked all the same.
        let parameters = classes::elements(env, self.types).unwrap_or_default();
        let declaring = match self.result {
            Some(found) if probe.meaning == Meaning::MethodLookup => {
                Some(Reflected::read(env, found)?.class)
            }
            Some(_) if is_wanted && name != CONSTRUCTOR => {
                let wanted = classes::parameter_descriptor(env, &parameters)?;
                let is_it = |id| {
                    env.method_name(id).is_ok_and(|method| {
                        method.name == name && method.descriptor.starts_with(&wanted)
                    })
                };
                classes::declaring(env, subject, |class| {
                    Ok(env.methods(class)?.into_iter().any(is_it))
                })
            }
            _ => None,
        };
        Ok(Some(Call::Method {
            api: api!(MethodApi, probe.method),
            class: class(env, subject)?,
            declaring: declaring
                .map(|declaring| class(env, declaring))
                .transpose()?,
            name: name.to_owned(),
            parameters: classes::names(env, &parameters)?,
        }))
    }

    fn field_by_name(
        &self,
        env: Env<'l>,
        subject: Class<'l>,
        is_wanted: bool,
    ) -> Result<Option<Call>> {
        static HOLDER: Field = Field::new("java/lang/reflect/Field", "clazz", CLASS);
        let probe = self.site.probe();
        let Some(name) = self.name.clone() else {
            return Ok(None);
        };
        let is_it = |id| env.field_name(id).is_ok_and(|field| field.name == name);
        let declaring = match (probe.meaning, self.result) {
            (Meaning::FieldOffset, _) => {
                return declared_field(env, FieldApi::ObjectFieldOffsetByName, subject, name)
                    .map(Some);
            }
            (Meaning::FieldLookup, Some(found)) => HOLDER.get(env, found)?,
            (_, Some(_)) if is_wanted => classes::declaring(env, subject, |class| {
                Ok(env.fields(class)?.into_iter().any(is_it))
            }),
            _ => None,
        };
        Ok(Some(Call::Field {
            api: api!(FieldApi, probe.method),
            class: class(env, subject)?,
            declaring: declaring
                .map(|declaring| class(env, declaring))
                .transpose()?,
            name,
        }))
    }

    fn without_class(&self, env: Env<'l>) -> Result<Option<Call>> {
        let probe = self.site.probe();
        Ok(Some(match (probe.meaning, self.name.clone()) {
            (Meaning::Proxy, _) => Call::Proxy {
                api: api!(ProxyApi, probe.method),
                interfaces: classes::names(
                    env,
                    &classes::elements(env, self.types).unwrap_or_default(),
                )?,
            },
            (Meaning::Downcall | Meaning::Upcall, _) => self.foreign(env)?,
            (Meaning::ClassByName | Meaning::LoadClass | Meaning::StreamClass, Some(name)) => {
                Call::Name {
                    api: api!(NameApi, probe.method),
                    name,
                }
            }
            (Meaning::MethodType, Some(descriptor)) => method_type(&descriptor)?,
            (Meaning::Bundle, Some(name)) => bundles::lookup(env, name, self.detail, self.result)?,
            (Meaning::ZipEntry, Some(name)) => Call::Resource {
                api: ResourceApi::ZipEntry,
                module: None,
                name,
            },
            (Meaning::Resource, Some(name)) => Call::Resource {
                api: ResourceApi::from_trace("reflect", probe.method)
                    .unwrap_or(ResourceApi::GetResource),
                module: self
                    .detail
                    .and_then(|module| env.cast(module))
                    .map(|module| env.string(module)),
                name,
            },
            _ => return Ok(None),
        }))
    }

    /// What a native image will get wrong about this call even with its facts.
    pub fn caveat(&self, env: Env<'l>) -> Result<Option<Warning>> {
        let is_upcall = self.site.probe().meaning == Meaning::Upcall;
        let loses_size =
            is_upcall && foreign::takes_sized_pointer(env, self.function_and_options(env)?.0)?;
        Ok(loses_size.then_some(Warning::SizedPointer))
    }

    fn function_and_options(&self, env: Env<'l>) -> Result<(Object<'l>, Option<ObjectArray<'l>>)> {
        let parts: ObjectArray = self
            .extra
            .and_then(|parts| env.cast(parts))
            .ok_or("no operands")?;
        let options = env.element(parts, 1)?.and_then(|options| env.cast(options));
        Ok((env.element(parts, 0)?.ok_or("no descriptor")?, options))
    }

    fn foreign(&self, env: Env<'l>) -> Result<Call> {
        let (function, options) = self.function_and_options(env)?;
        let signature = foreign::signature(env, function)?;
        Ok(match self.subject {
            Some(handle) => Call::Upcall {
                signature,
                target: foreign::direct_target(env, handle)?,
            },
            None => Call::Downcall {
                signature,
                options: foreign::options(env, options)?,
            },
        })
    }
}

fn declared_field(env: Env<'_>, api: FieldApi, holder: Class<'_>, name: String) -> Result<Call> {
    let class = class(env, holder)?;
    Ok(Call::Field {
        api,
        declaring: Some(class.clone()),
        class,
        name,
    })
}

fn enclosing<'l>(env: Env<'l>, method: &str, found: Object<'l>) -> Result<Call> {
    static RESULT: Field = Field::new("java/lang/reflect/Method", "returnType", CLASS);
    let member = Reflected::read(env, found)?;
    let result = if member.name == CONSTRUCTOR {
        "V".to_owned()
    } else {
        env.class_signature(RESULT.required(env, found)?)?
    };
    let class = class(env, member.class)?;
    Ok(Call::Member {
        api: api!(DescriptorApi, method),
        declaring: Some(class.clone()),
        class,
        descriptor: classes::parameter_descriptor(env, &member.parameters.unwrap_or_default())?
            + &result,
        name: member.name,
    })
}

/// A class is serialized together with its serializable superclasses.
fn serialized_classes<'l>(env: Env<'l>, subject: Class<'l>) -> Result<Vec<Call>> {
    let marker = env.find_class("java/io/Serializable")?;
    std::iter::successors(Some(subject), |&class| env.superclass(class))
        .take_while(|&class| env.is_subtype_of(class, marker))
        .map(|subject| {
            Ok(Call::Class {
                api: ClassApi::Serialize,
                class: class(env, subject)?,
            })
        })
        .collect()
}

fn method_type(descriptor: &str) -> Result<Call> {
    let parsed = MethodDescriptor::parse(Text(descriptor.as_bytes())).map_err(Error::other)?;
    let name = |field_type: classfile::FieldType| {
        classes::name_of(&String::from_utf8_lossy(field_type.descriptor().0))
    };
    let result = parsed.result().map_or_else(|| "void".to_owned(), name);
    Ok(Call::MethodType {
        types: [result]
            .into_iter()
            .chain(parsed.parameters().map(name))
            .collect(),
    })
}
