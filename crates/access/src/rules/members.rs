//! The facts that accesses to fields, methods and constructors need.

use metadata::{Fact, Method, Part, TypeRef};

use super::needs::Needs;
use super::{Judgement, Settings, Warning};
use crate::{Class, DescriptorApi, FieldApi, MethodApi};

/// How a member is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// It is looked up by reflection, and may never be used.
    Query,
    /// It is used through reflection, or a handle is made for it.
    Use,
    /// Native code gets its identifier.
    Jni,
}

impl From<FieldApi> for Route {
    fn from(api: FieldApi) -> Self {
        match api {
            FieldApi::GetField | FieldApi::GetDeclaredField => Self::Query,
            FieldApi::JniFromReflected => Self::Jni,
            _ => Self::Use,
        }
    }
}

impl From<MethodApi> for Route {
    fn from(api: MethodApi) -> Self {
        match api {
            MethodApi::GetMethod
            | MethodApi::GetDeclaredMethod
            | MethodApi::GetConstructor
            | MethodApi::GetDeclaredConstructor => Self::Query,
            _ => Self::Use,
        }
    }
}

impl From<DescriptorApi> for Route {
    fn from(api: DescriptorApi) -> Self {
        match api {
            DescriptorApi::GetEnclosingMethod
            | DescriptorApi::GetEnclosingConstructor
            | DescriptorApi::JniToReflectedMethod => Self::Use,
            _ => Self::Jni,
        }
    }
}

impl Settings {
    /// The part for a method, if metadata can name its parameter types.
    pub(super) fn method(&self, name: &str, parameters: &[impl AsRef<str>]) -> Option<Part> {
        let method = Method::new(name, parameters);
        let mut types = method.parameters.iter().flat_map(|types| types.iter());
        let is_valid = types.all(|t| self.check_name(t).is_ok());
        is_valid.then_some(Part::Method(method))
    }

    /// The facts for a member that was sought in `class` and perhaps found in `declaring`.
    pub(super) fn member(
        &self,
        route: Route,
        class: &Class,
        declaring: Option<&Class>,
        part: Option<Part>,
    ) -> Needs {
        let supertype = declaring
            .filter(|declaring| *declaring != class)
            .and_then(|declaring| self.nameable(declaring).ok());
        let asked = match (self.admit(class), supertype) {
            // What a hidden class inherits can still be named.
            (Err(Judgement::Inexpressible(_)), Some(supertype)) => supertype,
            (asked, _) => asked?,
        };
        let supertype = supertype.filter(|supertype| *supertype != asked);
        let holder = supertype.unwrap_or(asked);
        let is_valid = |part: &Part| Fact::Reflection(holder.clone(), part.clone()).is_valid();
        let part = part.filter(is_valid).unwrap_or_else(|| self.bare());
        let mut facts = match route {
            Route::Query if self.track_reflection_metadata && !self.legacy => {
                return Ok(vec![Fact::Reflection(asked.clone(), Part::Type)]);
            }
            Route::Query => vec![self.reflect(holder, part.clone())?],
            // An image resolves a handle through the class that was asked, and then invokes the
            // member of the class that declares it.
            Route::Use => vec![self.reflect(asked, part.clone())?],
            Route::Jni => vec![self.jni(holder, part.clone())?],
        };
        if supertype.is_some() {
            facts.extend(match route {
                Route::Use => self.reflect(holder, part).ok(),
                Route::Jni if self.legacy => self.jni(asked, Part::Name).ok(),
                Route::Query | Route::Jni => self.reflect(asked, self.bare()).ok(),
            });
        }
        Ok(facts)
    }

    /// The part that asks for a type and none of its members.
    pub(super) fn bare(&self) -> Part {
        if self.legacy { Part::Name } else { Part::Type }
    }

    pub(super) fn reflect(&self, subject: &TypeRef, part: Part) -> Result<Fact, Warning> {
        if let (TypeRef::Proxy(_), true) = (subject, self.legacy) {
            // A legacy builder makes a proxy's constructor accessible by itself.
            let is_constructor = matches!(&part, Part::Method(method) if method.is_constructor());
            if is_constructor || part == Part::Name {
                return Ok(Fact::Reflection(subject.clone(), Part::Type));
            }
        }
        Ok(Fact::Reflection(self.stand_in(subject)?, part))
    }

    pub(super) fn jni(&self, subject: &TypeRef, part: Part) -> Result<Fact, Warning> {
        Ok(Fact::Jni(self.stand_in(subject)?, part))
    }

    /// The type under which the format lists the members of `subject`.
    fn stand_in(&self, subject: &TypeRef) -> Result<TypeRef, Warning> {
        match subject {
            _ if !self.legacy => Ok(subject.clone()),
            TypeRef::Named(_) => Ok(subject.clone()),
            TypeRef::Proxy(interfaces) if interfaces.len() == 1 => {
                Ok(TypeRef::Named(interfaces[0].clone()))
            }
            TypeRef::Proxy(_) | TypeRef::Lambda(_) => Err(Warning::NamelessInLegacyFormat),
        }
    }
}
