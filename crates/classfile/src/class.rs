//! The top level of a class file (§4.1).

use crate::attribute::{self, Attributes};
use crate::bytes::{Reader, rows};
use crate::{Code, ConstantPool, Error, Result, Text, annotation};

/// The version of a class file; Java 17 writes 61.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

/// The access flags of a class, field or method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(pub u16);

#[allow(missing_docs)]
impl Flags {
    pub const STATIC: Flags = Flags(0x0008);
    pub const VOLATILE: Flags = Flags(0x0040);
    pub const TRANSIENT: Flags = Flags(0x0080);
    pub const NATIVE: Flags = Flags(0x0100);
    pub const INTERFACE: Flags = Flags(0x0200);
    pub const ABSTRACT: Flags = Flags(0x0400);
    pub const SYNTHETIC: Flags = Flags(0x1000);

    /// Whether all of `flags` are set.
    pub fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 == flags.0
    }
}

/// A field or method that a class declares.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// Its access flags.
    pub flags: Flags,
    /// Its name.
    pub name: Text<'a>,
    /// Its field or method descriptor.
    pub descriptor: Text<'a>,
    /// Its place among the class's fields or methods.
    pub(crate) index: usize,
    /// The whole `field_info` or `method_info`.
    pub(crate) bytes: &'a [u8],
    pub(crate) attributes: Attributes<'a>,
}

/// An entry of the `BootstrapMethods` attribute, as indices for [`ConstantPool::constant`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapMethod {
    /// The method's handle.
    pub method: u16,
    /// Its static arguments.
    pub arguments: Vec<u16>,
}

/// A parsed class file.
#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    version: Version,
    pool: ConstantPool<'a>,
    flags: Flags,
    name: Text<'a>,
    super_name: Option<Text<'a>>,
    interfaces: &'a [u8],
    fields: Vec<Member<'a>>,
    methods: Vec<Member<'a>>,
    attributes: Attributes<'a>,
    pub(crate) sections: Sections<'a>,
}

/// The stretches of a class file that no edit changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sections<'a> {
    pub before_pool: &'a [u8],
    pub before_methods: &'a [u8],
    pub after_methods: &'a [u8],
}

impl<'a> ClassFile<'a> {
    /// Finds the constants and members of a class file of any version.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut input = Reader(bytes);
        if input.array()? != [0xCA, 0xFE, 0xBA, 0xBE] {
            return Err(Error::Malformed("it does not start with 0xCAFEBABE"));
        }
        let (minor, major) = (input.u16()?, input.u16()?);
        let before_pool = input.since(Reader(bytes));
        let count = input.u16()?;
        let pool = ConstantPool::parse(input.0, count)?;
        input.take(pool.bytes.len())?;

        let after_pool = input;
        let flags = Flags(input.u16()?);
        let name = pool.class(input.u16()?)?;
        let super_name = match input.u16()? {
            0 => None,
            index => Some(pool.class(index)?),
        };
        let interfaces = input.table(2)?;
        let fields = members(&mut input, &pool)?;
        let before_methods = input.since(after_pool);
        let methods = members(&mut input, &pool)?;
        let sections = Sections {
            before_pool,
            before_methods,
            after_methods: input.0,
        };
        Ok(ClassFile {
            version: Version { major, minor },
            attributes: Attributes::parse(&mut input)?,
            pool,
            flags,
            name,
            super_name,
            interfaces,
            fields,
            methods,
            sections,
        })
    }

    /// The version of the format.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The constants.
    pub fn pool(&self) -> &ConstantPool<'a> {
        &self.pool
    }

    /// The class's access flags.
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The class's name, such as `java/lang/String`.
    pub fn name(&self) -> Text<'a> {
        self.name
    }

    /// The superclass, which only `Object` and module descriptors lack.
    pub fn super_name(&self) -> Option<Text<'a>> {
        self.super_name
    }

    /// The direct superinterfaces.
    pub fn interfaces(&self) -> impl Iterator<Item = Result<Text<'a>>> {
        rows(self.interfaces).map(|[index]| self.pool.class(index))
    }

    /// The declared fields.
    pub fn fields(&self) -> &[Member<'a>] {
        &self.fields
    }

    /// The declared methods, constructors and static initialiser.
    pub fn methods(&self) -> &[Member<'a>] {
        &self.methods
    }

    /// The declared method with this name and descriptor.
    pub fn method(&self, name: &str, descriptor: &str) -> Option<&Member<'a>> {
        let mut methods = self.methods.iter();
        methods.find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// The code of one of the class's methods, unless it is abstract or native.
    pub fn code(&self, method: &Member<'a>) -> Result<Option<Code<'a>>> {
        let mut found = method.attributes.named(attribute::CODE, &self.pool);
        found.next().map(Code::parse).transpose()
    }

    /// Whether one of the class's members has a run-time annotation such as `Lmy/Marker;`.
    pub fn is_annotated(&self, member: &Member<'a>, descriptor: &str) -> Result<bool> {
        let attributes = member.attributes;
        for contents in attributes.named(attribute::VISIBLE_ANNOTATIONS, &self.pool) {
            let mut input = Reader(contents);
            for _ in 0..input.u16()? {
                if self.pool.text(annotation::read(&mut input)?)? == descriptor {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The name of the source file, without directories, if the compiler left it.
    pub fn source_file(&self) -> Result<Option<Text<'a>>> {
        let contents = self.attributes.named("SourceFile", &self.pool).next();
        let text = contents.map(|contents| self.pool.text(Reader(contents).u16()?));
        text.transpose()
    }

    /// The bootstrap methods that [`DynamicRef`](crate::DynamicRef)s refer to.
    pub fn bootstrap_methods(&self) -> Result<Vec<BootstrapMethod>> {
        let Some(contents) = self.attributes.named("BootstrapMethods", &self.pool).next() else {
            return Ok(Vec::new());
        };
        let mut input = Reader(contents);
        let entries = (0..input.u16()?).map(|_| {
            let method = input.u16()?;
            let arguments = rows(input.table(2)?).map(|[index]| index).collect();
            Ok(BootstrapMethod { method, arguments })
        });
        entries.collect()
    }
}

fn members<'a>(input: &mut Reader<'a>, pool: &ConstantPool<'a>) -> Result<Vec<Member<'a>>> {
    const SMALLEST_MEMBER: usize = 8;
    let count = usize::from(input.u16()?);
    let mut members = Vec::with_capacity(count.min(input.0.len() / SMALLEST_MEMBER));
    for index in 0..count {
        let start = *input;
        members.push(Member {
            flags: Flags(input.u16()?),
            name: pool.text(input.u16()?)?,
            descriptor: pool.text(input.u16()?)?,
            attributes: Attributes::parse(input)?,
            bytes: input.since(start),
            index,
        });
    }
    Ok(members)
}
