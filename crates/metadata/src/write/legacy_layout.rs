//! The white space of the legacy files, in which no two are alike.
//!
//! Matching it keeps diffs quiet for those who come from GraalVM's agent.

use crate::json::Value;

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    spell: impl Fn(T) -> String,
) -> String {
    items
        .into_iter()
        .map(spell)
        .collect::<Vec<_>>()
        .join(separator)
}

fn elements<'v, 'a>(array: &'v Value<'a>) -> &'v [Value<'a>] {
    array.as_array().unwrap_or_default()
}

fn compact(_key: &str, value: &Value) -> String {
    value.to_string()
}

/// An object's members, with `spell` for their values.
fn members(object: &Value, separator: &str, spell: impl Fn(&str, &Value) -> String) -> String {
    let Value::Object(members) = object else {
        return String::new();
    };
    join(members, separator, |(key, value)| {
        format!("{}:{}", Value::from(&**key), spell(key, value))
    })
}

/// An object with one key to a line and its braces at `indent`.
fn block(object: &Value, indent: usize, spell: impl Fn(&str, &Value) -> String) -> String {
    let margin = " ".repeat(indent);
    let members = members(object, &format!(",\n{margin}  "), spell);
    format!("{{\n{margin}  {members}\n{margin}}}")
}

/// An array with one element to a line at `indent`, and its last bracket two columns before that.
fn lines<T>(
    items: impl IntoIterator<Item = T>,
    indent: usize,
    spell: impl Fn(T) -> String,
) -> String {
    let margin = " ".repeat(indent);
    let items = join(items, ",", |item| format!("\n{margin}{}", spell(item)));
    format!("[{items}\n{}]", &margin[indent.min(2)..])
}

fn blocks(array: &Value, indent: usize) -> String {
    lines(elements(array), indent, |entry| {
        block(entry, indent, compact)
    })
}

pub fn types<'a>(entries: impl Iterator<Item = Value<'a>>) -> String {
    let spell = |key: &str, value: &Value| {
        let end = match key {
            "fields" => "",
            "methods" | "queriedMethods" => " ",
            _ => return value.to_string(),
        };
        let member = |member| format!("{{{}{end}}}", members(member, ",", compact));
        format!("[{}]", join(elements(value), ", ", member))
    };
    lines(entries, 0, |entry| block(&entry, 0, spell)) + "\n"
}

pub fn proxies(document: &Value) -> String {
    blocks(document, 2) + "\n"
}

pub fn resources(document: &Value) -> String {
    let section = |key: &str, value: &Value| match key {
        "includes" | "excludes" | "bundles" => {
            format!(
                "[{}]",
                join(elements(value), ", ", |entry| block(entry, 2, compact))
            )
        }
        _ => value.to_string(),
    };
    let spell = |key: &str, value: &Value| match key {
        "resources" => format!("{{\n  {}}}", members(value, ",\n  ", section)),
        "bundles" => section(key, value),
        _ => value.to_string(),
    };
    block(document, 0, spell) + "\n"
}

pub fn serialization(document: &Value) -> String {
    let spell = |key: &str, value: &Value| match key {
        "types" | "lambdaCapturingTypes" | "proxies" => blocks(value, 4),
        _ => value.to_string(),
    };
    block(document, 0, spell) + "\n"
}

/// `serialization-config.json` as it stands beside a combined file.
pub fn serialization_fallback(document: &Value) -> String {
    let spell = |key: &str, value: &Value| match key {
        "types" | "lambdaCapturingTypes" => {
            format!(
                "[{}]",
                join(elements(value), ",", |entry| block(entry, 0, compact))
            )
        }
        _ => value.to_string(),
    };
    format!("{{{}}}\n", members(document, ",", spell))
}

pub fn predefined_classes(document: &Value) -> String {
    let class = |class: &Value| format!("{{ {} }}", members(class, ", ", compact));
    let spell = |key: &str, value: &Value| match key {
        "classes" => lines(elements(value), 6, class),
        _ => value.to_string(),
    };
    lines(elements(document), 2, |origin| block(origin, 2, spell)) + "\n\n"
}
