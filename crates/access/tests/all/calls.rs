//! Short ways to write accesses.

use access::*;
use metadata::TypeRef;

pub fn access(call: Call) -> Access {
    Access {
        call,
        outcome: Outcome::Unknown,
    }
}

pub fn failed(access: Access) -> Access {
    Access {
        outcome: Outcome::Failed,
        ..access
    }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

/// `proxy:A,B`, `lambda:Host,Interface`, a hidden class's name, or any other.
pub fn class(name: &str) -> Class {
    match name.split_once(':') {
        Some(("proxy", interfaces)) => TypeRef::proxy(interfaces.split(',')).into(),
        Some(("lambda", names)) => {
            let (host, interface) = names.split_once(',').unwrap();
            TypeRef::lambda(host, None, [interface]).into()
        }
        _ if name.contains('/') => Class::Hidden(name.into()),
        _ => TypeRef::named(name).into(),
    }
}

/// `Asked<Declaring` if the member was found in a supertype, `Asked<` if it was not found.
fn holders(text: &str) -> (Class, Option<Class>) {
    let (asked, declaring) = text.split_once('<').unwrap_or((text, text));
    let declaring = (!declaring.is_empty()).then(|| class(declaring));
    (class(asked), declaring)
}

pub fn by_name(api: NameApi, name: &str) -> Access {
    let name = name.into();
    access(Call::Name { api, name })
}

pub fn whole(api: ClassApi, name: &str) -> Access {
    let class = class(name);
    access(Call::Class { api, class })
}

pub fn field(api: FieldApi, classes: &str, name: &str) -> Access {
    let (class, declaring) = holders(classes);
    access(Call::Field {
        api,
        class,
        declaring,
        name: name.into(),
    })
}

pub fn method(api: MethodApi, classes: &str, name: &str, parameters: &[&str]) -> Access {
    let (class, declaring) = holders(classes);
    access(Call::Method {
        api,
        class,
        declaring,
        name: name.into(),
        parameters: strings(parameters),
    })
}

pub fn member(api: DescriptorApi, classes: &str, name: &str, descriptor: &str) -> Access {
    let (class, declaring) = holders(classes);
    access(Call::Member {
        api,
        class,
        declaring,
        name: name.into(),
        descriptor: descriptor.into(),
    })
}

pub fn proxy(api: ProxyApi, interfaces: &[&str]) -> Access {
    let interfaces = strings(interfaces);
    access(Call::Proxy { api, interfaces })
}

pub fn resource(api: ResourceApi, module: Option<&str>, name: &str) -> Access {
    access(Call::Resource {
        api,
        module: module.map(String::from),
        name: name.into(),
    })
}

pub fn bundle(name: &str, found: Vec<FoundBundle>) -> Access {
    access(Call::Bundle {
        name: name.into(),
        locale: "de-CH".into(),
        found,
    })
}

pub fn signature(returns: &str, parameters: &[&str]) -> ForeignSignature {
    let layout = |text: &&str| Layout::parse(text).unwrap();
    ForeignSignature {
        returns: (returns != "void").then(|| layout(&returns)),
        parameters: parameters.iter().map(layout).collect(),
    }
}
