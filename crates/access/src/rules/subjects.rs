//! Whether facts may be about a class or a name.

use metadata::{TypeRef, source_name};

use super::{Judgement, Reason, Settings, Warning};
use crate::{Class, NameApi, names};

impl Settings {
    /// The type of a class that the access filter includes and that metadata can name.
    pub(super) fn admit<'a>(&self, class: &'a Class) -> Result<&'a TypeRef, Judgement> {
        match class {
            Class::Type(type_ref) => self.admit_all(&type_ref.classes())?,
            Class::Hidden(name) => self.admit_all(&[name])?,
        }
        self.nameable(class)
    }

    /// The type of a class, if it has a name that holds in an image too.
    pub(super) fn nameable<'a>(&self, class: &'a Class) -> Result<&'a TypeRef, Judgement> {
        let Class::Type(type_ref) = class else {
            return Err(Warning::HiddenClass.into());
        };
        let classes = match type_ref {
            TypeRef::Named(name) => vec![&**name],
            TypeRef::Lambda(lambda) if lambda.interfaces.is_empty() => {
                return Err(Warning::HiddenClass.into());
            }
            TypeRef::Proxy(_) | TypeRef::Lambda(_) => type_ref.classes(),
        };
        for name in classes {
            if names::is_hidden(name) {
                return Err(Warning::HiddenClass.into());
            }
            self.check_name(name)?;
        }
        Ok(type_ref)
    }

    /// The type that a lookup by name asks for, whether or not it exists.
    pub(super) fn admit_name(&self, api: NameApi, name: &str) -> Result<TypeRef, Reason> {
        let (binary, is_misspelled) = match api {
            NameApi::JniFindClass => (name.replace('/', "."), name.contains('.')),
            // An image's class loaders know arrays under this spelling too.
            NameApi::LoadClass | NameApi::FindSystemClass => (name.into(), false),
            _ => (name.into(), name.ends_with("[]")),
        };
        // No rule matches `[La.B;` by its package. Such a name stays if either spelling passes.
        let source = source_name(&binary);
        self.admit_all(&[names::element(&binary)])
            .or_else(|_| self.admit_all(&[names::element(&source)]))?;
        if self.heuristics && names::lambda_host(name).is_some() {
            return Err(Reason::GeneratedName(binary));
        }
        if is_misspelled || api == NameApi::JniFindClass && name.ends_with("[]") {
            return Err(Reason::InvalidName(name.into()));
        }
        self.check_name(&source)?;
        Ok(TypeRef::Named(source.into()))
    }

    pub(super) fn admit_all(&self, classes: &[&str]) -> Result<(), Reason> {
        for class in classes {
            if let Some(exclusion) = self.access_filter.exclusion(class) {
                return Err(Reason::AccessFilter((*class).into(), exclusion));
            }
        }
        Ok(())
    }

    /// Checks the name of a type, arrays being written `a.B[]`.
    pub(super) fn check_name(&self, name: &str) -> Result<(), Reason> {
        if !names::is_valid_type(name) {
            Err(Reason::InvalidName(name.into()))
        } else if self.heuristics && names::is_numbered_proxy(names::element(name)) {
            Err(Reason::GeneratedName(name.into()))
        } else {
            Ok(())
        }
    }
}
