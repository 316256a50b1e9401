//! What is known of the methods that have appeared on a stack, each looked up once.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use jvmti::{Class, Env, LineTable, MethodId, Object, Result, Weak};
use parking_lot::RwLock;
use probes::{CONDUITS, PROBES, Target};

use crate::java::{self, Field, Getter, STRING};
use crate::jdk::Jdk;

/// Past this many entries a cache starts afresh, so that classes that have gone do not add up.
const MAX_ENTRIES: usize = 200_000;

/// What a method means to someone who looks for the caller of an API.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is the agent's own.
    Probe,
    /// It is woven, and `getCallerClass` skips it.
    SeeThrough,
    /// It acts on behalf of its caller.
    Conduit,
    /// It initialises a class whose other methods are conduits, so its class does not stand for it.
    ConduitInitializer,
    Ordinary,
}

pub struct Method {
    pub id: MethodId,
    pub class: Arc<str>,
    pub name: Arc<str>,
    pub descriptor: Arc<str>,
    pub role: Role,
    /// Whether the boot loader defined its class.
    pub is_boot: bool,
    source: OnceLock<(Arc<recording::Method>, LineTable)>,
    inliner: OnceLock<Option<&'static str>>,
    test_role: OnceLock<noise::Role>,
}

impl Method {
    /// What its class is to the question whether a test tool made an access.
    pub fn test_role(&self) -> noise::Role {
        *self.test_role.get_or_init(|| noise::Role::of(&self.class))
    }

    /// The test tool that has put code into its class.
    pub fn inliner(&self, env: Env<'_>) -> Result<Option<&'static str>> {
        let find = || {
            let constants = env.constant_pool(env.method_class(self.id)?)?;
            Ok(noise::inliner(&constants.bytes))
        };
        java::once(&self.inliner, find).copied()
    }

    /// Whether it is part of a method handle, which Java's own stack traces leave out too.
    pub fn is_lambda_form(&self) -> bool {
        self.role == Role::Conduit
            && (self.class.contains("LambdaForm$") || self.class.ends_with("$Holder"))
    }
}

type KnownClass = (Weak<Class<'static>>, Arc<recording::Class>);

#[derive(Default)]
pub struct Methods {
    methods: RwLock<HashMap<MethodId, Arc<Method>>>,
    /// The latest class of each name.
    classes: RwLock<HashMap<Arc<str>, Arc<KnownClass>>>,
}

impl Methods {
    pub fn get(&self, env: Env<'_>, jdk: &Jdk, id: MethodId) -> Result<Arc<Method>> {
        if let Some(method) = self.methods.read().get(&id) {
            return Ok(method.clone());
        }
        let holder = env.method_class(id)?;
        let class = env.class_name(holder)?;
        let member = env.method_name(id)?;
        let is_boot = env.class_loader(holder)?.is_none();
        let method = Arc::new(Method {
            id,
            role: role(jdk, &class, &member, is_boot),
            class: class.into(),
            name: member.name.into(),
            descriptor: member.descriptor.into(),
            is_boot,
            source: OnceLock::new(),
            inliner: OnceLock::new(),
            test_role: OnceLock::new(),
        });
        insert(&self.methods, id, method.clone());
        Ok(method)
    }

    /// A place in `method`, which must be on the stack, as a recording holds it.
    pub fn frame(
        &self,
        env: Env<'_>,
        jdk: &Jdk,
        method: &Method,
        index: Option<u32>,
    ) -> Result<recording::Frame> {
        let (recorded, lines) = java::once(&method.source, || {
            let recorded = recording::Method {
                class: self.class(env, jdk, env.method_class(method.id)?, &method.class)?,
                name: method.name.clone(),
                descriptor: method.descriptor.clone(),
            };
            Ok((Arc::new(recorded), env.line_table(method.id)?))
        })?;
        Ok(recording::Frame {
            method: recorded.clone(),
            line: index.and_then(|index| lines.line(index)?.try_into().ok()),
            bytecode_index: index.and_then(|index| index.try_into().ok()),
        })
    }

    /// `class`, whose name is given, as a recording holds it.
    pub fn class(
        &self,
        env: Env<'_>,
        jdk: &Jdk,
        class: Class<'_>,
        name: &Arc<str>,
    ) -> Result<Arc<recording::Class>> {
        let namesake = self.classes.read().get(name).cloned();
        if let Some(known) = namesake.filter(|known| env.refers_to(&known.0, class)) {
            return Ok(known.1.clone());
        }
        static MODULE_NAME: Field = Field::new("java/lang/Module", "name", STRING);
        let described = Arc::new(recording::Class {
            name: name.clone(),
            source_file: env.source_file(class)?.map(Into::into),
            module: MODULE_NAME
                .text(env, env.module_of(class)?)?
                .map(Into::into),
            location: protection_domain(env, jdk, class)
                .and_then(|domain| domain.map_or(Ok(None), |domain| location(env, domain)))
                .unwrap_or_default()
                .map(Into::into),
        });
        insert(
            &self.classes,
            name.clone(),
            Arc::new((env.weak(class)?, described.clone())),
        );
        Ok(described)
    }
}

fn insert<K: std::hash::Hash + Eq, V>(cache: &RwLock<HashMap<K, V>>, key: K, value: V) {
    let mut entries = cache.write();
    let forgotten = (entries.len() >= MAX_ENTRIES).then(|| std::mem::take(&mut *entries));
    let replaced = entries.insert(key, value);
    // Dropping a reference calls the JVM, which must never happen under a lock.
    drop(entries);
    drop((forgotten, replaced));
}

/// Whether the class of this binary name acts on behalf of its callers.
pub fn is_conduit(class: &str) -> bool {
    CONDUITS.iter().any(|pattern| {
        pattern
            .strip_suffix('*')
            .map_or(class == *pattern, |start| class.starts_with(start))
    })
}

fn role(jdk: &Jdk, class: &str, member: &jvmti::MemberName, is_boot: bool) -> Role {
    let is_woven = |probe: &&probes::Probe| {
        probe.method == member.name
            && (probe.descriptor == member.descriptor || probe.adapter == Some(&member.descriptor))
            && matches!(probe.target, Target::Method(_) | Target::Overridable(_))
            && probe.target.class().replace('/', ".") == class
    };
    if !class.starts_with(['j', 's']) {
        Role::Ordinary
    } else if class.starts_with("java.lang.invoke.Reachtrace") {
        Role::Probe
    } else if is_boot
        && PROBES
            .iter()
            .find(is_woven)
            .is_some_and(|probe| jdk.sees_through(probe))
    {
        Role::SeeThrough
    } else if !is_conduit(class) {
        Role::Ordinary
    } else if member.name == "<clinit>" {
        Role::ConduitInitializer
    } else {
        Role::Conduit
    }
}

fn protection_domain<'l>(env: Env<'l>, jdk: &Jdk, class: Class<'_>) -> Result<Option<Object<'l>>> {
    static FIELD: Field = Field::new(
        "java/lang/Class",
        "protectionDomain",
        "Ljava/security/ProtectionDomain;",
    );
    static NATIVE: Getter = Getter::new(
        "java/lang/Class",
        "getProtectionDomain0",
        "()Ljava/security/ProtectionDomain;",
    );
    match env.class_loader(class)? {
        None => Ok(None),
        Some(_) if jdk.feature >= 25 => FIELD.get(env, class),
        Some(_) => NATIVE.call(env, class),
    }
}

/// The jar or directory that a `ProtectionDomain` names.
pub fn location(env: Env<'_>, domain: Object<'_>) -> Result<Option<String>> {
    static SOURCE: Field = Field::new(
        "java/security/ProtectionDomain",
        "codesource",
        "Ljava/security/CodeSource;",
    );
    static URL: Field = Field::new("java/security/CodeSource", "location", "Ljava/net/URL;");
    static PROTOCOL: Field = Field::new("java/net/URL", "protocol", STRING);
    static PATH: Field = Field::new("java/net/URL", "path", STRING);
    let Some(source) = SOURCE.get::<Option<Object>>(env, domain)? else {
        return Ok(None);
    };
    let Some(url) = URL.get::<Option<Object>>(env, source)? else {
        return Ok(None);
    };
    if PROTOCOL.text(env, url)?.as_deref() == Some("jrt") {
        return Ok(None);
    }
    Ok(PATH.text(env, url)?.map(|path| {
        // The path of a `jar:` URL is itself a URL.
        let path = ["file:", "nested:"]
            .iter()
            .find_map(|scheme| path.strip_prefix(scheme))
            .unwrap_or(&path);
        percent_encoding::percent_decode_str(path)
            .decode_utf8_lossy()
            .into_owned()
    }))
}
