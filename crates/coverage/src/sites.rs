//! Finding the call sites of one class.

use std::sync::Arc;

use classfile::opcode::INVOKEDYNAMIC;
use classfile::{BootstrapMethod, ClassFile, Constant, Instruction, MemberRef, Result};

use crate::api::{self, Api};

/// A place where code uses a dynamic API.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The name and descriptor of the method that it is in.
    pub method: Arc<str>,
    /// The bytecode index of its instruction.
    pub offset: u16,
    /// Its source line, if the compiler left lines.
    pub line: Option<u16>,
    /// What it calls.
    pub api: Api,
    /// Whether it is a method reference, which counts as run once it has been evaluated.
    pub is_reference: bool,
    /// The class that the code names in place of the API's. The site is one only if that class
    /// turns out to be a subclass.
    pub(crate) through: Option<Box<str>>,
    /// The method's place in its class.
    pub(crate) method_index: usize,
}

impl Site {
    /// The name of the method that it is in.
    pub fn method_name(&self) -> &str {
        self.method
            .split_once('(')
            .map_or(&self.method, |(name, _)| name)
    }
}

/// One version of a class that has call sites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSites {
    /// Its name, with dots.
    pub name: String,
    /// A checksum of its bytes, which tells it from other versions.
    pub checksum: u64,
    /// The name of its source file, if the compiler left it.
    pub source_file: Option<String>,
    /// Its sites, by method and then by offset.
    pub sites: Vec<Site>,
}

impl ClassSites {
    /// The sites of a class file, or `None` if it has none.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>> {
        Self::of(&ClassFile::parse(bytes)?, bytes)
    }

    pub(crate) fn of(class: &ClassFile, bytes: &[u8]) -> Result<Option<Self>> {
        let sites = find(class)?;
        if sites.is_empty() {
            return Ok(None);
        }
        Ok(Some(ClassSites {
            name: class.name().to_str().replace('/', "."),
            checksum: twox_hash::XxHash3_64::oneshot(bytes),
            source_file: class.source_file()?.map(|name| name.to_string()),
            sites,
        }))
    }
}

fn find(class: &ClassFile) -> Result<Vec<Site>> {
    let pool = class.pool();
    // Nine classes in ten name no API, and their code is never looked at.
    let mut named = Vec::new();
    for index in pool.method_indices() {
        if api::find(&pool.member(index)?).is_some() {
            named.push(index);
        }
    }
    if named.is_empty() {
        return Ok(Vec::new());
    }

    let bootstraps = class.bootstrap_methods()?;
    let mut sites = Vec::new();
    for (method_index, member) in class.methods().iter().enumerate() {
        let Some(code) = class.code(member)? else {
            continue;
        };
        let mut found = Vec::new();
        for instruction in code.instructions() {
            let instruction = instruction?;
            let callee = match instruction.pool_index() {
                Some(index) if instruction.opcode == INVOKEDYNAMIC => {
                    referenced(class, &bootstraps, index)?
                }
                Some(index) if named.binary_search(&index).is_ok() => instruction.member(pool)?,
                _ => None,
            };
            found.extend(callee.and_then(|it| Some((instruction, it.class, api::find(&it)?))));
        }
        if found.is_empty() {
            continue;
        }
        let lines = code.line_numbers(pool)?;
        let method: Arc<str> = format!("{}{}", member.name, member.descriptor).into();
        sites.extend(
            found
                .into_iter()
                .map(|(Instruction { offset, opcode, .. }, owner, api)| Site {
                    method: method.clone(),
                    offset,
                    line: lines.line(offset),
                    api,
                    is_reference: opcode == INVOKEDYNAMIC,
                    through: (owner != api.class).then(|| owner.to_str().into()),
                    method_index,
                }),
        );
    }
    Ok(sites)
}

/// The method behind the `invokedynamic` of a method reference or lambda.
fn referenced<'a>(
    class: &ClassFile<'a>,
    bootstraps: &[BootstrapMethod],
    index: u16,
) -> Result<Option<MemberRef<'a>>> {
    let bootstrap = bootstraps.get(usize::from(class.pool().dynamic(index)?.bootstrap));
    // Both of `LambdaMetafactory`'s methods take the implementation second.
    let Some(&implementation) = bootstrap.and_then(|it| it.arguments.get(1)) else {
        return Ok(None);
    };
    Ok(match class.pool().constant(implementation)? {
        Constant::MethodHandle(_, method) => Some(method),
        _ => None,
    })
}
