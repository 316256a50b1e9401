//! Resource bundles and their locales.

use access::{Call, FoundBundle};
use jvmti::{Env, JavaString, Object, Result};

use crate::java::{Field, Getter};

pub fn lookup<'l>(
    env: Env<'l>,
    name: String,
    locale: Option<Object<'l>>,
    result: Option<Object<'l>>,
) -> Result<Call> {
    const BUNDLE: &str = "java/util/ResourceBundle";
    /// A program can chain bundles in a circle.
    const MAX_PARENTS: usize = 64;
    static LOCALE: Field = Field::new(BUNDLE, "locale", "Ljava/util/Locale;");
    static PARENT: Field = Field::new(BUNDLE, "parent", "Ljava/util/ResourceBundle;");
    let mut found = Vec::new();
    let mut next = result;
    while let Some(bundle) = next.filter(|_| found.len() < MAX_PARENTS) {
        found.push(match env.class_name(env.class_of(bundle))? {
            class if class == "java.util.PropertyResourceBundle" => {
                FoundBundle::Locale(tag(env, LOCALE.get(env, bundle)?)?)
            }
            class => FoundBundle::Class(class),
        });
        next = PARENT.get(env, bundle)?;
    }
    Ok(Call::Bundle {
        name,
        locale: tag(env, locale)?,
        found,
    })
}

fn tag<'l>(env: Env<'l>, locale: Option<Object<'l>>) -> Result<String> {
    static TAG: Getter = Getter::new("java/util/Locale", "toLanguageTag", "()Ljava/lang/String;");
    let tag: Option<Option<JavaString>> = locale.map(|locale| TAG.call(env, locale)).transpose()?;
    Ok(tag
        .flatten()
        .map_or_else(|| "und".to_owned(), |tag| env.string(tag)))
}
