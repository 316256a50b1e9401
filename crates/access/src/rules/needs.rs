//! The facts that each kind of call needs, whoever made it.

use metadata::{
    BundlePart, Descriptor, Fact, Flag, ForeignCall, ForeignTarget, LinkerOptions, Method, Part,
    TypeRef,
};

use super::{Judgement, Reason, Settings, Warning};
use crate::{
    Access, Call, Class, ClassApi, DescriptorApi, ForeignSignature, FoundBundle, NameApi, Outcome,
    ProxyApi, ResourceApi, names, predefined,
};

/// Facts, or what was decided instead.
pub(super) type Needs = Result<Vec<Fact>, Judgement>;

/// Services that the JVM and its compilers look for, and that a builder settles by itself.
const BUILDERS_SERVICES: [&str; 5] = [
    "com.oracle.graal.phases.preciseinline.priorityinline.PolicyFactory",
    "java.lang.System$LoggerFinder",
    "jdk.graal.compiler.options.OptionDescriptors",
    "jdk.vm.ci.hotspot.HotSpotJVMCIBackendFactory",
    "jdk.vm.ci.services.JVMCIServiceLocator",
];

/// What `java.beans` defines a class from. An image has a replacement for that code.
const TRAMPOLINE: &str = "sun/reflect/misc/Trampoline.class";

/// Up to JDK 21, the second interface of the proxy that wraps a method handle.
const HANDLE_WRAPPER: &str = "sun.invoke.WrapperInstance";

impl Settings {
    pub(super) fn needs(&self, access: &Access) -> Needs {
        if access.outcome == Outcome::Failed && !access.counts_when_failed() {
            return Err(Reason::Failed.into());
        }
        let field = |name: &str| Some(Part::Field(name.into()));
        match &access.call {
            Call::Name { api, name } => self.by_name(*api, name),
            Call::Class { api, class } => self.whole_class(*api, class),
            Call::Field {
                api,
                class,
                declaring,
                name,
            } => self.member((*api).into(), class, declaring.as_ref(), field(name)),
            Call::Method {
                api,
                class,
                declaring,
                name,
                parameters,
            } => {
                let part = self.method(name, parameters);
                self.member((*api).into(), class, declaring.as_ref(), part)
            }
            Call::Member {
                api,
                class,
                declaring,
                name,
                descriptor,
            } => {
                let part = match api {
                    DescriptorApi::JniGetFieldId | DescriptorApi::JniGetStaticFieldId => {
                        field(name)
                    }
                    _ => names::parameters_of(descriptor).and_then(|p| self.method(name, &p)),
                };
                self.member((*api).into(), class, declaring.as_ref(), part)
            }
            Call::Proxy { api, .. } if *api == ProxyApi::MethodHandleProxy && !self.legacy => {
                Err(Reason::Provided.into())
            }
            Call::Proxy { interfaces, .. } => {
                let proxy = TypeRef::proxy(interfaces.iter().map(String::as_str)).into();
                let proxy = self.admit(&proxy)?.clone();
                Ok(vec![Fact::Reflection(proxy, Part::Type)])
            }
            Call::MethodType { types } => self.method_type(types),
            Call::Resource { api, module, name } => self.resource(*api, module.as_deref(), name),
            Call::Bundle { name, found, .. } => Ok(self.bundle(name, found)),
            Call::SerializationConstructor {
                class,
                constructor_class,
            } => self.serialization_constructor(class, constructor_class.as_deref()),
            Call::DefineClass { name, bytes } => self.predefined(name.as_deref(), bytes),
            Call::Downcall { signature, options } => {
                foreign(ForeignTarget::Downcall, signature, *options)
            }
            Call::Upcall { signature, target } => {
                let nameable = target
                    .as_ref()
                    .filter(|t| self.check_name(&t.class).is_ok());
                let target = nameable.map_or(ForeignTarget::Upcall, |target| {
                    ForeignTarget::DirectUpcall {
                        class: target.class.as_str().into(),
                        method: target.method.as_str().into(),
                    }
                });
                foreign(target, signature, LinkerOptions::default())
            }
        }
    }

    fn by_name(&self, api: NameApi, name: &str) -> Needs {
        let subject = || self.admit_name(api, name);
        Ok(vec![match api {
            NameApi::JniDefineClass if names::is_numbered_proxy(name) => {
                return Err(Reason::GeneratedName(name.into()).into());
            }
            NameApi::JniDefineClass => return Err(Warning::JniDefineClass.into()),
            NameApi::JniFindClass => Fact::Jni(subject()?, self.bare()),
            NameApi::ResolveClass => Fact::Serializable(subject()?),
            _ => Fact::Reflection(subject()?, self.bare()),
        }])
    }

    fn whole_class(&self, api: ClassApi, class: &Class) -> Needs {
        // GraalVM's filter files decide on new arrays by the class that makes them.
        let keeps_arrays = || self.access_filter.includes("java.lang.reflect.Array");
        let subject = match api {
            ClassApi::Serialize => return Ok(vec![self.serializable(class)?]),
            ClassApi::NewArray if keeps_arrays() => self.nameable(class)?,
            _ => self.admit(class)?,
        };
        let constructor =
            |parameters: &[&str]| Part::Method(Method::new(Method::CONSTRUCTOR, parameters));
        let fact = match api {
            ClassApi::ReadLambda => Fact::LambdaCapturing(subject.to_string().into()),
            ClassApi::JniThrowNew => self.jni(subject, constructor(&["java.lang.String"]))?,
            ClassApi::JniNewObjectArray if self.legacy => self.jni(subject, Part::Name)?,
            ClassApi::NewInstance => self.reflect(subject, constructor(&[]))?,
            _ => self.reflect(subject, self.flag(api).map_or(self.bare(), Part::Flag))?,
        };
        let mut facts = vec![fact];
        if let (ClassApi::AsInterfaceInstance, true) = (api, self.legacy) {
            let proxy = TypeRef::proxy([&*subject.to_string(), HANDLE_WRAPPER]);
            facts.push(Fact::Reflection(proxy, Part::Type));
        }
        Ok(facts)
    }

    /// The flag that a call on a whole class needs beyond the type itself.
    fn flag(&self, api: ClassApi) -> Option<Flag> {
        use Flag::*;
        // What it takes to query a group in the legacy format, and to use all of it.
        let (query, all) = match api {
            ClassApi::AllocateInstance | ClassApi::JniAllocObject => return Some(UnsafeAllocated),
            ClassApi::AsInterfaceInstance => return Some(AllPublicMethods),
            ClassApi::GetFields => (AllPublicFields, Some(AllPublicFields)),
            ClassApi::GetDeclaredFields => (AllDeclaredFields, Some(AllDeclaredFields)),
            ClassApi::GetMethods => (QueryAllPublicMethods, Some(AllPublicMethods)),
            ClassApi::GetDeclaredMethods => (QueryAllDeclaredMethods, Some(AllDeclaredMethods)),
            ClassApi::GetConstructors => (QueryAllPublicConstructors, Some(AllPublicConstructors)),
            ClassApi::GetDeclaredConstructors => {
                (QueryAllDeclaredConstructors, Some(AllDeclaredConstructors))
            }
            ClassApi::GetClasses => (AllPublicClasses, None),
            ClassApi::GetDeclaredClasses => (AllDeclaredClasses, None),
            ClassApi::GetRecordComponents => (AllRecordComponents, None),
            ClassApi::GetPermittedSubclasses => (AllPermittedSubclasses, None),
            ClassApi::GetNestMembers => (AllNestMembers, None),
            ClassApi::GetSigners => (AllSigners, None),
            _ => return None,
        };
        all.filter(|_| !self.track_reflection_metadata)
            .or(self.legacy.then_some(query))
    }

    fn method_type(&self, types: &[String]) -> Needs {
        let mut facts = Vec::new();
        let mut rejection = Reason::Provided;
        for name in types {
            match self.admit_name(NameApi::LoadClass, name) {
                Ok(subject) => facts.push(Fact::Reflection(subject, self.bare())),
                Err(reason) => rejection = reason,
            }
        }
        if facts.is_empty() {
            return Err(rejection.into());
        }
        Ok(facts)
    }

    fn resource(&self, api: ResourceApi, module: Option<&str>, name: &str) -> Needs {
        let service = name.strip_prefix("META-INF/services/");
        let class = name.strip_suffix(".class");
        // Class loaders read these from every jar, and what they are asked for is seen anyway.
        let is_loading = api == ResourceApi::ZipEntry
            && (class.is_some() || name.split('/').next() == Some("META-INF"));
        let is_trampoline = name == TRAMPOLINE;
        if is_loading
            || is_trampoline
            || !self.legacy && service.is_some_and(|s| BUILDERS_SERVICES.contains(&s))
        {
            return Err(Reason::Provided.into());
        }
        let is_generated = |c| names::is_numbered_proxy(c) || c.contains("$$Lambda/");
        if self.heuristics && class.is_some_and(is_generated) {
            return Err(Reason::GeneratedName(name.into()).into());
        }
        let fact = Fact::resource(module, name);
        Ok(vec![fact.ok_or_else(|| Reason::InvalidName(name.into()))?])
    }

    fn bundle(&self, name: &str, found: &[FoundBundle]) -> Vec<Fact> {
        if !self.legacy || found.is_empty() {
            return vec![Fact::bundle(name, BundlePart::Whole)];
        }
        let part = |found: &FoundBundle| match found {
            FoundBundle::Locale(tag) => BundlePart::Locale(tag.as_str().into()),
            FoundBundle::Class(class) => BundlePart::Class(class.as_str().into()),
        };
        found.iter().map(|f| Fact::bundle(name, part(f))).collect()
    }

    fn serializable(&self, class: &Class) -> Result<Fact, Judgement> {
        if let Class::Type(TypeRef::Lambda(lambda)) = class {
            let host = &lambda.declaring_class;
            self.admit(&TypeRef::Named(host.clone()).into())?;
            return Ok(Fact::LambdaCapturing(host.clone()));
        }
        Ok(Fact::Serializable(self.admit(class)?.clone()))
    }

    fn serialization_constructor(&self, class: &Class, constructor_class: Option<&str>) -> Needs {
        let custom = constructor_class.filter(|name| self.legacy && self.check_name(name).is_ok());
        let mut facts = vec![match (self.serializable(class)?, custom) {
            (Fact::Serializable(TypeRef::Named(class)), Some(custom)) => Fact::CustomConstructor {
                class,
                constructor_class: custom.into(),
            },
            (fact, _) => fact,
        }];
        // This is how Objenesis and its like skip constructors on HotSpot. In an image they use `Unsafe`.
        if constructor_class == Some("java.lang.Object") {
            facts.extend(
                self.whole_class(ClassApi::AllocateInstance, class)
                    .unwrap_or_default(),
            );
        }
        Ok(facts)
    }

    fn predefined(&self, name: Option<&str>, bytes: &[u8]) -> Needs {
        if let Some(proxy) = name.filter(|name| names::is_numbered_proxy(name)) {
            return Err(Reason::GeneratedName(proxy.into()).into());
        }
        let hash = if self.legacy {
            predefined::legacy_hash(bytes)
        } else {
            predefined::hash(bytes)
        };
        Ok(vec![Fact::PredefinedClass {
            hash: hash.into(),
            name: name.map(Into::into),
        }])
    }
}

fn foreign(target: ForeignTarget, signature: &ForeignSignature, options: LinkerOptions) -> Needs {
    if !signature.is_expressible() {
        return Err(Warning::Layout.into());
    }
    let parameter_types = signature.parameter_types().into_iter().map(Into::into);
    let descriptor = Some(Descriptor {
        return_type: signature.return_type().into(),
        parameter_types: parameter_types.collect(),
    });
    let call = ForeignCall {
        target,
        descriptor,
        options,
    };
    Ok(vec![call.into()])
}
