//! What the name of a class gives away.

use metadata::{Fact, Part, TypeRef, source_name};

/// The JVM allows no more dimensions.
const MAX_DIMENSIONS: usize = 255;
const LAMBDA_MARK: &str = "$$Lambda";

/// The first segments of the JDK's packages. Libraries use `javax` and `com.sun` too, so only the
/// JDK's parts of these are listed.
const JDK_PACKAGES: &[&str] = &[
    "java.",
    "jdk.",
    "sun.",
    "com.sun.beans.",
    "com.sun.crypto.",
    "com.sun.imageio.",
    "com.sun.jmx.",
    "com.sun.jndi.",
    "com.sun.management.",
    "com.sun.naming.",
    "com.sun.org.apache.",
    "com.sun.proxy.",
    "com.sun.security.",
    "com.sun.tools.javac.",
    "com.sun.xml.internal.",
    "javax.crypto.",
    "javax.imageio.",
    "javax.lang.model.",
    "javax.management.",
    "javax.naming.",
    "javax.net.",
    "javax.script.",
    "javax.security.auth.",
    "javax.sql.",
    "javax.swing.",
    "javax.tools.",
    "javax.xml.datatype.",
    "javax.xml.parsers.",
    "javax.xml.stream.",
    "javax.xml.transform.",
    "javax.xml.validation.",
    "javax.xml.xpath.",
    "org.w3c.dom.",
    "org.xml.sax.",
];

/// Whether the class is known to be part of the JDK.
pub fn is_jdk(class: &str) -> bool {
    JDK_PACKAGES.iter().any(|prefix| class.starts_with(prefix))
}

/// Whether this is the name that the JDK gave a proxy class, such as `jdk.proxy2.$Proxy17`.
pub fn is_numbered_proxy(class: &str) -> bool {
    let simple = class.rsplit(['.', '/']).next().unwrap_or(class);
    let number = simple.strip_prefix("$Proxy").unwrap_or("");
    !number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit())
}

/// Whether this binary name is a hidden class's, such as `a.B/0x00007f`.
pub fn is_hidden(class: &str) -> bool {
    class.contains('/')
}

/// The class that declares a lambda, given the name of the lambda's class.
pub fn lambda_host(class: &str) -> Option<&str> {
    class.split_once(LAMBDA_MARK).map(|(host, _)| host)
}

/// Whether metadata may hold this as the name of a type, arrays being written `a.B[]`.
pub(crate) fn is_valid_type(name: &str) -> bool {
    let element = element(name);
    let dimensions = (name.len() - element.len()) / "[]".len();
    Fact::Reflection(TypeRef::Named(name.into()), Part::Type).is_valid()
        && dimensions <= MAX_DIMENSIONS
        && (dimensions == 0 || element != "void")
}

/// The name without any `[]`.
pub(crate) fn element(name: &str) -> &str {
    name.trim_end_matches("[]")
}

/// The type that a field descriptor such as `[La/B;` stands for, and the rest of the text.
fn next_type(descriptor: &str) -> Option<(String, &str)> {
    let code = descriptor.trim_start_matches('[');
    let length = if code.starts_with('L') {
        code.find(';')? + 1
    } else {
        1
    };
    let (first, rest) = descriptor.split_at_checked(descriptor.len() - code.len() + length)?;
    // As an array's element, a descriptor is spelled as `Class.getName` does.
    let array = format!("[{}", first.replace('/', "."));
    let name = source_name(&array).strip_suffix("[]")?.to_owned();
    (!first.contains('.')).then_some((name, rest))
}

/// The parameter types of a method descriptor, unless it is malformed.
pub(crate) fn parameters_of(descriptor: &str) -> Option<Vec<String>> {
    let mut rest = descriptor.strip_prefix('(')?;
    let mut parameters = Vec::new();
    while !rest.starts_with(')') {
        let (parameter, after) = next_type(rest)?;
        parameters.push(parameter);
        rest = after;
    }
    Some(parameters)
}
